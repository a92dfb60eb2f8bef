"""What people are asked to pay, once all that is said to be paid is taken off."""

from dataclasses import replace

import pytest

from domain.payments.model.settlements import LateReceipt, State
from tests.support.balances import balances, claim, line, settlement
from tests.support.models import ANA, BEN, CLEO, DEV, EUR, GUS, JPY, cents, roster, yen


def test_nobody_is_asked_twice_for_money_that_is_said_to_be_paid():
    waiting, overdue = claim(cents(100)), claim(cents(200), days_left=0)
    expired = settlement(State.EXPIRED, cents(300), late_receipt=LateReceipt.AWAITED)
    unpaid = [settlement(state, cents(50)) for state in (State.REQUESTED, State.DISPUTED)]
    books = balances({ANA: 1000, BEN: -1000}, unfinished=[waiting, overdue, expired, *unpaid])
    assert books.claims == [waiting, overdue, expired]
    assert books.unconfirmed_between(BEN, ANA) == [overdue, expired]
    assert books.left_to_pay(BEN, ANA) == [books.left_in_all(BEN, EUR)] == [cents(400)]
    # Only a live hold keeps a payment from being reported.
    assert books.payable(BEN, ANA) == [cents(900)]


def test_an_unanswered_claim_beyond_the_debt_spares_other_debtors_too():
    books = balances({ANA: 500, BEN: -100, DEV: -400}, unfinished=[claim(cents(300), days_left=0)])
    assert (books.left_to_pay(BEN, ANA), books.left_in_all(BEN, EUR)) == ([], cents(0))
    assert books.left_to_pay(DEV, ANA) == [cents(200)]


def test_a_waiting_claim_is_found_by_both_wallets_and_its_currency():
    euros, yens = claim(cents(100), BEN, CLEO), claim(yen(5), BEN, CLEO)
    unfinished = [claim(cents(7), BEN, CLEO, days_left=0), euros, yens]
    books = balances({}, unfinished=unfinished, group=roster([ANA, BEN], [CLEO, DEV]))
    assert books.waiting_claim(ANA, DEV, EUR) == euros
    assert books.waiting_claim(BEN, CLEO, JPY) == yens
    assert books.waiting_claim(CLEO, BEN, EUR) is None


def test_a_wallets_open_claims_are_found_from_either_partner():
    waiting, for_line = claim(cents(1), BEN, GUS), claim(cents(2), ANA, GUS)
    disputed = settlement(State.DISPUTED, cents(3), BEN, GUS)
    requested = settlement(State.REQUESTED, cents(4), BEN, GUS)
    others = [requested, claim(cents(5), DEV, GUS), claim(cents(6), BEN, CLEO)]
    books = balances(
        {},
        unfinished=[waiting, disputed, *others],
        line_payments=[for_line],
        group=roster([ANA, BEN]),
    )
    assert books.claimed_between(ANA, GUS) == [waiting, disputed, for_line]
    assert books.claimed_between(GUS, ANA) == books.claimed_between(DEV, CLEO) == []


def test_nets_are_shown_by_wallet_and_without_zeros():
    books = balances(
        {ANA: -100, BEN: -200, CLEO: 300, DEV: 0}, {ANA: 5, BEN: -5}, group=roster([ANA, BEN])
    )
    assert books.nets == {EUR: {ANA: cents(-300), CLEO: cents(300)}}
    assert (books.of(BEN), books.own(BEN)) == ([cents(-300)], [cents(-200), yen(-5)])
    assert books.of(DEV) == books.own(DEV) == []
    assert (books.free_currencies, books.sets_aside) == ([EUR], False)


def test_a_debt_that_is_all_in_a_collection_leaves_the_plan_empty():
    books = balances({ANA: 20, BEN: -20}, set_aside={ANA: 20, BEN: -20})
    assert (books.free_currencies, books.sets_aside) == ([], True)


@pytest.mark.parametrize("state", [State.MARKED_PAID, State.EXPIRED, State.DISPUTED])
def test_a_line_is_not_asked_for_while_its_claim_is_unanswered(state):
    bens, *others = line(1, BEN, cents(20)), line(1, CLEO, cents(20)), line(2, BEN, cents(20))
    payment = settlement(state, cents(20), collection_id=1)
    request = replace(payment, state=State.REQUESTED, collection_id=None)
    books = balances({}, unfinished=[request], lines=[bens, *others], line_payments=[payment])
    assert books.lines_to_pay == ([bens, *others] if state is State.DISPUTED else others)
    assert books.all_unfinished == [request, payment]


def test_what_is_in_the_pot_is_told_apart_from_unpaid_collections():
    """Ben has paid 50 into Ana's pot. He also owes her 20 and 7 yen for gifts."""
    lines = [line(1, BEN, cents(20)), line(2, BEN, yen(7)), line(3, BEN, cents(9), is_pot=True)]
    books = balances({ANA: -30, BEN: 30}, set_aside={ANA: -30, BEN: 30}, lines=lines)
    assert (books.in_pot(ANA, EUR), books.in_pot(BEN, EUR)) == (cents(-50), cents(50))
