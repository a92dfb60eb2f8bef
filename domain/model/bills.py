"""An itemised bill: who had what, with tax and tip shared in proportion."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction

from domain.model.money import Currency, Money
from domain.model.splits import Portion, in_proportion


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    minor: int
    # They share it equally.
    had_by: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Extra:
    """Tax, a tip or, below zero, a discount."""

    name: str
    minor: int
    # Of the items, where it was given that way.
    percent: Fraction | None = None


@dataclass(frozen=True, slots=True)
class Bill:
    title: str
    currency: Currency
    day: date
    items: tuple[Item, ...]
    extras: tuple[Extra, ...]
    author_id: int
    payers: tuple[Portion[int], ...]
    category: str | None = None
    trip_id: int | None = None
    # Goes up when the items change, and not with a tap.
    version: int = 1
    is_open: bool = True
    # Of the expense that it became. A discarded bill has none.
    number: int | None = None

    @property
    def total(self) -> Money:
        lines: tuple[Item | Extra, ...] = (*self.items, *self.extras)
        return Money(sum(line.minor for line in lines), self.currency)

    @property
    def unclaimed(self) -> list[int]:
        return [place for place, item in enumerate(self.items) if not item.had_by]

    @property
    def diners(self) -> tuple[int, ...]:
        return tuple(sorted({member_id for item in self.items for member_id in item.had_by}))

    @property
    def sharers(self) -> tuple[Portion[int], ...]:
        had: defaultdict[int, Fraction] = defaultdict(Fraction)
        for item in self.items:
            for member_id in item.had_by:
                had[member_id] += Fraction(item.minor, len(item.had_by))
        return in_proportion(dict(sorted(had.items())))

    def assigned(self, place: int, member_ids: tuple[int, ...]) -> "Bill":
        items = [*self.items]
        items[place] = replace(items[place], had_by=member_ids)
        return replace(self, items=tuple(items))

    def toggled(self, place: int, member_id: int) -> "Bill":
        return self.assigned(place, tuple(sorted({*self.items[place].had_by} ^ {member_id})))

    def succeeding(self, earlier: "Bill") -> "Bill":
        """An edit of `earlier`: an item that keeps its name keeps those who had it."""
        claims = defaultdict(list)
        for item in earlier.items:
            claims[item.name].append(item.had_by)
        items = []
        for item in self.items:
            before = claims[item.name].pop(0) if claims[item.name] else ()
            items.append(replace(item, had_by=item.had_by or before))
        edited = replace(self, items=tuple(items), version=earlier.version)
        return edited if edited == earlier else replace(edited, version=earlier.version + 1)
