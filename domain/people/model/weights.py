"""Weights that give members a stated part of every expense."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm

from domain.core.model import limits
from domain.core.model.members import Member


def is_valid(weight: Fraction) -> bool:
    return 0 < weight <= limits.WEIGHT and 100 % weight.denominator == 0


def for_parts(parts: Mapping[int, Fraction], sharers: Sequence[Member]) -> dict[int, Fraction]:
    """By member id, or none if no weights can do it. The others share the rest as they do now."""
    others = {member.id: member.weight for member in sharers if member.id not in parts}
    rest, theirs = 1 - sum(parts.values()), sum(others.values())
    if rest < 0 or bool(rest) != bool(others) or min(parts.values()) <= 0:
        return {}
    scale = Fraction(theirs) / rest if others else 1 / min(parts.values())
    weights = {who: part * scale for who, part in parts.items()}
    if all(map(is_valid, weights.values())):
        return weights
    # 70% of two people is 2.333… to 1. As 1.4 to 0.6 it is exact, and a newcomer's 1 is average.
    weights |= others
    average = Fraction(sum(weights.values()), len(weights))
    whole = Fraction(
        gcd(*(each.numerator for each in weights.values())),
        lcm(*(each.denominator for each in weights.values())),
    )
    for unit in (average, whole):
        scaled = {who: weight / unit for who, weight in weights.items()}
        if all(map(is_valid, scaled.values())):
            return scaled
    return {}
