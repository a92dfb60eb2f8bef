"""Runs of calendar days."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta


@dataclass(frozen=True, slots=True)
class Period:
    """Both days are included."""

    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def days_outside(self, absences: Iterable["Period"]) -> int:
        present = set(_ordinals(self))
        for absence in absences:
            present.difference_update(_ordinals(self.within(absence)))
        return len(present)

    def within(self, other: "Period") -> "Period":
        """It runs backwards if the two share no day."""
        return Period(max(self.first, other.first), min(self.last, other.last))

    def outside(self, other: "Period") -> list["Period"]:
        """What is left of it before the other begins, and after it ends."""
        left = []
        if self.first < other.first:
            left.append(Period(self.first, min(self.last, other.first - timedelta(days=1))))
        if other.last < self.last:
            left.append(Period(max(self.first, other.last + timedelta(days=1)), self.last))
        return left


def _ordinals(period: Period) -> range:
    return range(period.first.toordinal(), period.last.toordinal() + 1)
