"""How a draft's money follows the changes that its author taps."""

from dataclasses import replace
from fractions import Fraction

import pytest

from domain.expenses.model.proposals import LineKind, ProposedLine, owed_by, paid_by_one, priced
from domain.expenses.model.splits import Portion
from tests.support.models import ANA, BEN, CLEO, cents, portions, terms, yen


@pytest.mark.parametrize(
    ("stated", "minor"),
    [
        (terms(1), 300),
        (terms(-1), -300),
        (terms(1, sharers=[ANA, Portion(BEN, weight=Fraction(5, 2))]), 350),
        (terms(1, sharers=[ANA, Portion(BEN, weight=Fraction(1, 3))]), 200),
        (terms(1, sharers=[ANA, Portion(BEN, 1)]), 1),
        (terms(1, original=yen(2)), 1),
    ],
)
def test_a_price_for_each_is_paid_once_for_each_head(stated, minor):
    assert priced(stated, cents(100)) == replace(stated, amount=cents(minor))


def test_the_total_follows_the_sharers_until_it_is_given_itself():
    each = ProposedLine(terms(300), per_head=cents(100), working="3 × 1")
    two = each.with_terms(terms(300, sharers=[ANA, BEN]))
    assert two == ProposedLine(terms(200, sharers=[ANA, BEN]), per_head=cents(100))
    assert each.with_terms(terms(500)) == ProposedLine(terms(500))
    assert each.with_terms(terms(300, [BEN])) == replace(each, terms=terms(300, [BEN]))


def test_a_refund_turns_both_amounts_round_and_back():
    spent = ProposedLine(terms(900, original=yen(1500)))
    refund = spent.as_kind(LineKind.REFUND, ())
    assert (refund.kind, refund.terms) == (LineKind.REFUND, terms(-900, original=yen(-1500)))
    assert refund.as_kind(LineKind.EXPENSE, ()) == spent


@pytest.mark.parametrize("kind", [LineKind.DEBT, LineKind.REPAYMENT])
def test_the_other_party_of_a_debt_is_never_guessed(kind):
    clear = ProposedLine(terms(-900, sharers=[ANA, BEN])).as_kind(kind, ())
    assert (clear.kind, clear.terms, clear.fault) == (
        kind,
        terms(900, [ANA], [BEN], debt=True),
        None,
    )
    unclear = ProposedLine(terms()).as_kind(kind, ())
    assert unclear.fault
    everyone = portions([ANA, BEN, CLEO])
    assert unclear.as_kind(LineKind.EXPENSE, everyone) == ProposedLine(terms(everyone=True))


def test_picking_the_other_party_turns_a_debt_round():
    def debt(creditor, debtor):
        return terms(900, [creditor], [debtor], debt=True)

    assert paid_by_one(debt(ANA, BEN), BEN) == owed_by(debt(ANA, BEN), ANA) == debt(BEN, ANA)
    assert paid_by_one(debt(ANA, BEN), CLEO) == debt(CLEO, BEN)
    assert owed_by(debt(ANA, BEN), CLEO) == debt(ANA, CLEO)


def test_what_a_member_paid_does_not_come_from_the_pot():
    assert paid_by_one(terms(from_pot=True), BEN) == terms(payers=[BEN])
