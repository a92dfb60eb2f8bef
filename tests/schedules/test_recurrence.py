from datetime import date, timedelta

import pytest

from domain.schedules.model.recurrence import Frequency, Recurrence


@pytest.mark.parametrize(
    ("frequency", "days"),
    [
        ("weekly", "2025-12-24 2025-12-31 2026-01-07"),
        ("monthly", "2024-01-31 2024-02-29 2024-03-31 2024-04-30"),
        ("monthly", "2025-12-30 2026-01-30 2026-02-28 2026-03-30"),
        ("yearly", "2024-02-29 2025-02-28 2026-02-28 2027-02-28 2028-02-29"),
    ],
)
def test_occurrences_keep_the_first_day_where_the_month_has_it(frequency, days):
    days = [date.fromisoformat(day) for day in days.split()]
    recurrence = Recurrence(Frequency(frequency), days[0], until=days[-1])
    assert [recurrence.occurrence(index) for index in range(len(days) + 1)] == [*days, None]

    for offset in range(-3, (days[-1] - days[0]).days + 40):
        day = days[0] + timedelta(offset)
        assert recurrence.count_before(day) == sum(other < day for other in days)
        assert recurrence.on_or_after(day) == next((other for other in days if other >= day), None)


def test_nothing_falls_before_the_first_day():
    rent = Recurrence(Frequency.MONTHLY, date(2026, 7, 1))
    assert rent.on_or_after(date(2026, 5, 17)) == date(2026, 7, 1)


def test_an_end_before_the_first_day_leaves_no_occurrence():
    rent = Recurrence(Frequency.MONTHLY, date(2026, 7, 1), until=date(2026, 6, 30))
    assert rent.on_or_after(date(2026, 1, 1)) is None


@pytest.mark.parametrize("frequency", Frequency)
def test_the_calendar_ends_without_an_error(frequency):
    recurrence = Recurrence(frequency, date(9999, 12, 30))
    assert recurrence.on_or_after(date.max) == (date.max if frequency == "daily" else None)
    assert recurrence.occurrence(2) is None
