"""The day of each row, where a sheet leaves out the year, repeats no date, or has none."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise

from domain.files.formats.context import Context
from domain.files.formats.dates import NO_YEAR
from domain.files.model.history import TODAY, YEAR
from domain.files.model.refusals import BadValue, Field

_YEAR = re.compile(r"(?<![\d.,/-])20[1-3]\d(?![\d/-]|[.,]\d)")
_HALF_A_YEAR = 183
# A step forward of more than this is a row from December that was written down in January.
_LATE_DAYS = 300


def today_of(context: Context, row: int) -> date:
    with suppress(ValueError):
        return date.fromisoformat(context.answers.get(TODAY, ""))
    raise BadValue(row, Field.DATE, "")


def with_years(
    context: Context, rows: Sequence[tuple[int, date]], notes: str
) -> tuple[list[date], int | None]:
    """The days of the numbered rows, and the year that was assumed if no row gives one.

    The year turns where the months do. With none in the notes above the sheet either, it is
    taken to lie in the last twelve months.
    """
    days = [day for _, day in rows]
    if all(day.year != NO_YEAR for day in days):
        return days, None
    turns = _turns([day.replace(year=NO_YEAR) for day in days])
    stated = [day.year - turn for day, turn in zip(days, turns, strict=True) if day.year != NO_YEAR]
    base, assumed = next(iter(stated), 0), None
    if not stated:
        # The middle row, since a few may be bookings ahead.
        turn, middle = sorted(zip(turns, days, strict=True))[len(days) // 2]
        answer = context.answers.get(YEAR, "")
        if len(answer) == 4 and answer.isdecimal():
            assumed = int(answer)
        elif len(years := set(_YEAR.findall(notes))) == 1:
            assumed = int(years.pop()) + turn
        else:
            today = today_of(context, rows[0][0])
            assumed = today.year - (middle > today.replace(year=NO_YEAR))
        base = assumed - turn
    filled = []
    for (row, day), turn in zip(rows, turns, strict=True):
        if day.year != NO_YEAR:
            base = day.year - turn
        try:
            filled.append(day.replace(year=base + turn))
        except ValueError:
            raise BadValue(row, Field.DATE, f"{base + turn}-{day:%m-%d}") from None
    return filled, assumed


def _turns(days: Sequence[date]) -> list[int]:
    """How many years each row is after the first."""
    steps = [(later - earlier).days for earlier, later in pairwise(days)]
    near = [step for step in steps if 0 < abs(step) < _HALF_A_YEAR]
    direction = -1 if 2 * sum(step < 0 for step in near) > len(near) else 1
    turns = [0]
    for step in (direction * step for step in steps):
        turns.append(
            turns[-1]
            + direction * ((step < -_HALF_A_YEAR) - (step > _LATE_DAYS and turns[-1] != 0))
        )
    return turns
