"""Dividing an amount among people, to the last minor unit."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Generic, TypeVar, cast

from domain.core.model.money import Money
from domain.expenses.model.refusals import NegativeShare, NobodyShares, PercentOff, SplitOff

Who = TypeVar("Who", bound=Hashable)

NANOS_PER_MINOR = 10**9


@dataclass(frozen=True, slots=True)
class Portion(Generic[Who]):
    """One person's line of a split. In a refund, only the total is negative.

    With neither `exact_minor` nor `percent`, the person shares what is left, by `weight`
    (1 when none is given). `extra_minor` is theirs alone, on top of that.
    """

    who: Who
    exact_minor: int | None = None
    percent: Fraction | None = None
    weight: Fraction | None = None
    extra_minor: int = 0
    # The days present in the split's period. The weight is already multiplied by them.
    days: int | None = None
    # `days` also leaves out those before moving in and after moving out.
    by_days_lived: bool = False

    def given_to(self, member_id: int) -> "Portion[int]":
        return replace(cast("Portion[int]", self), who=member_id)

    @property
    def shares_the_rest(self) -> bool:
        return self.exact_minor is None and self.percent is None

    @property
    def is_by_weight(self) -> bool:
        """They have no fixed part, so they can be removed without changing anyone else's."""
        return self.shares_the_rest and not self.extra_minor

    @property
    def for_one_day(self) -> "Portion[Who]":
        """With zero days the weight cannot be recovered, so the member's own applies again."""
        if not self.shares_the_rest:
            return self
        weight = Fraction(1) if self.weight is None else self.weight
        if self.days is None:
            return replace(self, weight=weight)
        return replace(self, weight=weight / self.days if self.days else None, days=None)


@dataclass(frozen=True, slots=True)
class Share:
    minor: int
    # How far `minor` is below the exact share, in billionths of a minor unit.
    rounded_down_nanos: int = 0


def exact_shares(total: Money, portions: Sequence[Portion[Who]]) -> dict[Who, Fraction]:
    """Each person's share in minor units, before rounding."""
    size = abs(total.minor)
    shares = dict.fromkeys((portion.who for portion in portions), Fraction(0))
    weights: dict[Who, Fraction | int] = {}
    for portion in portions:
        if portion.shares_the_rest:
            weight = 1 if portion.weight is None else portion.weight
            weights[portion.who] = weights.get(portion.who, 0) + weight
        if portion.percent is not None:
            shares[portion.who] += size * portion.percent / 100
        if fixed_minor := (portion.exact_minor or 0) + portion.extra_minor:
            shares[portion.who] += fixed_minor

    rest = size - sum(share for share in shares.values() if share)
    total_weight = sum(weights.values())
    if rest < 0 or (rest > 0 and not total_weight):
        raise _mismatch(total, portions, Fraction(rest))
    if total_weight:
        # Fractions are slow and most people have the same weight, so each part is worked out once.
        parts = {weight: Fraction(rest * weight, total_weight) for weight in set(weights.values())}
        for who, weight in weights.items():
            shares[who] = shares[who] + parts[weight] if shares[who] else parts[weight]
    if any(share.numerator < 0 for share in shares.values()):
        raise NegativeShare
    return shares if total.minor > 0 else {who: -share for who, share in shares.items()}


def in_proportion(sizes: Mapping[Who, Fraction | int]) -> tuple[Portion[Who], ...]:
    """Portions that divide any total as these sizes divide theirs."""
    total = sum(sizes.values())
    return tuple(
        Portion(who, percent=Fraction(size) * 100 / total) for who, size in sizes.items() if size
    )


def round_fairly(
    exact: Mapping[Who, Fraction], rounded_down_nanos: Mapping[Who, int]
) -> dict[Who, Share]:
    """Round shares that sum to a whole number, and keep that sum.

    Spare units go to whoever has been rounded down the most, this time included; among equals,
    to the first listed. A share that is already whole never moves.
    """
    floors = {who: math.floor(share) for who, share in exact.items()}
    cut_nanos = {
        who: share.numerator % share.denominator * NANOS_PER_MINOR // share.denominator
        for who, share in exact.items()
        if share.denominator != 1
    }
    spare = int(sum(exact.values())) - sum(floors.values())
    queue = sorted(cut_nanos, key=lambda who: -cut_nanos[who] - rounded_down_nanos.get(who, 0))
    rounded_up = set(queue[:spare])
    return {
        who: Share(floor + 1, cut_nanos[who] - NANOS_PER_MINOR)
        if who in rounded_up
        else Share(floor, cut_nanos.get(who, 0))
        for who, floor in floors.items()
    }


def _mismatch(
    total: Money, portions: Sequence[Portion[Who]], missing_minor: Fraction
) -> NobodyShares | PercentOff | SplitOff:
    if all(portion.is_by_weight for portion in portions):
        return NobodyShares()
    if all(portion.exact_minor is None and not portion.extra_minor for portion in portions):
        return PercentOff(Fraction(sum(portion.percent or 0 for portion in portions)))
    away_from_zero = math.ceil if missing_minor > 0 else math.floor
    return SplitOff(abs(total), Money(away_from_zero(missing_minor), total.currency))
