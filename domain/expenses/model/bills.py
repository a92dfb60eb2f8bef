"""An itemised bill: who had what, with tax and tip shared in proportion."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from difflib import SequenceMatcher
from fractions import Fraction

from domain.core.model.actors import Role
from domain.core.model.members import Roster
from domain.core.model.money import Currency, Money
from domain.core.model.text import folded
from domain.expenses.model.expenses import Receipt, owner_roles
from domain.expenses.model.splits import Portion, in_proportion

# The similarity from which a changed name counts as a corrected typo.
_ALIKE = 0.7


@dataclass(frozen=True, slots=True)
class BillItem:
    name: str
    # Of the whole line.
    minor: int
    # A member's id stands once for each one that they had, and they share it in that proportion.
    had_by: tuple[int, ...] = ()
    # Those who are named in its line. Release 0.1.0 did not store them.
    # The card does not show them, so a change of them is not a new version.
    named: tuple[int, ...] = field(default=(), compare=False)
    # The 6 of `6 beers`.
    quantity: int = 1
    # Who shares those that nobody had claimed when the bill was closed.
    rest_by: tuple[int, ...] = ()

    @property
    def unclaimed_count(self) -> int:
        return 0 if self.rest_by else max(self.quantity - len(self.had_by), 0)

    @property
    def shares(self) -> Mapping[int, Fraction]:
        each = Fraction(self.minor, max(self.quantity, len(self.had_by)))
        shares = defaultdict(Fraction, {who: n * each for who, n in Counter(self.had_by).items()})
        rest = self.minor - sum(shares.values())
        for member_id in self.rest_by:
            shares[member_id] += Fraction(rest, len(self.rest_by))
        return shares

    def given_to(self, member_ids: Iterable[int], *, is_counted: bool) -> "BillItem":
        """People who are named with no counts share all of it equally."""
        had_by = tuple(sorted(member_ids if is_counted else set(member_ids)))
        counted = self.quantity if self.quantity > 1 else len(had_by)
        return replace(self, had_by=had_by, quantity=counted if is_counted else 1)

    def with_count(self, member_id: int, count: int) -> "BillItem":
        others = (each for each in self.had_by if each != member_id)
        return replace(self, had_by=tuple(sorted([*others, *[member_id] * count])))

    def tapped_by(self, member_id: int) -> "BillItem":
        """One more or, once they have all of them, none."""
        count = self.had_by.count(member_id)
        return self.with_count(member_id, count + 1 if count < self.quantity else 0)

    def with_one_less(self, member_id: int) -> "BillItem":
        return self.with_count(member_id, max(self.had_by.count(member_id) - 1, 0))

    def with_rest_for(self, member_ids: tuple[int, ...]) -> "BillItem":
        if not self.had_by:
            return self.given_to(member_ids, is_counted=False)
        if len(set(member_ids)) > 1:
            return replace(self, rest_by=member_ids)
        count = self.had_by.count(member_ids[0]) + self.unclaimed_count
        return self.with_count(member_ids[0], count)


@dataclass(frozen=True, slots=True)
class Extra:
    """Tax, a tip or, below zero, a discount."""

    name: str
    minor: int
    # Set if it was given as a percentage of the items.
    percent: Fraction | None = None


@dataclass(frozen=True, slots=True)
class Bill:
    title: str
    currency: Currency
    day: date
    items: tuple[BillItem, ...]
    extras: tuple[Extra, ...]
    author_id: int
    payers: tuple[Portion[int], ...]
    category: str | None = None
    trip_id: int | None = None
    # Goes up when the items change, and not with a tap.
    version: int = 1
    is_open: bool = True
    # The number of the expense that it became. A discarded bill has none.
    number: int | None = None
    # Tax and the like that the prices hold already. They are shown, and not added.
    included: tuple[Extra, ...] = ()
    # Its author's answers, so that an edit of the message does not ask again.
    answers: Mapping[str, str] = field(default_factory=dict)
    # The file that its expense will keep.
    receipt: Receipt | None = None
    # Its lines were read from that file, so they are corrected by a reply and not by an edit.
    is_scanned: bool = False
    # The part of a scanned total that no line explains. It is shared in proportion.
    gap_minor: int = 0

    @property
    def total(self) -> Money:
        lines: tuple[BillItem | Extra, ...] = (*self.items, *self.extras)
        return Money(sum(line.minor for line in lines) + self.gap_minor, self.currency)

    @property
    def unclaimed(self) -> list[int]:
        return [place for place, item in enumerate(self.items) if item.unclaimed_count]

    @property
    def diners(self) -> tuple[int, ...]:
        return tuple(sorted({member_id for item in self.items for member_id in item.had_by}))

    @property
    def sharers(self) -> tuple[Portion[int], ...]:
        had: defaultdict[int, Fraction] = defaultdict(Fraction)
        for item in self.items:
            for member_id, share in item.shares.items():
                had[member_id] += share
        return in_proportion(dict(sorted(had.items())))

    def roles_of(self, member_id: int | None, roster: Roster) -> set[Role]:
        return owner_roles(member_id, self.author_id, (each.who for each in self.payers), roster)

    def with_item(self, place: int, item: BillItem) -> "Bill":
        return replace(self, items=(*self.items[:place], item, *self.items[place + 1 :]))

    def corrected(self, fix: "BillFix") -> "Bill":
        """Only a new total changes what was paid. Any other fix changes the gap."""
        items, total = self.items, self.total
        match fix:
            case NewPrice(place, minor):
                repriced = self.with_item(place, replace(items[place], minor=minor))
                items = tuple(item for item in repriced.items if item.minor)
            case BillItem():
                items = (*items, fix)
            case Money():
                total = fix
        fixed = replace(self, items=items, gap_minor=0, version=self.version + 1)
        return replace(fixed, gap_minor=(total - fixed.total).minor)

    def as_edit_of(self, earlier: "Bill") -> "BillEdit":
        """A line that was also in `earlier` keeps those who had it."""
        was_at = _matched(earlier.items, self.items)
        items = [*self.items]
        for place, old_place in was_at.items():
            old, new = earlier.items[old_place], items[place]
            # A line that names nobody leaves its people as they were.
            item = replace(new, had_by=old.had_by, named=new.named or old.named)
            for member_id in {*old.named, *item.named}:
                if (count := item.named.count(member_id)) != old.named.count(member_id):
                    item = item.with_count(member_id, count)
            items[place] = item
        unsure = {folded(item.name) for place, item in enumerate(items) if place not in was_at}
        lost = (old for place, old in enumerate(earlier.items) if place not in was_at.values())
        edited = replace(self, items=tuple(items), version=earlier.version)
        return BillEdit(
            edited if edited == earlier else replace(edited, version=earlier.version + 1),
            tuple(item for item in lost if item.had_by and folded(item.name) in unsure),
        )


@dataclass(frozen=True, slots=True)
class NewPrice:
    place: int
    # Zero removes the item.
    minor: int


# For a scanned bill: a price that was misread, an item that was missed, or the right total.
BillFix = NewPrice | BillItem | Money


@dataclass(frozen=True, slots=True)
class BillEdit:
    bill: Bill
    # Earlier items whose people must tap again, since their line cannot be identified now.
    to_tap_again: tuple[BillItem, ...]


def _matched(old: Sequence[BillItem], new: Sequence[BillItem]) -> dict[int, int]:
    """The old place of each new line. The strictest comparison is tried first."""
    comparisons: tuple[Callable[[Sequence[BillItem], int], Hashable], ...] = (
        lambda items, at: (_as_typed(items[at]), _line_above(items, at)),
        lambda items, at: _as_typed(items[at]),
        lambda items, at: (folded(items[at].name), items[at].minor),
        lambda items, at: folded(items[at].name),
    )
    was_at: dict[int, int] = {}
    in_doubt: set[int] = set()
    for key_of in comparisons:
        places: defaultdict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for at in set(range(len(old))) - set(was_at.values()):
            places[key_of(old, at)][0].append(at)
        for at in set(range(len(new))) - was_at.keys():
            places[key_of(new, at)][1].append(at)
        for before, after in places.values():
            if len(before) <= len(after) or len({old[at].had_by for at in before}) == 1:
                was_at |= zip(sorted(after), sorted(before), strict=False)
            elif after:
                in_doubt.update(before)
    gone = set(range(len(old))) - set(was_at.values()) - in_doubt
    for at in sorted(set(range(len(new))) - was_at.keys()):
        if alike := [each for each in gone if _is_respelt(old[each], new[at])]:
            was_at[at] = min(alike)
            gone.remove(was_at[at])
    return was_at


def _as_typed(item: BillItem) -> Hashable:
    return folded(item.name), item.minor, item.named


def _line_above(items: Sequence[BillItem], at: int) -> str | None:
    """The nearest other name above, which tells two runs of the same item apart."""
    names = (folded(item.name) for item in reversed(items[:at]))
    return next((name for name in names if name != folded(items[at].name)), None)


def _is_respelt(old: BillItem, new: BillItem) -> bool:
    names = folded(old.name), folded(new.name)
    is_alike = SequenceMatcher(None, *names).ratio() >= _ALIKE or names[0] in names[1]
    return old.minor == new.minor and is_alike
