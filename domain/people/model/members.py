"""Selecting members, their weights, and the guests who share a name with one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm

from domain.core.model import limits
from domain.core.model.actors import Actor, Role
from domain.core.model.events import Event
from domain.core.model.members import LARGEST_DENOMINATOR, Member, Person, Roster
from domain.core.model.text import folded

MOST_NAMESAKES = 3
LEAST_WEIGHT = Fraction(1, 100)
# How far from 100% rounded percents may add up to, as three times 33.3% does.
_ROUNDING = Fraction(1, 1000)


@dataclass(frozen=True, slots=True)
class Selection:
    """A set of people, given in full or as a change to the current set."""

    only: tuple[Person, ...] = ()
    everyone: bool = False
    added: tuple[Person, ...] = ()
    removed: tuple[Person, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.only or self.everyone or self.added or self.removed)

    @property
    def is_complete(self) -> bool:
        return bool(self.only or self.everyone)


class NamesakeJoined(Event):
    """Emitted in place of `MemberJoined`, which follows if they are none of these guests."""

    member: Member
    guests: tuple[Member, ...]


def own_roles(actor: Actor, *member_ids: int) -> set[Role]:
    return {Role.SELF} if member_ids == (actor.member_id,) else set()


def namesakes_of(member: Member, roster: Roster) -> tuple[Member, ...]:
    """The guests who have the same first name as a Telegram user."""
    if member.is_guest:
        return ()
    guests = (other for other in roster if other.is_guest and other.has_joined)
    name = _first_word(member.name)
    return tuple(g for g in guests if name and _first_word(g.name) == name)[:MOST_NAMESAKES]


def _first_word(name: str) -> str:
    word = re.search(r"[^\W_]+", folded(name))
    return word[0] if word else ""


def is_valid_weight(weight: Fraction) -> bool:
    is_exact = weight.denominator <= LARGEST_DENOMINATOR
    return is_exact and LEAST_WEIGHT <= weight <= limits.WEIGHT


def _is_round_weight(weight: Fraction) -> bool:
    return is_valid_weight(weight) and 100 % weight.denominator == 0


def is_ratio(parts: Mapping[int, Fraction]) -> bool:
    return len(parts) > 1 and abs(sum(parts.values(), Fraction(0)) - 1) <= _ROUNDING


def weights_for_ratio(
    parts: Mapping[int, Fraction], sharers: Sequence[Member]
) -> dict[int, Fraction]:
    """Among other sharers, these members count as many as they are, in this ratio."""
    total = sum(parts.values())
    parts = {who: part / total for who, part in parts.items()}
    return weights_for_parts(parts, sharers) or {
        who: part * len(parts) for who, part in parts.items()
    }


def weights_for_parts(
    parts: Mapping[int, Fraction], sharers: Sequence[Member]
) -> dict[int, Fraction]:
    """Weights that give these members these parts of every expense, or none if no weights can.

    The others share the rest as they do now.
    """
    others = {member.id: member.weight for member in sharers if member.id not in parts}
    rest, theirs = 1 - sum(parts.values()), sum(others.values())
    if rest < 0 or bool(rest) != bool(others) or min(parts.values()) <= 0:
        return {}
    scale = Fraction(theirs) / rest if others else 1 / min(parts.values())
    weights = {who: part * scale for who, part in parts.items()}
    if all(map(_is_round_weight, weights.values())):
        return weights
    # 70% of two people is 2.333… to 1. As 1.4 to 0.6 it is exact, and a newcomer's 1 is average.
    weights |= others
    average = Fraction(sum(weights.values()), len(weights))
    whole = Fraction(
        gcd(*(each.numerator for each in weights.values())),
        lcm(*(each.denominator for each in weights.values())),
    )
    exact = sorted((whole, whole * 100), key=lambda unit: max(unit / average, average / unit))
    for unit in (average, *exact):
        scaled = {who: weight / unit for who, weight in weights.items()}
        if all(map(_is_round_weight, scaled.values())):
            return scaled
    scaled = {who: weight / average for who, weight in weights.items()}
    return scaled if all(map(is_valid_weight, scaled.values())) else {}
