"""Finding dates in a line. Which year they fall in is decided in `dates`."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from bot.language.text.line import TokenLine
from bot.language.text.vocabulary import Term

_DAYS_FROM_TODAY = {Term.TWO_DAYS_AGO: -2, Term.YESTERDAY: -1, Term.TODAY: 0, Term.TOMORROW: 1}
_ISO = re.compile(r"((?:19|20|21)\d\d)([-/.])(\d\d?)\2(\d\d?)")
_IN_DIGITS = re.compile(r"(\d\d?)([-/.])(\d\d?)(?:\2((?:19|20|21)?\d\d))?")
# A number after a month is its year only if it is near this year: `3 july 1500` ends in an amount.
_YEARS_BACK, _YEARS_AHEAD = 20, 5


class DateParts(NamedTuple):
    year: int | None
    month: int | None
    day: int | None


class DateCandidate(NamedTuple):
    """A date as typed: some parts may be missing, and `03/07` has two readings."""

    end: int
    readings: tuple[DateParts, ...] = ()
    weekday: int | None = None
    # It can only be a date. `30 may` and `30/3` are not sure, since they could hold an amount.
    is_sure: bool = False
    is_in_digits: bool = False

    @property
    def is_a_day(self) -> bool:
        return self.weekday is not None or all(p.day and p.month for p in self.readings)


def scan_date(line: TokenLine, at: int) -> DateCandidate | None:
    """A day, a day of no named month (`3rd`), or a whole month."""
    candidate = (
        _scan_relative(line, at)
        or _scan_in_digits(line, at)
        or _scan_weekday(line, at)
        or _scan_day_first(line, at)
        or _scan_month_first(line, at)
    )
    if candidate and line[candidate.end].key != "-" and line.continues(candidate.end):
        return None
    return candidate


def scan_year(line: TokenLine, at: int) -> tuple[int, int] | None:
    at = line.skip(Term.OF, at + (line[at].key == ","))
    key, this_year = line[at].key, line.context.today.year
    if len(key) != 4 or not key.isdecimal():
        return None
    if not this_year - _YEARS_BACK <= int(key) <= this_year + _YEARS_AHEAD:
        return None
    return int(key), line.skip(Term.YEAR, at + 1)


def exactly(day: date, end: int) -> DateCandidate:
    return DateCandidate(end, (DateParts(day.year, day.month, day.day),), is_sure=True)


def _scan_relative(line: TokenLine, at: int) -> DateCandidate | None:
    today = line.context.today
    for term, days in _DAYS_FROM_TODAY.items():
        if end := line.after(term, at):
            return exactly(today + timedelta(days), end)
    # `3 days ago`, or `hace 3 días`.
    count = line.skip(Term.AGO, at)
    key = line[count].key
    end = key.isdecimal() and len(key) <= 3 and line.after(Term.DAYS, count + 1)
    if end and count == at:
        end = line.after(Term.AGO, end)
    return exactly(today - timedelta(int(key)), end) if end else None


def _scan_in_digits(line: TokenLine, at: int) -> DateCandidate | None:
    if not line[at].is_number:
        return None
    end = at + 1
    mark = line[end].key
    # A dotted date is one token; any other is two or three numbers around one kind of mark.
    while (
        mark in ("-", "/")
        and line[at].key.isdecimal()
        and end < at + 5
        and line[end].key == mark
        and line[end].glued
        and line[end + 1].glued
        and line[end + 1].key.isdecimal()
    ):
        end += 2
    text = "".join(line.keys(at, end))
    if iso := _ISO.fullmatch(text):
        parts = DateParts(int(iso[1]), int(iso[3]), int(iso[4]))
        return DateCandidate(end, (parts,), is_sure=True, is_in_digits=True)
    found = _IN_DIGITS.fullmatch(text)
    if not found or (found[2] == "-" and not found[4]):
        return None

    first, mark, second, year_text = int(found[1]), found[2], int(found[3]), found[4] or ""
    year = int(year_text.rjust(4, "0")) + 2000 * (len(year_text) == 2) if year_text else None
    orders = [(first, second)]
    if line.vocabulary.month_may_lead and mark != "." and first != second:
        orders.append((second, first))
    readings = tuple(
        DateParts(year, month, day) for day, month in orders if 1 <= month <= 12 and 1 <= day <= 31
    )
    padded = found[1][0] == "0" or (mark != "." and found[3][0] == "0")
    is_sure = len(year_text) == 4 or bool(year_text and mark == ".") or (padded and mark != ".")
    if not readings and len(year_text) == 4:
        readings = (DateParts(year, second, first),)  # to be refused, and not taken for a sum
    return DateCandidate(end, readings, is_sure=is_sure, is_in_digits=True) if readings else None


def _scan_weekday(line: TokenLine, at: int) -> DateCandidate | None:
    named_at = line.skip(Term.LAST, at)
    weekday = line.vocabulary.weekdays.get(line[named_at].key)
    if weekday is None or not line[named_at].is_word:
        return None
    end = named_at + 1
    end += 2 * (line[end].key == "-" and line[end + 1].key == "feira")
    # In `friday 3 july` the weekday is ignored.
    dated = _scan_day_first(line, end + (line[end].key == ",")) or _scan_month_first(line, end)
    if dated and dated.is_a_day:
        return dated._replace(is_sure=True)
    after_last = line.skip(Term.LAST, end)
    if named_at == at and after_last == end:
        return DateCandidate(end, weekday=weekday)
    today = line.context.today
    return exactly(today - timedelta((today.weekday() - weekday - 1) % 7 + 1), after_last)


def _scan_day(line: TokenLine, at: int) -> tuple[int, int, bool] | None:
    """The day of a month, where it ends, and whether it is written as in `3rd`."""
    key = line[at].key
    if not (key.isdecimal() and len(key) <= 2 and 1 <= int(key) <= 31):
        return None
    end = line.skip(Term.ORDINAL, at + 1) if line[at + 1].glued else at + 1
    return int(key), end, end > at + 1


def _scan_month(line: TokenLine, at: int) -> tuple[int, int] | None:
    month = line.vocabulary.months.get(line[at].key)
    if month is None or not line[at].is_word:
        return None
    return month, at + 1 + (line[at + 1].key == "." and line[at + 1].glued)


def _scan_day_first(line: TokenLine, at: int) -> DateCandidate | None:
    found = _scan_day(line, at)
    if not found:
        return None
    day, end, is_ordinal = found
    named = _scan_month(line, line.skip(Term.OF, end + (line[end].key == "." and line[end].glued)))
    if not named:
        return DateCandidate(end, (DateParts(None, None, day),))
    month, end = named
    year, end = scan_year(line, end) or (None, end)
    return DateCandidate(end, (DateParts(year, month, day),), is_sure=is_ordinal)


def _scan_month_first(line: TokenLine, at: int) -> DateCandidate | None:
    named = _scan_month(line, at)
    if not named:
        return None
    month, end = named
    day, end, _ = _scan_day(line, end) or (None, end, False)
    year, end = scan_year(line, end) or (None, end)
    return DateCandidate(end, (DateParts(year, month, day),))


class DateRange(NamedTuple):
    end: int
    first: DateCandidate
    last: DateCandidate


def scan_range(line: TokenLine, at: int, link: Term = Term.UNTIL) -> DateRange | None:
    """`3-24 feb`, `feb 3-24`, `jan to mar` or `2026-02-03 to 2026-02-24`."""
    first = scan_date(line, at)
    if not first or not (until := line.after(link, first.end)):
        return None
    last = scan_date(line, until)
    if not last:
        return None
    ends = (first, last)
    if not any(end.weekday is not None or end.readings[0].month for end in ends):
        return None
    return DateRange(last.end, first, last)
