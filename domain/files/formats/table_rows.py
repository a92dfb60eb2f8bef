"""Telling a table's rows of money from the notes and sums that people add to it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from domain.core.model import limits
from domain.core.model.money import Money
from domain.files.formats.amounts import NOISE, AmountReader, Number, number_in
from domain.files.formats.dates import DateReader
from domain.files.formats.sheets.headings import is_reference
from domain.files.formats.tables import Table, TableLine, heading, require_within
from domain.files.model.columns import ColumnRole, column_key
from domain.files.model.history import ReadContext, SkippedRow, SkipReason
from domain.files.model.refusals import (
    AmbiguousColumn,
    BadValue,
    Field,
    MissingColumn,
    SumDisagrees,
    TooManyRows,
)

_SUM_WORD = re.compile(r"\b((sub)?totals?|sum|suma|soma|summe|gesamt|итого|итог|всего)\b")


class DatedLine(NamedTuple):
    line: TableLine
    day: date
    amount: Money


def is_labelled_as_sum(line: TableLine) -> bool:
    return any(_SUM_WORD.search(heading(cell)) for cell in line.cells)


def is_only_a_sum_label(line: TableLine) -> bool:
    return any(_SUM_WORD.fullmatch(heading(cell).removeprefix("grand ")) for cell in line.cells)


def require_nothing_added(
    context: ReadContext, header: TableLine, lines: Table, known: Iterable[str]
) -> None:
    """Ask about a column of numbers that someone has added to an app's export."""
    for line in lines:
        require_within(header, line)
    headings = set(map(heading, known))
    for index, cell in enumerate(header.cells):
        key = column_key(index)
        if not cell or heading(cell) in headings or context.answers.get(key) == ColumnRole.IGNORE:
            continue
        figures = (line[index] for line in lines if number_in(line[index]))
        if not is_reference(cell) and (samples := tuple(islice(figures, 3))):
            raise AmbiguousColumn(key, (ColumnRole.IGNORE.value,), cell, samples)


def is_note(line: TableLine, date_cell: str, amount_cells: list[str], dates: DateReader) -> bool:
    """A heading, a remark or a row of units. A date with anything beside it is none of those."""
    if any(map(number_in, amount_cells)):
        return False
    if dates.is_date(date_cell):
        return sum(map(bool, line.cells)) == 1
    return not date_cell[:1].isdigit()


def dated_lines(
    context: ReadContext,
    lines: Table,
    columns: Mapping[Field, int | None],
    currency_label: Callable[[TableLine], str],
) -> tuple[list[DatedLine], list[SkippedRow]]:
    """The rows of an app's export, and the notes and sums that were skipped."""
    for field in (Field.SHARERS, Field.DATE, Field.AMOUNT, Field.PAYER):
        if columns[field] is None:
            raise MissingColumn(field)
    date_at, amount_at, payer_at = columns[Field.DATE], columns[Field.AMOUNT], columns[Field.PAYER]
    if sum(1 for line in lines if line[date_at] and line[payer_at]) > limits.IMPORT_ROWS:
        raise TooManyRows
    dates = DateReader(context, ((line.number, line[date_at]) for line in lines))
    amounts = AmountReader(context, (line[amount_at] for line in lines), by_app=True)
    bills: list[DatedLine] = []
    skipped = []
    sums = Sums()
    for line in lines:
        row, is_dated = line.number, dates.is_date(line[date_at])
        if is_dated and line[payer_at]:
            amount = amounts.money(row, line[amount_at], currency_label(line))
            bills.append(DatedLine(line, dates.day(row, line[date_at]), amount))
            sums.add(amount, line[payer_at])
        elif is_note(line, line[date_at], [line[amount_at]], dates):
            skipped.append(SkippedRow(row, SkipReason.NOTE))
        elif sums.take(line, line[amount_at]):
            skipped.append(SkippedRow(row, SkipReason.SUM))
        elif is_dated:
            raise BadValue(row, Field.PAYER, "")
        else:
            raise BadValue(row, Field.DATE, line[date_at])
    sums.require_proved()
    return bills, skipped


class Sums:
    """What a sum row may add up: all rows, those since the last sum, a currency's or a payer's."""

    def __init__(self) -> None:
        self._all = self._section = Decimal(0)
        self._parts: defaultdict[tuple[str, ...], Decimal] = defaultdict(Decimal)
        self._unproved: list[tuple[int, Number]] = []

    def add(self, amount: Money, payer: str, also: Mapping[str, Decimal] | None = None) -> None:
        """`also` holds what the row adds to other sums, such as that of the expenses alone."""
        for name, value in (also or {}).items():
            self._parts[name,] += value
        major = amount.major
        self._all += major
        self._section += major
        self._parts[Field.CURRENCY, amount.currency.code] += major
        self._parts[Field.PAYER, payer] += major

    def is_known(self, cell: str) -> bool:
        number = number_in(cell)
        return number is not None and self._is_known(number)

    def take(self, line: TableLine, cell: str, *, stands_alone: bool = False) -> bool:
        """Whether the line is a sum. With no label it must stand alone: a bill can equal one."""
        number, is_labelled = number_in(cell), is_labelled_as_sum(line)
        if number is None or not (is_labelled or stands_alone or sum(map(bool, line.cells)) == 1):
            return False
        if self._is_known(number):
            self._section = Decimal(0)
            return True
        if is_labelled:
            self._unproved.append((line.number, number))
        return is_labelled

    def require_proved(self) -> None:
        """A sum may also stand above its rows."""
        for row, number in self._unproved:
            if not self._is_known(number):
                raise SumDisagrees(row, next(iter(number.readings.values())), self._all)

    def _is_known(self, number: Number) -> bool:
        sums = (self._all, self._section, *islice(self._parts.values(), limits.MEMBERS))
        return any(abs(stated - s) <= NOISE for stated in number.readings.values() for s in sums)
