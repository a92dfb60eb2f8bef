"""Knowing a row again in another export of its group."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date

from domain.core.model.money import Money
from domain.files.model.marks import letters_of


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
        digest = hashlib.blake2b("|".join(facts).encode(), digest_size=12).hexdigest()
        self._seen[digest] += 1
        return f"{digest}-{self._seen[digest]}"
