import pytest

from domain.core.model.ledger import (
    Account,
    Entry,
    Kind,
    Posting,
    PostingRole,
    movement,
    net_changes,
)
from tests.support.models import ANA, BEN, EUR, JPY, TODAY, cents, codes_allowed_by, yen

LUNCH = Entry(
    Kind.EXPENSE,
    TODAY,
    (
        Posting(ANA, cents(101), PostingRole.PAID),
        Posting(ANA, cents(-51), PostingRole.USED, -500),
        Posting(BEN, cents(-50), PostingRole.USED, 500),
    ),
)


@pytest.mark.parametrize(
    "amounts", [[], [cents(1)], [cents(100), cents(-99)], [cents(5), cents(0)], [cents(5), yen(-5)]]
)
def test_no_entry_makes_or_loses_money(amounts):
    with pytest.raises(ValueError, match="sum to zero"):
        Entry(Kind.ADJUSTMENT, TODAY, tuple(Posting(ANA, amount) for amount in amounts))


def test_a_payment_lowers_a_debt_in_its_own_currency_only():
    euros = movement(Kind.PAYMENT, TODAY, BEN, ANA, cents(20))
    moved = Posting(BEN, cents(20), PostingRole.MOVED, 0), Posting(ANA, cents(-20))
    assert euros == Entry(Kind.PAYMENT, TODAY, moved, reverses_id=None, details={})
    assert euros.accounts == {(ANA, EUR), (BEN, EUR)}
    nets = net_changes([LUNCH, euros, movement(Kind.PAYMENT, TODAY, BEN, ANA, yen(7))])
    assert nets == {(ANA, EUR): 30, (BEN, EUR): -30, (ANA, JPY): -7, (BEN, JPY): 7}


def test_a_reversal_takes_back_what_was_paid_used_and_rounded():
    reversal = LUNCH.reversal(12)
    assert reversal.reverses_id == 12
    assert reversal.postings == (
        Posting(ANA, cents(-101), PostingRole.PAID),
        Posting(ANA, cents(51), PostingRole.USED, 500),
        Posting(BEN, cents(50), PostingRole.USED, -500),
    )


def test_an_account_opens_at_zero():
    assert Account(ANA, EUR) == Account(ANA, EUR, 0, 0, 0, 0)


def test_the_database_takes_every_kind_of_entry_and_posting():
    assert set(Kind) == codes_allowed_by("entries_kind_check")
    assert set(PostingRole) == codes_allowed_by("postings_role_check")
