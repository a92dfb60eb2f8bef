from collections import Counter
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from domain.core.model import limits
from domain.core.model.money import ISO_CURRENCIES, Money
from domain.expenses.model.refusals import SplitRefusal
from domain.expenses.model.splits import Portion, exact_shares, in_proportion, round_fairly

EUR = ISO_CURRENCIES["EUR"]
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
