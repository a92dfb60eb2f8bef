"""Telling the bills of a table from the notes and sums that people add to it."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from domain.formats.amounts import AmountReader, number_in
from domain.formats.context import Context
from domain.formats.dates import DateReader
from domain.formats.tables import Line, Table, heading
from domain.model.history import SkippedRow, SkipReason
from domain.model.money import Money
from domain.model.refusals.files import BadValue, Field, MissingColumn, SumDisagrees

_SUM_WORD = re.compile(r"\b((sub)?totals?|sum|suma|soma|summe|gesamt|итого|итог|всего)\b")


class BillLine(NamedTuple):
    line: Line
    day: date
    amount: Money


def require_columns(columns: Mapping[Field, int | None], *fields: Field) -> None:
    for field in fields:
        if columns.get(field) is None:
            raise MissingColumn(field)


def is_labelled_as_sum(line: Line) -> bool:
    return any(_SUM_WORD.search(heading(cell)) for cell in line.cells)


def is_note(line: Line, date_cell: str, amount_cells: list[str], dates: DateReader) -> bool:
    """A heading, a remark or a row of units. A date with anything beside it is none of those."""
    if any(map(number_in, amount_cells)):
        return False
    if dates.is_date(date_cell):
        return sum(map(bool, line.cells)) == 1
    return not date_cell[:1].isdigit()


def bill_lines(
    context: Context,
    lines: Table,
    columns: Mapping[Field, int | None],
    currency_label: Callable[[Line], str],
    *,
    by_app: bool,
) -> tuple[list[BillLine], list[SkippedRow]]:
    require_columns(columns, Field.DATE, Field.AMOUNT, Field.PAYER)
    date_at, amount_at, payer_at = columns[Field.DATE], columns[Field.AMOUNT], columns[Field.PAYER]
    dates = DateReader(context, ((line.number, line[date_at]) for line in lines))
    amounts = AmountReader(context, (line[amount_at] for line in lines), by_app=by_app)
    bills: list[BillLine] = []
    skipped = []
    sums = _Sums()
    for line in lines:
        row, is_dated = line.number, dates.is_date(line[date_at])
        if is_dated and line[payer_at]:
            amount = amounts.money(row, line[amount_at], currency_label(line))
            bills.append(BillLine(line, dates.day(row, line[date_at]), amount))
            sums.add(amount)
        elif is_note(line, line[date_at], [line[amount_at]], dates):
            skipped.append(SkippedRow(row, SkipReason.NOTE))
        elif sums.are_stated_by(line, line[amount_at], has_payer=bool(line[payer_at])):
            skipped.append(SkippedRow(row, SkipReason.SUM))
        elif is_dated:
            raise BadValue(row, Field.PAYER, "")
        else:
            raise BadValue(row, Field.DATE, line[date_at])
    return bills, skipped


class _Sums:
    """What a sum row could add up: all rows, those since the last sum, or one currency's."""

    def __init__(self) -> None:
        self._all = self._section = Decimal(0)
        self._by_code: dict[str, Decimal] = {}

    def add(self, amount: Money) -> None:
        major, code = amount.major, amount.currency.code
        self._all += major
        self._section += major
        self._by_code[code] = self._by_code.get(code, 0) + major

    def are_stated_by(self, line: Line, cell: str, *, has_payer: bool) -> bool:
        number = number_in(cell)
        if number is None:
            return False
        # With no label, only a figure alone on its row: a bill can happen to equal the sum.
        is_labelled = is_labelled_as_sum(line)
        if not is_labelled and (has_payer or sum(map(bool, line.cells)) > 1):
            return False
        known = (self._all, self._section, *self._by_code.values())
        if any(
            abs(stated - sum_) < 10 ** Decimal(-6)
            for stated in number.readings.values()
            for sum_ in known
        ):
            self._section = Decimal(0)
            return True
        if is_labelled:
            raise SumDisagrees(line.number, next(iter(number.readings.values())), self._all)
        return False
