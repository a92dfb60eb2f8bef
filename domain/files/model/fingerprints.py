"""Recognising a row that the group has already.

A fingerprint is stored, and finds a row of an earlier import. A signature is computed from the
books, and finds a row however it got there.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from hashlib import blake2b
from typing import Literal, NamedTuple

from domain.core.model.money import Money
from domain.core.model.text import folded
from domain.files.model.snapshot import ExpenseVersions, Item, PastPayment, moved_by


class Fingerprints:
    """Gives each row of one file a fingerprint of its own. Rows must come oldest first.

    It covers the day, the title, the amount, and who paid (in a payment, whom too). Shares are
    left out: they move with rounding, weights and newcomers while the row stays the same row.
    Rows that agree in all of that are told apart by their count.
    """

    def __init__(self, people: Sequence[str]) -> None:
        self._names = [letters_of(name) for name in people]
        self._seen: Counter[str] = Counter()

    def next(
        self,
        day: date,
        title: str,
        amount: Money,
        payers: Iterable[int],
        recipients: Iterable[int] = (),
    ) -> str:
        facts = (
            day.isoformat(),
            letters_of(title),
            f"{amount.minor} {amount.currency.code}",
            ",".join(sorted(self._names[person] for person in payers)),
            ",".join(sorted(self._names[person] for person in recipients)),
        )
        digest = blake2b("|".join(facts).encode(), digest_size=12).hexdigest()
        self._seen[digest] += 1
        return f"{digest}-{self._seen[digest]}"


class Signature(NamedTuple):
    kind: Literal["expense", "payment", "other"]
    void: bool
    # Its day and, for an expense, its title and amount.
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


def signature_of(item: Item) -> Signature:
    nets = [(who, unit.code, minor) for (who, unit), minor in moved_by(item).items()]
    if isinstance(item, ExpenseVersions):
        terms = item.now.terms
        amount = terms.amount
        facts = f"{terms.day} {letters_of(terms.title)} {amount.minor} {amount.currency.code}"
        return Signature("expense", item.void, facts, nets)
    kind: Literal["payment", "other"] = "payment" if isinstance(item, PastPayment) else "other"
    return Signature(kind, item.void, str(item.entry.happened_on), nets)


def letters_of(text: str) -> str:
    """Saving a file again can change its quotes and spaces, and turn an emoji into `?`."""
    return "".join(filter(str.isalnum, text.lower() if text.isascii() else folded(text)))
