"""Knowing that a row of a file is something the group has already, however it got there."""

from collections import defaultdict
from collections.abc import Callable
from hashlib import blake2b
from typing import Literal, NamedTuple

from domain.core.model.text import folded
from domain.files.model.snapshot import Item, Payment, Versions, moved_by


class Mark(NamedTuple):
    kind: Literal["expense", "payment", "other"]
    void: bool
    # All that the row says but who it moves: its day and, for an expense, its title and amount.
    facts: str
    # Person, currency code and minor units.
    nets: list[tuple[int, str, int]]

    def keys(self, member_of: Callable[[int], int]) -> list[bytes]:
        """One for each currency, since CSV gives each side of a conversion a row."""
        nets: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for person, code, minor in self.nets:
            member_id = member_of(person)
            nets[code][member_id] = nets[code].get(member_id, 0) + minor
        moved = ((code, sorted(n for n in nets[code].items() if n[1])) for code in sorted(nets))
        sides = [f"{code}{side}" for code, side in moved if side] or [""]
        return [blake2b(f"{self.facts}{side}".encode(), digest_size=12).digest() for side in sides]


def mark_of(item: Item) -> Mark:
    nets = [(who, unit.code, minor) for (who, unit), minor in moved_by(item).items()]
    if isinstance(item, Versions):
        terms = item.now.terms
        amount = terms.amount
        facts = f"{terms.day} {letters_of(terms.title)} {amount.minor} {amount.currency.code}"
        return Mark("expense", item.void, facts, nets)
    kind: Literal["payment", "other"] = "payment" if isinstance(item, Payment) else "other"
    return Mark(kind, item.void, str(item.entry.happened_on), nets)


def letters_of(text: str) -> str:
    """Saving a file again can change its quotes and spaces, and turn an emoji into `?`."""
    return "".join(filter(str.isalnum, text.lower() if text.isascii() else folded(text)))
