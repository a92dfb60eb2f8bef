"""Monthly sums as the columns and the scale of a chart."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import count

from babel.dates import format_date

from bot.delivery.outbound.screen import plain
from bot.language.catalogs import Words

_MOST_COLUMNS = 18


@dataclass(frozen=True, slots=True)
class Column:
    label: str
    year: str  # empty where the label is the year
    minor: int


def timeline(_: Words, by_month: Mapping[date, int]) -> tuple[str, list[Column]]:
    """A heading, and a column for each month, or each quarter or year when there are many."""
    if len(_spans(by_month, 1)) <= _MOST_COLUMNS:
        return plain(_("By month")), _columns(_, by_month, 1)
    if len(_spans(by_month, 3)) <= _MOST_COLUMNS:
        return plain(_("By quarter")), _columns(_, by_month, 3)
    return plain(_("By year")), _columns(_, by_month, 12)


def scale(lowest: int, highest: int) -> range:
    """A few round marks that take in zero and both ends."""
    lowest, highest = min(lowest, 0), max(highest, 0)
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if 4 * step >= highest - lowest)
    return range(lowest // step * step, highest + step, step)


def _columns(_: Words, by_month: Mapping[date, int], months: int) -> list[Column]:
    sums: Counter[int] = Counter()
    for month, minor in by_month.items():
        sums[_span(month, months)] += minor
    columns = []
    for span in _spans(by_month, months):
        year, month_index = divmod(span * months, 12)
        label = {
            1: format_date(date(year, month_index + 1, 1), "LLL", _.locale).rstrip("."),
            3: plain(_("Q{quarter}", quarter=month_index // 3 + 1)),
            12: str(year),
        }[months]
        columns.append(Column(label, str(year) if months < 12 else "", sums[span]))
    return columns


def _spans(by_month: Mapping[date, int], months: int) -> range:
    spans = [_span(month, months) for month in by_month]
    return range(min(spans, default=0), max(spans, default=-1) + 1)


def _span(day: date, months: int) -> int:
    """The index of the month, quarter or year that holds `day`, counted from year 0."""
    return (day.year * 12 + day.month - 1) // months
