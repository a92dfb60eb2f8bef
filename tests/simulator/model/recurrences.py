"""The days of a repeating expense. Each kind gives its words, and its days from a start."""

from calendar import monthrange
from datetime import date, timedelta
from itertools import count

_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]


def every_days(start, step):
    words = {7: "weekly", 14: "every 2 weeks", 21: "every 3 weeks"}
    days = (start + timedelta(days=step * times) for times in count())
    return words.get(step, f"every {step} days"), days


def every_months(start, step):
    words = {1: "monthly", 3: "quarterly"}
    days = (months_after(start, step * times) for times in count())
    return words.get(step, f"every {step} months"), days


def on_weekdays(start, weekdays):
    days = (start + timedelta(days=later) for later in count())
    words = "every " + " and ".join(_WEEKDAYS[each] for each in weekdays)
    return words, (day for day in days if day.weekday() in weekdays)


def on_last_days(start):
    days = (months_after(start, months, day=31) for months in count())
    return "on the last day of the month", days


def months_after(start, months, day=None):
    """The 31st falls on the last day of a shorter month."""
    years, month = divmod(start.month - 1 + months, 12)
    year = start.year + years
    return date(year, month + 1, min(day or start.day, monthrange(year, month + 1)[1]))
