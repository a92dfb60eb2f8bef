"""Runs of calendar days."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True, slots=True)
class Period:
    """Both days are included."""

    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def days_outside(self, absences: Iterable["Period"]) -> int:
        present = set(self._ordinals())
        for absence in absences:
            present.difference_update(absence._ordinals())
        return len(present)

    def _ordinals(self) -> range:
        return range(self.first.toordinal(), self.last.toordinal() + 1)
