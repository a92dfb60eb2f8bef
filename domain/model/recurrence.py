"""The days on which a repeating expense falls."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from dateutil.relativedelta import relativedelta


class Frequency(StrEnum):
    WEEKLY = "weekly"
    MONTHLY = "monthly"
    YEARLY = "yearly"


_STEPS = {
    Frequency.WEEKLY: relativedelta(weeks=1),
    Frequency.MONTHLY: relativedelta(months=1),
    Frequency.YEARLY: relativedelta(years=1),
}


@dataclass(frozen=True, slots=True)
class Recurrence:
    """An occurrence may fall on `until` itself."""

    frequency: Frequency
    first: date
    until: date | None = None

    def occurrence(self, index: int) -> date | None:
        """`first` has index 0. None past the end.

        Each is counted from `first`, so the 31st comes back after a short month.
        """
        try:
            day = self.first + _STEPS[self.frequency] * index
        except (OverflowError, ValueError):  # past the year 9999
            return None
        return None if self.until and day > self.until else day

    def count_before(self, day: date) -> int:
        """How many occurrences come before `day`, which is also the index of the next."""
        indexes = range((day - self.first).days + 1)
        return bisect_left(indexes, day, key=lambda index: self.occurrence(index) or date.max)

    def on_or_after(self, day: date) -> date | None:
        return self.occurrence(self.count_before(day))
