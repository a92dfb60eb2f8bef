"""The guard's arithmetic. test_guard.py has it with real holds and locks."""

import pytest

from domain.core.model.ledger import Account
from domain.payments.model.guard import Position, Positions
from tests.support.models import ANA, BEN, CLEO, DEV, EUR, FRIENDS, GUS, cents, roster


def positions(nets, *, overpay=(), set_aside=(), group=FRIENDS):
    accounts = (
        Account(who, EUR, net, dict(overpay).get(who, 0), 0, dict(set_aside).get(who, 0))
        for who, net in nets.items()
    )
    return Positions(EUR, map(Position, accounts), group)


def most(books, payer, recipient, replaced=0):
    """The largest payment that passes. One cent more must be refused."""
    fits = books.refusal(payer, recipient, cents(10**6), replaced).fits
    assert books.refusal(payer, recipient, fits, replaced) is None
    assert books.refusal(payer, recipient, fits + cents(1), replaced)
    return fits.minor


NETS = {ANA: 600, BEN: -1000, CLEO: 700, DEV: -300}


@pytest.mark.parametrize(
    ("payer", "recipient", "minor"),
    [(BEN, ANA, 600), (DEV, ANA, 300), (ANA, BEN, 0), (BEN, DEV, 0), (GUS, ANA, 0), (BEN, GUS, 0)],
)
def test_a_payment_fits_what_its_payer_owes_and_its_recipient_is_owed(payer, recipient, minor):
    assert most(positions(NETS), payer, recipient) == minor
    assert positions(NETS).payable(payer, recipient) == cents(minor)


def test_someone_who_has_no_account_yet_stands_at_zero():
    assert positions(NETS)[GUS] == Position(Account(GUS, EUR), 0, 0)


def test_holds_take_room_from_both_sides_and_add_up():
    books = positions(NETS).with_hold(BEN, ANA, 300).with_hold(BEN, ANA, 200)
    assert (most(books, BEN, CLEO), most(books, DEV, ANA)) == (500, 100)
    assert [books[who].net_after_holds_minor for who in NETS] == [100, -500, 700, -300]


def test_a_new_amount_may_use_the_room_of_the_hold_that_it_replaces():
    assert most(positions(NETS).with_hold(BEN, ANA, 500), BEN, ANA, replaced=500) == 600
    shrunk = positions({ANA: 200, BEN: -200}).with_hold(BEN, ANA, 500)
    assert (most(shrunk, BEN, ANA), most(shrunk, BEN, ANA, replaced=500)) == (0, 200)


@pytest.mark.parametrize(
    ("overpay", "minor"), [({BEN: 50}, 960), ({BEN: 50, ANA: 40}, 1000), ({BEN: 30, ANA: 40}, 990)]
)
def test_overpaying_needs_room_on_both_sides_and_is_never_asked_for(overpay, minor):
    books = positions({ANA: 960, BEN: -960}, overpay=overpay)
    assert (most(books, BEN, ANA), books.payable(BEN, ANA)) == (minor, cents(960))


def test_what_is_set_aside_cannot_be_paid_through_the_plan():
    assert most(positions(NETS, set_aside={ANA: 200, BEN: -200}), BEN, ANA) == 400


def test_a_wallet_has_one_net_one_set_of_holds_and_its_highest_overpay_limit():
    books = positions(
        {ANA: -300, BEN: -700, CLEO: 400, DEV: 600},
        overpay={ANA: 5, BEN: 10, CLEO: 20, DEV: 15},
        set_aside={ANA: -30, BEN: -70, CLEO: 40, DEV: 60},
        group=roster([ANA, BEN, GUS], [CLEO, DEV]),
    )
    books = books.with_hold(ANA, CLEO, 100).with_hold(BEN, DEV, 200)
    assert most(books, GUS, DEV) == 610
    assert books.by_wallet == {
        ANA: Position(Account(ANA, EUR, -1000, 10, 0, -100), outgoing_minor=300),
        CLEO: Position(Account(CLEO, EUR, 1000, 20, 0, 100), incoming_minor=300),
    }
    assert books.own(BEN).account.net == cents(-700)
    assert books.own(GUS) == Position(Account(GUS, EUR))


def test_a_refusal_says_who_could_take_the_rest_the_largest_first():
    books = positions({ANA: 600, BEN: -1000, CLEO: 1, DEV: 899, GUS: -500})
    refusal = books.refusal(BEN, ANA, cents(1000))
    assert (refusal.payer_id, refusal.recipient_id, refusal.amount) == (BEN, ANA, cents(1000))
    assert refusal.others == ((DEV, cents(400)), (CLEO, cents(1)))
    assert books.refusal(GUS, ANA, cents(501)).others == ()


def test_a_refusal_counts_the_payers_other_holds_and_not_the_one_being_replaced():
    books = positions(NETS).with_hold(BEN, ANA, 500).with_hold(BEN, CLEO, 100)
    refusal = books.refusal(BEN, ANA, cents(700), 500)
    assert (refusal.others, refusal.payer_on_hold) == (((CLEO, cents(300)),), cents(100))


def test_the_recipients_partner_is_not_offered_for_the_rest():
    books = positions({ANA: 100, BEN: -900, CLEO: 500, DEV: 300}, group=roster([ANA, CLEO]))
    assert books.refusal(BEN, CLEO, cents(900)).others == ((DEV, cents(300)),)
