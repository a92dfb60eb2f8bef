from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.core.model import limits
from domain.core.model.money import Money
from domain.expenses.model.refusals import (
    NegativeShare,
    NobodyShares,
    PercentOff,
    SplitOff,
    SplitRefusal,
)
from domain.expenses.model.splits import Portion, Share, exact_shares, in_proportion, round_fairly
from tests.support.models import ANA, BEN, CLEO, EUR, cents

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=100)

totals = st.integers(-limits.AMOUNT_MINOR, limits.AMOUNT_MINOR).filter(bool)
parts = st.one_of(
    st.just({}),
    st.fixed_dictionaries({"weight": st.fractions(1, 9, max_denominator=4)}),
    st.fixed_dictionaries({"percent": st.fractions(0, 30, max_denominator=100)}),
    st.fixed_dictionaries({"exact_minor": st.integers(0, 500)}),
    st.fixed_dictionaries({"extra_minor": st.integers(0, 500)}),
)


@SEEDED
@given(totals, st.lists(parts, max_size=8), st.lists(st.integers(-(10**10), 10**10), max_size=9))
def test_shares_sum_to_the_total_and_each_is_within_a_unit(total, given_parts, so_far):
    portions = [Portion(who, **part) for who, part in enumerate([{}, *given_parts])]
    try:
        exact = exact_shares(Money(total, EUR), portions)
    except SplitRefusal:
        return
    shares = round_fairly(exact, dict(enumerate(so_far)))
    assert sum(share.minor for share in shares.values()) == total
    assert all(abs(share.minor - exact[who]) < 1 for who, share in shares.items())


@SEEDED
@given(st.integers(2, 9), st.lists(st.integers(-9999, 9999).filter(bool), min_size=20, max_size=60))
def test_rounding_does_not_pile_up_on_anyone(heads, amounts):
    portions = [Portion(who) for who in range(heads)]
    rounded_down, charged, spent = Counter(), Counter(), 0
    for minor in amounts:
        spent += minor
        shares = round_fairly(exact_shares(Money(minor, EUR), portions), rounded_down)
        for who, share in shares.items():
            rounded_down[who] += share.rounded_down_nanos
            charged[who] += share.minor
        assert all(abs(charged[who] - Fraction(spent, heads)) < 1 for who in range(heads))


@SEEDED
@given(totals, st.lists(st.integers(1, 10**6), min_size=1, max_size=9))
def test_proportions_divide_any_total_exactly(total, sizes):
    exact = exact_shares(Money(total, EUR), in_proportion(dict(enumerate(sizes))))
    assert list(exact.values()) == [Fraction(total * size, sum(sizes)) for size in sizes]


def weight(who, parts, **more):
    return Portion(who, weight=Fraction(parts), **more)


def percent(who, parts):
    return Portion(who, percent=Fraction(parts))


@pytest.mark.parametrize(
    ("portions", "shares"),
    [
        ([Portion(ANA), Portion(BEN)], (600, 600)),
        ([weight(ANA, 2), Portion(BEN)], (800, 400)),
        ([weight(ANA, 0), Portion(BEN)], (0, 1200)),
        ([Portion(ANA, 200), Portion(BEN), Portion(CLEO)], (200, 500, 500)),
        ([Portion(ANA, 1199), Portion(BEN)], (1199, 1)),
        ([Portion(ANA, 1200), Portion(BEN)], (1200, 0)),
        ([Portion(ANA, 200), Portion(BEN, 1000)], (200, 1000)),
        ([percent(ANA, 25), Portion(BEN, 100), Portion(CLEO)], (300, 100, 800)),
        ([Portion(ANA, extra_minor=200), Portion(BEN)], (700, 500)),
        ([Portion(ANA, extra_minor=-200), Portion(BEN)], (500, 700)),
        # After a merge, one member has two lines.
        ([Portion(ANA), Portion(ANA), Portion(BEN)], (800, 400)),
        ([percent(ANA, 10), percent(ANA, 15), Portion(ANA, 100), Portion(BEN)], (400, 800)),
    ],
)
@pytest.mark.parametrize("sign", [1, -1], ids=["expense", "refund"])
def test_fixed_parts_come_first_and_the_rest_goes_by_weight(portions, shares, sign):
    exact = exact_shares(cents(sign * 1200), portions)
    assert exact == {who: sign * share for who, share in enumerate(shares, ANA)}


@pytest.mark.parametrize(
    ("portions", "refusal"),
    [
        ([], NobodyShares()),
        ([weight(ANA, 0)], NobodyShares()),
        ([percent(ANA, 60), percent(BEN, 30)], PercentOff(90)),
        ([percent(ANA, 60), percent(BEN, 50), Portion(CLEO)], PercentOff(110)),
        ([Portion(ANA, 600), Portion(BEN, 400)], SplitOff(cents(1001), cents(1))),
        ([Portion(ANA, 1002), Portion(BEN)], SplitOff(cents(1001), cents(-1))),
        ([Portion(ANA, extra_minor=1100), Portion(BEN)], SplitOff(cents(1001), cents(-99))),
        # Half a cent is never reported as nothing.
        ([percent(ANA, 50), Portion(BEN, 500)], SplitOff(cents(1001), cents(1))),
        ([percent(ANA, 50), Portion(BEN, 501)], SplitOff(cents(1001), cents(-1))),
        ([Portion(ANA, extra_minor=-1002), Portion(BEN)], NegativeShare()),
    ],
)
@pytest.mark.parametrize("sign", [1, -1], ids=["expense", "refund"])
def test_a_split_that_does_not_add_up_is_refused_with_what_is_off(portions, refusal, sign):
    with pytest.raises(type(refusal)) as refused:
        exact_shares(cents(sign * 1001), portions)
    assert vars(refused.value) == vars(refusal)


def test_the_spare_cent_goes_to_whoever_has_been_rounded_down_the_most():
    thirds = dict.fromkeys((ANA, BEN, CLEO), Fraction(100, 3))
    up, down = Share(34, -666_666_667), Share(33, 333_333_333)
    assert round_fairly(thirds, {}) == {ANA: up, BEN: down, CLEO: down}
    assert round_fairly(thirds, {BEN: 1}) == {ANA: down, BEN: up, CLEO: down}


def test_a_whole_share_never_takes_the_spare_cent():
    exact = {ANA: Fraction(50), BEN: Fraction(1, 4), CLEO: Fraction(3, 4)}
    assert round_fairly(exact, {ANA: 10**10}) == {
        ANA: Share(50),
        BEN: Share(0, 250_000_000),
        CLEO: Share(1, -250_000_000),
    }


@pytest.mark.parametrize(
    ("portion", "for_one_day"),
    [
        (weight(ANA, 20, days=10), weight(ANA, 2)),
        (weight(ANA, 2), weight(ANA, 2)),
        (Portion(ANA), weight(ANA, 1)),
        (weight(ANA, 0, days=0), Portion(ANA)),
        (Portion(ANA, 500), Portion(ANA, 500)),
    ],
)
def test_taking_the_days_out_leaves_a_persons_own_weight(portion, for_one_day):
    assert portion.for_one_day == for_one_day


def test_a_named_persons_portion_passes_whole_to_their_member():
    assert Portion("Gus", 500).given_to(BEN) == Portion(BEN, 500)
