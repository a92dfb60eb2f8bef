"""Days and periods. A missing year is the nearest that fits."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from bot.language.text.ambiguities import JUST_TEXT, WhichDates
from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import BackwardPeriod, BadDate, BadPeriod, PeriodTooLong
from bot.language.text.vocabulary import Term
from bot.language.values.date_candidates import (
    DateCandidate,
    DateParts,
    DateRange,
    exactly,
    scan_date,
    scan_range,
    scan_year,
)
from domain.core.model import limits
from domain.core.model.periods import Period
from domain.core.model.text import one_line
from domain.schedules.model.recurrence import STEPS, Frequency, calendar_period

# Far enough to reach a 29 February.
_YEARS_AROUND = 4
_UNITS = {Term.WEEK: Frequency.WEEKLY, Term.MONTH: Frequency.MONTHLY, Term.YEAR: Frequency.YEARLY}
_OFFSETS = {Term.LAST: -1, Term.THIS: 0, Term.NEXT: 1}


def read_period(text: str, context: ParseContext) -> Period:
    """Without a year: the nearest such period."""
    line, typed, today = TokenLine(Typed(text), context), one_line(text), context.today
    if named := _named_span(line):
        return named
    if (until := line.after(Term.UNTIL, 0)) and (last := _scan_whole_date(line, until)):
        return _settled(
            typed, _periods(DateRange(last.end, exactly(today, 0), last), typed, today), context
        )
    found = scan_range(line, line.skip(Term.FROM, 0))
    if not found and (only := _scan_whole_date(line, line.skip(Term.ON, 0))):
        if only.weekday is not None:
            return days_of(only, typed, today, future=True)[0]
        found = DateRange(only.end, only, only) if only.readings[0].month else None
    if not found or not line.ends_by(found.end):
        raise BadPeriod(typed)
    return _settled(typed, _periods(found, typed, today), context)


def read_span(text: str, context: ParseContext) -> Period | None:
    """A month, a year, a week or a run of days to filter by. Without a year: the most recent."""
    line, today = TokenLine(Typed(text), context), context.today
    if named := _named_span(line):
        return named
    if (year := scan_year(line, 0)) and line.ends_by(year[1]):
        return calendar_period(Frequency.YEARLY, date(year[0], 1, 1))
    digits = "".join(line.keys())
    if month := re.fullmatch(r"(20\d\d)[-/.](0?[1-9]|1[0-2])", digits):
        return calendar_period(Frequency.MONTHLY, date(int(month[1]), int(month[2]), 1))

    found = scan_range(line, line.skip(Term.FROM, 0))
    if not found and (only := _scan_whole_date(line, 0)) and only.readings:
        is_amount = only.is_in_digits and not only.is_sure
        found = (
            DateRange(only.end, only, only) if only.readings[0].month and not is_amount else None
        )
    if not found or not line.ends_by(found.end):
        return None
    typed = one_line(text)
    return _settled(typed, _periods(found, typed, today, begun=True), context)


def days_of(
    candidate: DateCandidate, typed: str, today: date, *, future: bool = False
) -> list[Period]:
    """The day that each reading stands for."""
    if candidate.weekday is not None:
        ahead = (candidate.weekday - today.weekday()) % 7
        day = today + timedelta(ahead if future else -(-ahead % 7))
        return [Period(day, day)]
    days = []
    for parts in candidate.readings:
        fitting = [
            day
            for day in _in_each_year(parts, today)
            if parts.year or (day.first >= today if future else day.first <= today)
        ]
        days += fitting[:1] if future else fitting[-1:]
    if not days:
        raise BadDate(typed)
    return days


def periods_of_expense(found: DateRange, typed: str, today: date) -> list[Period]:
    """A bill is for past days and a booking for future ones, so either may be offered."""
    begun = _periods(found, typed, today, begun=True)
    return list(dict.fromkeys(begun + _periods(found, typed, today)))


def choose_dates(
    typed: str, periods: list[Period], context: ParseContext, *, may_be_text: bool = False
) -> Period | None:
    """None if what looked like a date is not one."""
    if len(periods) == 1 and not may_be_text:
        return periods[0]
    question = WhichDates(typed, tuple(periods), may_be_text)
    answer = question.answer(context)
    return None if answer == JUST_TEXT else periods[question.answers.index(answer)]


def _settled(typed: str, periods: list[Period], context: ParseContext) -> Period:
    return choose_dates(typed, periods, context) or periods[0]


def _scan_whole_date(line: TokenLine, at: int) -> DateCandidate | None:
    candidate = scan_date(line, at)
    return candidate if candidate and line.ends_by(candidate.end) else None


def _periods(found: DateRange, typed: str, today: date, *, begun: bool = False) -> list[Period]:
    """For each reading, the nearest period; with `begun`, the nearest that has begun."""
    if found.first.weekday is not None or found.last.weekday is not None:
        first = days_of(found.first, typed, today, future=not begun)[0].first
        return [_checked(Period(first, days_of(found.last, typed, first, future=True)[0].last))]

    firsts, lasts = found.first.readings, found.last.readings
    # Both ends of `03/07-05/07` put the day first, or neither does.
    pairs = (
        list(zip(firsts, lasts, strict=True))
        if len(firsts) == len(lasts)
        else [(first, last) for first in firsts for last in lasts]
    )
    periods = []
    for first_parts, last_parts in pairs:
        fitting = list(_between(first_parts, last_parts, today))
        if begun:
            fitting = [period for period in fitting if period.first <= today] or fitting
        if fitting:
            periods.append(min(fitting, key=lambda p: max(p.first - today, today - p.last)))
    if not periods:
        raise BadDate(typed)
    forward = [period for period in periods if period.days > 0]
    return [_checked(period) for period in dict.fromkeys(forward or periods)]


def _checked(period: Period) -> Period:
    if period.days < 1:
        raise BackwardPeriod
    if period.days > limits.PERIOD_DAYS:
        raise PeriodTooLong
    return period


def _between(first: DateParts, last: DateParts, today: date) -> Iterator[Period]:
    """The period in each year around today. Each end defaults to the other's month and year."""
    first = first._replace(month=first.month or last.month)
    last = last._replace(month=last.month or first.month)
    wraps = (last.month or 0) < (first.month or 0)
    if last.year and not first.year:
        first = first._replace(year=last.year - wraps)
    for start in _in_each_year(first, today):
        for end in _in_each_year(last._replace(year=last.year or start.first.year + wraps), today):
            yield Period(start.first, end.last)


def _in_each_year(parts: DateParts, today: date) -> Iterator[Period]:
    """The day, or the whole month, in each year that has it."""
    around = range(today.year - _YEARS_AROUND, today.year + _YEARS_AROUND + 1)
    for year in [parts.year] if parts.year else around:
        with suppress(ValueError):
            day = date(year, parts.month or 0, 1 if parts.day is None else parts.day)
            yield Period(day, day) if parts.day else calendar_period(Frequency.MONTHLY, day)


def _named_span(line: TokenLine) -> Period | None:
    """`last month`, or `el mes pasado`."""
    start = int(1 in (line.after(Term.ON, 0), line.after(Term.FOR, 0)))
    today = line.context.today
    for which, step in _OFFSETS.items():
        for unit, length in _UNITS.items():
            if _is_just(line, start, which, unit) or _is_just(line, start, unit, which):
                return calendar_period(length, today + STEPS[length] * step)
    return None


def _is_just(line: TokenLine, at: int, first: Term, second: Term) -> bool:
    middle = line.after(first, at)
    end = middle and line.after(second, middle)
    return bool(end) and line.ends_by(end)
