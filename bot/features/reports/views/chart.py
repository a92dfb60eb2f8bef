"""A group's spending as one picture."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count, pairwise
from typing import TypeVar

from babel.dates import format_date
from markupsafe import Markup

from bot.delivery.outbound.screen import lines, plain, shortened
from bot.features.expenses.views.summaries import category_name
from bot.language.catalogs import Words, words_in
from domain.core.model.members import Member, Roster
from domain.core.model.money import Money
from domain.reports.model import Spending

Item = TypeVar("Item")

_LEFT, _RIGHT = 18, 342
_INNER = _RIGHT - _LEFT
_LABEL_WIDTH = 104
_FIGURE_WIDTH = 110
_MOST_CATEGORIES = 7
_MOST_PEOPLE = 8
_MOST_COLUMNS = 18
_MOST_OTHER_CURRENCIES = 3
# Blue and orange stay apart for colour-blind readers.
_BLUE, _ORANGE, _DARK_ORANGE, _TEAL = "#2b6cb0", "#ed9b40", "#a85a00", "#3b9c94"
_INK, _GREY, _PALE, _RULE = "#1a202c", "#5a6577", "#b4bdc9", "#e2e8f0"


@dataclass(frozen=True, slots=True)
class Chart:
    png: bytes
    # For the caption: the names that the picture's font cannot write, and what stands for each.
    key: Markup | None


@dataclass(frozen=True, slots=True)
class Column:
    label: str
    year: str  # empty where the label is the year
    minor: int


def draw_chart(language: str, title: str, spendings: Sequence[Spending], roster: Roster) -> Chart:
    """The first currency is drawn, and the others' totals are named.

    Run it in a subprocess: matplotlib is slow to load, and never gives its memory back.
    """
    main, *others = spendings
    drawing = _Drawing(words_in(language), main)
    drawing.header(plain(title), others)
    drawing.categories()
    drawing.months()
    drawing.people(roster)
    return drawing.finished()


class _Drawing:
    def __init__(self, _: Words, spending: Spending) -> None:
        # Imported here, so that only the process that draws loads matplotlib.
        from bot.features.reports.views.canvas import Canvas

        self._words = _
        self._spending = spending
        self._canvas = Canvas()
        self._y = 0.0
        self._key: list[Markup] = []

    def finished(self) -> Chart:
        return Chart(self._canvas.png(self._y + 18), lines(*self._key) or None)

    def header(self, title: str, others: Sequence[Spending]) -> None:
        _, spending = self._words, self._spending
        title = self._canvas.legible(title) or plain(_("Spending"))
        self._line(30, self._canvas.shortened(title, 14, _INNER), 14, _GREY)
        self._line(33, _.money(spending.total), 28, _INK, bold=True)
        count = _.ngettext("{count} expense", "{count} expenses", spending.count)
        self._line(20, plain(count), 12, _GREY)
        named, rest = _top_and_rest(others, _MOST_OTHER_CURRENCIES)
        amounts = [_.money(other.total) for other in named]
        if rest:
            amounts.append(
                _.ngettext("{count} more currency", "{count} more currencies", len(rest))
            )
        if amounts:
            also = _("Not in this picture: {amounts}", amounts=_.listed(amounts))
            self._line(17, plain(also), 12, _GREY)

    def categories(self) -> None:
        _, sums = self._words, self._spending.by_category
        if not any(sums):
            return
        ranked = sorted(sums, key=lambda name: (-abs(sums[name]), name or ""))
        named, rest = _top_and_rest(ranked, _MOST_CATEGORIES)
        rows = [
            (self._label(category_name(_, name)), sums[name], _TEAL)
            if name
            else (plain(_("No category")), sums[name], _PALE)
            for name in named
        ]
        if rest:
            label = plain(_.ngettext("{count} more", "{count} more", len(rest)))
            rows.append((label, sum(sums[name] for name in rest), _PALE))

        self._heading(plain(_("By category")))
        bars = self._bars([minor for _label, minor, _colour in rows])
        for label, minor, colour in rows:
            self._y += 21
            self._canvas.text(_LEFT, self._y, label, 12, _INK, width=_LABEL_WIDTH)
            self._canvas.box(*bars.place(minor, self._y - 11), 13, colour)
            self._figure(self._y, minor, 12, _INK)

    def months(self) -> None:
        heading, columns = timeline(self._words, self._spending.by_month)
        if len(columns) < 2 or not any(column.minor for column in columns):
            return
        self._heading(heading)
        canvas, height = self._canvas, 84
        self._y += 16 + height
        marks = scale(min(c.minor for c in columns), max(c.minor for c in columns))
        per_minor = height / (marks[-1] - marks[0])
        zero = self._y + marks[0] * per_minor
        currency = self._spending.total.currency
        figures = [self._words.number(Money(mark, currency).major) for mark in marks]
        left = _LEFT + max(canvas.width_of(figure, 10) for figure in figures) + 6
        for mark, figure in zip(marks, figures, strict=True):
            y = zero - mark * per_minor
            canvas.box(left, y - 0.33, _RIGHT - left, 0.67, _RULE if mark else _PALE)
            canvas.text(left - 6, y + 3.5, figure, 10, _GREY, align="right")

        slot = (_RIGHT - left) / len(columns)
        width = min(max(slot * 0.7, 1), 44)
        for at, column in enumerate(columns):
            if column.minor:
                x = left + (at + 0.5) * slot - width / 2
                canvas.box(x, zero, width, -_visible(column.minor * per_minor), _TEAL)
        self._column_labels(columns, left, slot)

    def people(self, roster: Roster) -> None:
        _, paid, used = self._words, self._spending.paid_by_member, self._spending.used_by_member
        sums = {who: (paid.get(who, 0), used.get(who, 0)) for who in sorted({*paid, *used})}
        if not sums:
            return
        ranked = sorted(sums, key=lambda who: -max(map(abs, sums[who])))
        named, rest = _top_and_rest(ranked, _MOST_PEOPLE)
        rows = [(self._name(roster[who]), sums[who], True) for who in named]
        if rest:
            # Their sum would dwarf every one person's bar, so they get figures alone.
            label = plain(_.ngettext("{count} other", "{count} others", len(rest)))
            totals = sum(sums[who][0] for who in rest), sum(sums[who][1] for who in rest)
            rows.append((label, totals, False))

        self._heading(plain(_("By person")))
        self._legend([(plain(_("Used")), _ORANGE), (plain(_("Paid")), _BLUE)])
        bars = self._bars(
            [minor for who in named for minor in sums[who]],
            beside=[minor for _label, pair, _drawn in rows for minor in pair],
        )
        for label, (paid_minor, used_minor), has_bars in rows:
            self._y += 30
            self._canvas.text(_LEFT, self._y - 5, label, 12, _INK, width=_LABEL_WIDTH)
            if has_bars:
                self._canvas.box(*bars.place(paid_minor, self._y - 20), 10, _BLUE)
                self._canvas.box(*bars.place(used_minor, self._y - 8.5), 10, _ORANGE)
            self._figure(self._y - 11, paid_minor, 11, _BLUE)
            self._figure(self._y + 1, used_minor, 11, _DARK_ORANGE)

    def _column_labels(self, columns: Sequence[Column], left: float, slot: float) -> None:
        """As many as fit, with the year under the first of each."""
        widest = max(self._canvas.width_of(column.label, 10) for column in columns[-12:])
        every = math.ceil((widest + 3) / slot)
        starts: dict[str, float] = {}
        for at in range(0, len(columns), every):
            column, x = columns[at], left + (at + 0.5) * slot
            self._canvas.text(x, self._y + 14, column.label, 10, _GREY, align="center")
            if column.year:
                starts.setdefault(column.year, x)
        for (year, x), (_next, next_x) in pairwise([*starts.items(), ("", math.inf)]):
            if next_x - x > self._canvas.width_of(year, 10) + 3:
                self._canvas.text(x, self._y + 26, year, 10, _INK, align="center")
        self._y += 26 if starts else 14

    def _heading(self, text: str) -> None:
        self._canvas.box(_LEFT, self._y + 15, _INNER, 0.67, _RULE)
        self._line(37, text, 14, _INK, bold=True)
        self._y += 2

    def _legend(self, right_to_left: Sequence[tuple[str, str]]) -> None:
        x: float = _RIGHT
        for text, colour in right_to_left:
            self._canvas.text(x, self._y - 2, text, 11, _GREY, align="right")
            x -= self._canvas.width_of(text, 11) + 13
            self._canvas.box(x, self._y - 10.5, 9, 9, colour)
            x -= 10

    def _line(self, down: float, text: str, size: float, colour: str, bold: bool = False) -> None:
        self._y += down
        self._canvas.text(_LEFT, self._y, text, size, colour, bold=bold, width=_INNER)

    def _name(self, member: Member) -> str:
        if member.username and not self._canvas.legible(member.name):
            return self._label(f"@{member.username}")
        return self._label(member.name)

    def _label(self, name: str) -> str:
        if not (label := self._canvas.legible(name)):
            label = f"[{len(self._key) + 1}]"
            self._key.append(Markup("{} {}").format(label, shortened(name, 24)))
        return self._canvas.shortened(label, 12, _LABEL_WIDTH)

    def _bars(self, drawn: Sequence[int], beside: Sequence[int] = ()) -> "_Bars":
        """The room between the labels and the widest figure."""
        figures = (self._minor(minor) for minor in (*drawn, *beside))
        widest = min(max(self._canvas.width_of(figure, 12) for figure in figures), _FIGURE_WIDTH)
        left, right = _LEFT + _LABEL_WIDTH + 6, _RIGHT - widest - 6
        lowest, highest = min(0, *drawn), max(0, *drawn)
        per_minor = (right - left) / (highest - lowest or 1)
        return _Bars(left - lowest * per_minor, per_minor)

    def _figure(self, baseline: float, minor: int, size: float, colour: str) -> None:
        figure = self._minor(minor)
        self._canvas.text(
            _RIGHT, baseline, figure, size, colour, align="right", width=_FIGURE_WIDTH
        )

    def _minor(self, minor: int) -> str:
        return self._words.money(Money(minor, self._spending.total.currency))


@dataclass(frozen=True, slots=True)
class _Bars:
    zero: float
    per_minor: float

    def place(self, minor: int, top: float) -> tuple[float, float, float]:
        return self.zero, top, _visible(minor * self.per_minor)


def _visible(length: float) -> float:
    """At least one point, so that a small sum does not look like zero."""
    return math.copysign(max(abs(length), 1), length) if length else 0


def _top_and_rest(items: Sequence[Item], most_rows: int) -> tuple[Sequence[Item], Sequence[Item]]:
    """The items that get a row each, and the rest, which share the last row."""
    cut = most_rows if len(items) <= most_rows else most_rows - 1
    return items[:cut], items[cut:]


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
