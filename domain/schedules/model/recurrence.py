"""The days on which a repeating expense falls."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum

from dateutil.relativedelta import relativedelta

from domain.core.model.periods import Period

LAST_DAY = 31


class Frequency(StrEnum):
    DAILY = "daily"
    WEEKLY = "weekly"
    MONTHLY = "monthly"
    YEARLY = "yearly"


STEPS = {
    Frequency.DAILY: relativedelta(days=1),
    Frequency.WEEKLY: relativedelta(weeks=1),
    Frequency.MONTHLY: relativedelta(months=1),
    Frequency.YEARLY: relativedelta(years=1),
}


def calendar_period(frequency: Frequency, day: date) -> Period:
    """The day, the week from Monday, the month or the year that `day` is in."""
    first = {
        Frequency.DAILY: day,
        Frequency.WEEKLY: day - timedelta(day.weekday()),
        Frequency.MONTHLY: day.replace(day=1),
        Frequency.YEARLY: day.replace(month=1, day=1),
    }[frequency]
    return Period(first, first + STEPS[frequency] - timedelta(1))


@dataclass(frozen=True, slots=True)
class Recurrence:
    """An occurrence may fall on `until` itself."""

    frequency: Frequency
    first: date
    until: date | None = None
    # 2 with WEEKLY is every other week.
    every: int = 1
    # For a weekly recurrence on several days. Monday is 0.
    weekdays: tuple[int, ...] = ()
    # For a monthly recurrence whose first month is too short for its day.
    month_day: int | None = None

    @property
    def step(self) -> relativedelta:
        return STEPS[self.frequency] * self.every

    def occurrence(self, index: int) -> date | None:
        """`first` has index 0. None past the end.

        Each is counted from `first`, so the 31st comes back after a short month.
        """
        offsets = sorted((each - self.first.weekday()) % 7 for each in self.weekdays) or [0]
        steps, place = divmod(index, len(offsets))
        try:
            day = self.first + self.step * steps
            day += relativedelta(day=self.month_day, days=offsets[place])
        except (OverflowError, ValueError):  # past the year 9999
            return None
        return None if self.until and day > self.until else day

    def count_before(self, day: date) -> int:
        """How many occurrences come before `day`, which is also the index of the next."""
        indexes = range((day - self.first).days + 1)
        return bisect_left(indexes, day, key=lambda index: self.occurrence(index) or date.max)

    def on_or_after(self, day: date) -> date | None:
        return self.occurrence(self.count_before(day))

    def after_period_of(self, day: date) -> date | None:
        return self.on_or_after(self.period_of(day).last + timedelta(1))

    def period_of(self, day: date) -> Period:
        """The calendar period around `day` that has one occurrence, such as a month."""
        return calendar_period(Frequency.DAILY if self.weekdays else self.frequency, day)


@dataclass(frozen=True, slots=True)
class Timing:
    """What someone said about the days. Whatever they left out is None or empty."""

    frequency: Frequency | None = None
    every: int = 1
    first: date | None = None
    weekdays: tuple[int, ...] = ()
    month_day: int | None = None
    until: date | None = None
    # `for 12 months` and `12 times`, both counted from the first day.
    lasts: relativedelta | None = None
    times: int | None = None

    @property
    def names_a_day(self) -> bool:
        return bool(self.first or self.weekdays or self.month_day)

    def recurrence(self, earliest: date) -> Recurrence:
        """It starts on the first fitting day from `first` on, or else from `earliest` on."""
        assert self.frequency is not None
        start = self.first or earliest
        if self.month_day:
            months = (start + relativedelta(months=ahead, day=self.month_day) for ahead in (0, 1))
            start = min(day for day in months if day >= start)
        elif self.weekdays:
            start += timedelta(min((each - start.weekday()) % 7 for each in self.weekdays))
        is_cut_short = self.frequency is Frequency.MONTHLY and start.day < (self.month_day or 0)
        recurrence = Recurrence(
            self.frequency,
            start,
            every=self.every,
            weekdays=self.weekdays if len(self.weekdays) > 1 else (),
            month_day=self.month_day if is_cut_short else None,
        )
        return self.ending(recurrence, start)

    def ending(self, recurrence: Recurrence, counted_from: date) -> Recurrence:
        """The recurrence with this timing's end, if it states one."""
        until = self.until or recurrence.until
        if self.lasts:
            until = counted_from + self.lasts - timedelta(1)
        elif self.times:
            endless = replace(recurrence, until=None)
            until = endless.occurrence(endless.count_before(counted_from) + self.times - 1)
        return replace(recurrence, until=until)
