"""What a collection or a pot asks for and holds. Ana organises, and each line is 20."""

from dataclasses import replace

import pytest

from domain.collections.model.collections import Checklist, Collection, Line, Status, with_lines
from domain.expenses.model.expenses import divide
from domain.payments.model.settlements import LateReceipt, Settlement, State
from tests.support.models import ANA, BEN, CLEO, DEV, NOW, cents, expense, terms

ANAS = Line(ANA, cents(20), cents(0), is_own=True)


def line(who, paid=0, state=None, **of_payment):
    payment = Settlement(who, ANA, cents(20), NOW, NOW, id=who, state=state, **of_payment)
    return Line(who, cents(20), cents(paid), payments=[payment] if state else [])


def checklist(*lines, spent, is_pot=False, **more):
    collection = Collection(is_pot, ANA, "gift", cents(20), True, NOW, NOW)
    return Checklist(collection, [ANAS, *lines], [1], cents(spent), **more)


@pytest.mark.parametrize(
    ("line", "status", "left", "came_in"),
    [
        (ANAS, Status.OWN, 0, 20),
        (line(BEN), Status.UNPAID, 20, 0),
        (line(BEN, 19), Status.UNPAID, 1, 19),
        (line(BEN, 25), Status.PAID, 0, 25),
        (line(BEN, 0, State.MARKED_PAID), Status.WAITING, 20, 0),
        (line(BEN, 0, State.EXPIRED, late_receipt=LateReceipt.AWAITED), Status.WAITING, 20, 0),
        (line(BEN, 0, State.EXPIRED, late_receipt=LateReceipt.DENIED), Status.UNPAID, 20, 0),
        (line(BEN, 0, State.DISPUTED), Status.DISPUTED, 20, 0),
    ],
)
def test_only_a_confirmed_payment_comes_off_a_line(line, status, left, came_in):
    assert (line.status, line.left, line.came_in) == (status, cents(left), cents(came_in))


def test_a_collection_is_complete_once_nobody_has_to_pay_or_answer():
    waiting = line(BEN, 0, State.MARKED_PAID), line(CLEO, 0, State.MARKED_PAID)
    disputed = line(DEV, 0, State.DISPUTED)
    gift = checklist(*waiting, disputed, spent=80, attempts={BEN: 9, CLEO: 8})
    assert (gift.to_pay, [claim.payer_id for claim in gift.claims]) == ([disputed], [CLEO, BEN])
    assert not replace(gift, lines=waiting).is_complete
    assert not checklist(line(BEN), spent=40).is_complete
    assert checklist(line(BEN, 20), spent=40).is_complete


def test_a_pot_holds_what_came_in_less_what_was_spent():
    pot = checklist(line(BEN, 20), line(CLEO), spent=15, is_pot=True)
    assert (pot.due, pot.came_in, pot.in_the_pot) == (cents(60), cents(40), cents(25))
    assert pot.asked_minor == {ANA: 20, BEN: 20, CLEO: 20}
    assert (pot.line_of(CLEO), pot.line_of(DEV)) == (line(CLEO), None)
    assert replace(pot, spent=cents(0)).is_running
    assert not checklist(line(BEN), spent=0).is_running


@pytest.mark.parametrize(
    ("before", "after", "taken"), [(None, 21, 21), (20, 21, 1), (None, 20, None), (30, 25, None)]
)
def test_a_change_overspends_if_it_takes_more_and_leaves_the_pot_short(before, after, taken):
    old, new = (minor and expense(terms(minor, from_pot=True)) for minor in (before, after))
    pot = checklist(spent=after, is_pot=True)
    assert pot.overspent_by([(old, new)]) == (taken and cents(taken))


@pytest.mark.parametrize(
    ("before", "after", "is_repeat"),
    [
        (None, expense(terms(60)), True),
        (None, expense(terms(40)), True),
        (expense(terms(6)), expense(terms(60)), True),
        (None, expense(terms(20)), False),
        (expense(terms(60)), expense(terms(60, title="present")), False),
        (None, expense(terms(60), void=True), False),
        (None, expense(terms(60, from_pot=True)), False),
        (None, expense(terms(60, sharers=[BEN], debt=True)), False),
    ],
)
def test_adding_the_gift_as_an_expense_too_is_noticed(before, after, is_repeat):
    gift = checklist(line(BEN), line(CLEO), spent=60)
    repeated = gift.repeated_by([(before, replace(after, number=2))])
    assert repeated == (after.terms.amount if is_repeat else None)
    assert gift.repeated_by([(before, after)]) is None


def test_a_collection_is_one_expense_whose_shares_are_its_lines():
    division = divide(with_lines(terms(1), CLEO, {ANA: 20, BEN: 45}), {})
    assert division.paid == {CLEO: 65}
    assert {who: share.minor for who, share in division.shares.items()} == {ANA: 20, BEN: 45}
