"""Dates as people and spreadsheets write them, with or without a year."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cache, cached_property
from itertools import pairwise

from babel import Locale

from domain.core.model.text import folded
from domain.files.model.history import TODAY, YEAR, ReadContext
from domain.files.model.refusals import AmbiguousDate, BadValue, Field, MixedDateOrders

DATE_ORDER, DAY_FIRST, MONTH_FIRST = "date_order", "day_first", "month_first"

_MOST_CHARACTERS = 60
_TIME = re.compile(r"(?:t|,? )\d{1,2}:\d\d.*")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?:\.| ?г\.?)?")
# A spreadsheet's count of days, here from 1982 to 2064.
_SERIAL = re.compile(r"([345]\d{4})(?:[.,]\d+)?")
_SERIAL_ZERO = date(1899, 12, 30)
_MONTH_LANGUAGES = ("en", "en_GB", "es", "pt", "ru", "uk", "de", "fr", "it", "nl")

# Stands in a date that is written with no year. It is a leap year, so that 29 February fits.
NO_YEAR = 4
_DAY_AND_MONTH = re.compile(r"(?:[^\W\d]+,? )?(\d\d?)[-/.](\d\d?)\.?")
_MONTH_AND_DAY = re.compile(r"(\d\d?)[月월] ?(\d\d?)[日일]?")
# `16-18 Jun` counts from its first day.
_DAYS_OF_A_MONTH = re.compile(r"(?<![\d-])(\d\d?) ?[-–] ?\d\d?(?= [^\W\d]|$|,)")
_YEAR = re.compile(r"(?<![\d.,/-])20[1-3]\d(?![\d/-]|[.,]\d)")
_HALF_A_YEAR = 183
# A step forward of more than this is a row from December that was written down in January.
_LATE_DAYS = 300


def is_day(cell: str) -> bool:
    return bool(readings_of(cell) or _partial_readings_of(cell))


def readings_of(cell: str) -> dict[str, date]:
    """The date under each order that the cell allows. One with no order in it allows both."""
    if len(cell) > _MOST_CHARACTERS:
        return {}
    text = _TIME.sub("", folded(cell))
    if found := _YEAR_LAST.fullmatch(text):
        first, _, second, year = found.groups()
        return _in_either_order(year, first, second)
    if found := _YEAR_FIRST.fullmatch(text):
        day = _date(*filter(None, found.groups()))
    elif found := _SERIAL.fullmatch(text):
        day = _SERIAL_ZERO + timedelta(days=int(found[1]))
    else:
        day = _with_month_name(text)
    return dict.fromkeys((DAY_FIRST, MONTH_FIRST), day) if day else {}


def _partial_readings_of(cell: str) -> dict[str, date]:
    """Of a day with no year, or a month with no day."""
    if len(cell) > _MOST_CHARACTERS:
        return {}
    text, year = _TIME.sub("", folded(cell)), str(NO_YEAR)
    if found := _DAY_AND_MONTH.fullmatch(text):
        return _in_either_order(year, *found.groups())
    numbers, months = _numbers_and_months(text)
    day = None
    if found := _MONTH_AND_DAY.fullmatch(unicodedata.normalize("NFC", text)):
        day = _date(year, *found.groups())
    elif months and len(numbers) == 1 and len(text.split()) <= 4:
        [number] = numbers
        day = (
            _date(number, months[-1], "1") if len(number) == 4 else _date(year, months[-1], number)
        )
    return dict.fromkeys((DAY_FIRST, MONTH_FIRST), day) if day else {}


class DateReader:
    """Reads the dates of one file, where any row may settle the order of day and month."""

    def __init__(
        self,
        context: ReadContext,
        cells_by_row: Iterable[tuple[int, str]],
        *,
        year_is_optional: bool = False,
    ) -> None:
        self._context = context
        self._first_rows: dict[str, int] = {}
        for row, cell in cells_by_row:
            self._first_rows.setdefault(cell, row)
        self._readings = {
            cell: readings_of(cell) or (_partial_readings_of(cell) if year_is_optional else {})
            for cell in self._first_rows
        }

    def is_date(self, cell: str) -> bool:
        return bool(self._readings[cell])

    def day(self, row: int, cell: str) -> date:
        readings = self._readings[cell]
        if not readings:
            raise BadValue(row, Field.DATE, cell)
        if len(days := set(readings.values())) == 1:
            return days.pop()
        order = self._order_shown or self._context.answers.get(DATE_ORDER, "")
        if order in readings:
            return readings[order]
        # No country's convention puts the month first between dots.
        if "." in cell[:3]:
            return readings[DAY_FIRST]
        raise AmbiguousDate(DATE_ORDER, tuple(readings), row, cell, tuple(readings.values()))

    @cached_property
    def _order_shown(self) -> str | None:
        proofs: dict[str, tuple[int, str]] = {}
        for cell, readings in self._readings.items():
            if len(readings) == 1:
                proofs.setdefault(next(iter(readings)), (self._first_rows[cell], cell))
        if len(proofs) > 1:
            raise MixedDateOrders(*proofs[DAY_FIRST], *proofs[MONTH_FIRST])
        return next(iter(proofs), None)


def _numbers_and_months(text: str) -> tuple[list[str], list[int]]:
    """The last month counts, since a weekday comes first and can look like one: "mar, 2 ene"."""
    months = [_months()[word] for word in re.findall(r"[^\W\d]+", text) if word in _months()]
    return re.findall(r"\d+", _DAYS_OF_A_MONTH.sub(r"\1", text)), months


def _with_month_name(text: str) -> date | None:
    numbers, months = _numbers_and_months(text)
    if len(numbers) != 2:
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _date(year, months[-1], day) if months and len(year) in (2, 4) else None


def _in_either_order(year: str, first: str, second: str) -> dict[str, date]:
    days = {DAY_FIRST: _date(year, second, first), MONTH_FIRST: _date(year, first, second)}
    return {order: day for order, day in days.items() if day}


def _date(year: str, month: str | int, day: str) -> date | None:
    try:
        return date(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day))
    except (ValueError, OverflowError):
        return None


@cache
def _months() -> dict[str, int]:
    return {
        spelling: month
        for language in _MONTH_LANGUAGES
        for widths in Locale.parse(language).months.values()
        for width in ("wide", "abbreviated")
        for month, name in widths[width].items()
        for spelling in (folded(name).rstrip("."), folded(name)[:3])
        if spelling != "jui"  # both juin and juillet
    }


def today_of(context: ReadContext, row: int) -> date:
    with suppress(ValueError):
        return date.fromisoformat(context.answers.get(TODAY, ""))
    raise BadValue(row, Field.DATE, "")


def with_years(
    context: ReadContext, rows: Sequence[tuple[int, date]], notes: str
) -> tuple[list[date], int | None]:
    """The days of the numbered rows, and the year that was assumed if no row gives one.

    The year changes where the months wrap around. If the notes above the sheet give no year
    either, the rows are taken to lie in the last twelve months.
    """
    days = [day for _, day in rows]
    if all(day.year != NO_YEAR for day in days):
        return days, None
    offsets = _year_offsets([day.replace(year=NO_YEAR) for day in days])
    stated = [
        day.year - offset for day, offset in zip(days, offsets, strict=True) if day.year != NO_YEAR
    ]
    base, assumed = next(iter(stated), 0), None
    if not stated:
        # The middle row, since a few may be bookings ahead.
        offset, middle = sorted(zip(offsets, days, strict=True))[len(days) // 2]
        answer = context.answers.get(YEAR, "")
        if len(answer) == 4 and answer.isdecimal():
            assumed = int(answer)
        elif len(years := set(_YEAR.findall(notes))) == 1:
            assumed = int(years.pop()) + offset
        else:
            today = today_of(context, rows[0][0])
            assumed = today.year - (middle > today.replace(year=NO_YEAR))
        base = assumed - offset
    filled = []
    for (row, day), offset in zip(rows, offsets, strict=True):
        if day.year != NO_YEAR:
            base = day.year - offset
        try:
            filled.append(day.replace(year=base + offset))
        except ValueError:
            raise BadValue(row, Field.DATE, f"{base + offset}-{day:%m-%d}") from None
    return filled, assumed


def _year_offsets(days: Sequence[date]) -> list[int]:
    """How many years each row is after the first."""
    steps = [(later - earlier).days for earlier, later in pairwise(days)]
    near = [step for step in steps if 0 < abs(step) < _HALF_A_YEAR]
    direction = -1 if 2 * sum(step < 0 for step in near) > len(near) else 1
    offsets = [0]
    for step in (direction * step for step in steps):
        offsets.append(
            offsets[-1]
            + direction * ((step < -_HALF_A_YEAR) - (step > _LATE_DAYS and offsets[-1] != 0))
        )
    return offsets
