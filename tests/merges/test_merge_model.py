"""What happens to money when the guest Gus turns out to be Ben, or when ids change."""

from dataclasses import replace
from fractions import Fraction

import pytest

from domain.core.model.ledger import Account, Entry, Kind, Posting, movement, net_changes
from domain.core.model.members import Standing
from domain.expenses.model.renumbering import Renumbering
from domain.expenses.model.splits import Portion, Share
from domain.merges.model import MergeAwaits, MergeProposal, as_one, entry_moving, united
from tests.support.models import (
    ANA,
    BEN,
    CLEO,
    EUR,
    FRIENDS,
    GUS,
    JPY,
    TODAY,
    cents,
    expense,
    terms,
)


def test_a_merge_needs_the_member_and_someone_else_in_either_order():
    proposal = MergeProposal(GUS, BEN)
    for first, second, awaited in ((BEN, ANA, None), (ANA, BEN, BEN)):
        half = proposal.agreed_by(first)
        assert not half.is_agreed(FRIENDS)
        assert half.agreed_by(second).is_agreed(FRIENDS)
        with pytest.raises(MergeAwaits) as refused:
            half.agreed_by(first)
        assert refused.value.member_id == awaited


def test_the_guests_net_and_rounding_pass_to_the_member():
    accounts = [Account(GUS, EUR, -30, rounded_down_nanos=7), Account(GUS, JPY)]
    postings = (
        Posting(GUS, cents(30), rounded_down_nanos=-7),
        Posting(BEN, cents(-30), rounded_down_nanos=7),
    )
    assert entry_moving(accounts, BEN, TODAY) == Entry(Kind.MERGE, TODAY, postings)
    assert entry_moving(accounts[1:], BEN, TODAY) is None


def test_the_guests_nets_pass_in_every_currency():
    entry = entry_moving([Account(GUS, EUR, -30), Account(GUS, JPY, 5)], BEN, TODAY)
    assert net_changes([entry]) == {(GUS, EUR): 30, (BEN, EUR): -30, (GUS, JPY): -5, (BEN, JPY): 5}


@pytest.mark.parametrize(("own", "weight"), [(1, 2), (3, 3)])
def test_the_member_takes_the_guests_weight_unless_they_have_their_own(own, weight):
    member = replace(FRIENDS[BEN], weight=own, standing=Standing.ONLOOKER)
    assert united(replace(FRIENDS[GUS], weight=2), member) == replace(FRIENDS[BEN], weight=weight)


@pytest.mark.parametrize(
    ("sharers", "merged"),
    [
        ([ANA, GUS], [ANA, BEN]),
        ([ANA, GUS, BEN], [ANA, BEN]),
        (
            [Portion(BEN, extra_minor=5), Portion(GUS, weight=Fraction(2), extra_minor=7)],
            [Portion(BEN, weight=Fraction(2), extra_minor=12)],
        ),
        ([Portion(GUS, 100), BEN], [Portion(BEN, 100), BEN]),
    ],
)
def test_one_person_has_one_even_share_and_all_that_was_stated_for_either(sharers, merged):
    split = terms(900, [GUS], sharers, excluded=(GUS, CLEO)).split
    assert as_one(split, GUS, BEN) == terms(900, [BEN], merged, excluded=(CLEO,)).split


def test_two_people_who_get_one_id_keep_the_sum_of_their_amounts():
    ids = Renumbering({ANA: 11, BEN: 12, GUS: 12, CLEO: 13}, {5: 50})
    stated = replace(terms(100, [BEN, GUS], [ANA, BEN, GUS], excluded=(CLEO,)), trip_id=5)
    moved = ids.expense(expense(stated), 7, "import")
    assert moved.terms == replace(terms(100, [12, 12], [11, 12, 12], excluded=(13,)), trip_id=50)
    assert moved.division.paid == {12: 100}
    assert moved.division.shares == {11: Share(34, -666_666_667), 12: Share(66, 666_666_666)}
    assert (moved.number, moved.origin, moved.author_id, moved.changed_by) == (7, "import", 11, 11)
    payment = movement(Kind.PAYMENT, TODAY, GUS, ANA, cents(5))
    assert ids.entry(payment) == movement(Kind.PAYMENT, TODAY, 12, 11, cents(5))
