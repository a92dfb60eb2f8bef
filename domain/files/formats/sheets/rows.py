"""Telling a sheet's expenses from its notes and sums, and reading the amount and day of each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from domain.core.model import limits
from domain.core.model.money import Money
from domain.files.formats.amounts import AmountReader, codes_for, number_in, project_currency
from domain.files.formats.dates import DateReader
from domain.files.formats.sheets import words
from domain.files.formats.sheets.cells import figure_in, figures_in
from domain.files.formats.sheets.headings import name_and_remark, person_in
from domain.files.formats.sheets.kinds import KindReader, RowKind
from domain.files.formats.sheets.layouts import Layout, is_other_header
from domain.files.formats.table_rows import Sums, is_labelled_as_sum, is_note, is_only_a_sum_label
from domain.files.formats.tables import NumericCell, TableLine, require_within
from domain.files.model.columns import PERSONAL_ROLES, ColumnIndexes, ColumnRole, SheetColumn
from domain.files.model.history import NO_CURRENCY, ReadContext, SkippedRow, SkipReason
from domain.files.model.refusals import (
    BadValue,
    Field,
    NumberTooLarge,
    RowsApart,
    SecondHeader,
    TooManyRows,
    TwoCurrencies,
)

KEEP, IGNORE = "keep", "ignore"
_CODE_OR_SIGN = re.compile(r"\b[A-Z]{3}\b|[^\w\s$]?\$|[€£¥₽₴₹₩₺₪฿]")


@dataclass(frozen=True, slots=True)
class SheetRow:
    line: TableLine
    # As written: perhaps with no year, and None if the sheet has no dates.
    day: date | None
    amount: Money
    kind: RowKind


class RowReader:
    def __init__(
        self, context: ReadContext, layout: Layout, columns: Sequence[SheetColumn]
    ) -> None:
        self._context, self._layout = context, layout
        self._at, body = ColumnIndexes(columns), layout.body
        self.amounts = RowAmounts(context, layout, columns)
        self.kinds = KindReader(context, columns, body, by_app=layout.by_app)
        self.skipped: list[SkippedRow] = []
        dated = ((line.number, self.cell(line, ColumnRole.DATE)) for line in body)
        self._dates = DateReader(context, dated, year_is_optional=True)
        self._sums = Sums()
        self._rows: list[SheetRow] = []

    def cell(self, line: TableLine, role: ColumnRole) -> str:
        return line[self._at.first(role)]

    def rows(self) -> list[SheetRow]:
        body = self._layout.body
        if sum(map(self._has_payer, body)) > limits.IMPORT_ROWS:
            raise TooManyRows
        last_dated = max((line.number for line in body if self._is_dated(line)), default=0)
        day, other_header, gaps, after_sum = None, None, 0, False
        # The last row, or the last date that stands on a line of its own.
        previous = None
        for place, line in enumerate(body):
            require_within(self._layout.header, line)
            is_dated = self._is_dated(line)
            if not (is_dated and self._has_payer(line)) and (reason := self._reason_to_skip(line)):
                self.skipped.append(SkippedRow(line.number, reason))
                after_sum |= reason is SkipReason.SUM and bool(self._rows)
                if is_other_header(self._layout.header, line):
                    other_header = line
                elif is_dated and reason is SkipReason.NOTE:
                    day, previous, after_sum = line, line, False
                continue
            is_after_gap = previous is not None and line.number > previous.number + 1
            is_apart = after_sum or (is_after_gap and not gaps and self._may_be_summary(line))
            is_apart |= bool(self._rows) and self._reads_like_a_summary(line)
            if is_apart and line.number > last_dated and not self._keeps_rows_from(line):
                self.skipped += [SkippedRow(rest.number, SkipReason.SUM) for rest in body[place:]]
                break
            if other_header:
                raise SecondHeader(other_header.number)
            gaps, after_sum, day = gaps + is_after_gap, False, line if is_dated else day
            self._add(line, day)
            previous = line
        self._sums.require_proved()
        return self._rows

    def _is_dated(self, line: TableLine) -> bool:
        return self._dates.is_date(self.cell(line, ColumnRole.DATE))

    def _has_payer(self, line: TableLine) -> bool:
        return any(
            line[at] for at in self._at.of(ColumnRole.PAYER, ColumnRole.PAID, ColumnRole.NET)
        )

    def _reason_to_skip(self, line: TableLine) -> SkipReason | None:
        amount, has_payer = self.cell(line, ColumnRole.AMOUNT), self._has_payer(line)
        figures = [line[at] for at in self.amounts.indexes]
        is_mistyped = has_payer and any(
            map(str.isdigit, amount + self.cell(line, ColumnRole.PAYER))
        )
        if (
            is_note(line, self.cell(line, ColumnRole.DATE), figures, self._dates)
            and not is_mistyped
        ):
            return SkipReason.NOTE
        is_labelled = is_only_a_sum_label(line)
        if not amount:
            if is_labelled or (is_labelled_as_sum(line) and self._at[ColumnRole.DATE]):
                return SkipReason.SUM
            # Such as each person's balance, under their column.
            if (
                self._at[ColumnRole.AMOUNT]
                and self._rows
                and not (has_payer or self._is_dated(line))
            ):
                is_titled_bill = self.cell(line, ColumnRole.TITLE) and not self._has_summary_title(
                    line
                )
                return None if is_titled_bill else SkipReason.SUM
            if not any(line[at] for at in self._at[ColumnRole.PAID]):
                return None
            amount = NumericCell(self.amounts.written(line).major)
        # With no dates to tell them apart, `Total petrol` may be a bill.
        if has_payer and not self._at[ColumnRole.DATE] and not is_labelled:
            is_sum = is_labelled_as_sum(line) and self._sums.is_known(amount)
            return SkipReason.SUM if is_sum else None
        only_figures = not any(cell and not number_in(cell) for cell in line.cells)
        if self._sums.take(line, amount, stands_alone=only_figures and len(self._rows) > 1):
            return SkipReason.SUM
        return None

    def _has_summary_title(self, line: TableLine) -> bool:
        return bool(words.SUMMARY.search(self.cell(line, ColumnRole.TITLE) or line[0]))

    def _reads_like_a_summary(self, line: TableLine) -> bool:
        """`Ben owes`, or a payer's total with no title in a sheet that has titles."""
        if self.cell(line, ColumnRole.TITLE):
            return (
                self._has_summary_title(line)
                and len(self.cell(line, ColumnRole.TITLE).split()) <= 3
            )
        is_a_total = self._sums.is_known(self.cell(line, ColumnRole.AMOUNT))
        return is_a_total and bool(self.cell(self._rows[0].line, ColumnRole.TITLE))

    def _may_be_summary(self, line: TableLine) -> bool:
        """In a sheet with dates, any undated row may be. In one with none, a payer's total may."""
        is_a_total = len(self._rows) > 2 and self._sums.is_known(self.cell(line, ColumnRole.AMOUNT))
        return bool(self._at[ColumnRole.DATE]) or is_a_total or not self._has_payer(line)

    def _keeps_rows_from(self, line: TableLine) -> bool:
        key = f"rows_from_{line.number}"
        options = (IGNORE, KEEP) if self._has_payer(line) else (IGNORE,)
        text = ", ".join(filter(None, line.cells))
        return self._context.answer(RowsApart(key, options, line.number, text)) == KEEP

    def _add(self, line: TableLine, dated: TableLine | None) -> None:
        """`dated` is the nearest line with a date, at or above this one."""
        cell = self.cell(line, ColumnRole.DATE)
        if self._at[ColumnRole.DATE] and not (dated is line or (dated and not cell)):
            raise BadValue(line.number, Field.DATE, cell)
        if not self._has_payer(line):
            raise BadValue(line.number, Field.PAYER, "")
        day = self._dates.day(dated.number, self.cell(dated, ColumnRole.DATE)) if dated else None
        written = self.amounts.written(line)
        amount = self.amounts.with_extras(line, written)
        kind = self.kinds.of(line, is_negative=amount.minor < 0)
        spending = {RowKind.EXPENSE: written.major, RowKind.REFUND: -abs(written.major)}
        spent = spending.get(kind, Decimal(0))
        # A total may leave out the payments, take off the refunds, or be of one kind.
        also = {"spent": spent, kind: written.major, "moved": spent or written.major}
        self._sums.add(written, self.cell(line, ColumnRole.PAYER), also)
        self._rows.append(SheetRow(line, day, amount, kind))


class RowAmounts:
    def __init__(
        self, context: ReadContext, layout: Layout, columns: Sequence[SheetColumn]
    ) -> None:
        self._context, self._at = context, ColumnIndexes(columns)
        roles = (ColumnRole.AMOUNT, ColumnRole.PLUS, ColumnRole.MINUS, *PERSONAL_ROLES)
        figured = [column for column in columns if column.role in roles]
        self.indexes = [column.index for column in figured]
        cells = (line[at] for line in layout.body for at in self.indexes)
        self.reader = AmountReader(context, cells, by_app=layout.by_app)
        self._units = {column.index: self._unit_in_heading(column) for column in figured}
        self._sheet_unit = self._unit_in_notes(layout)

    def written(self, line: TableLine) -> Money:
        """Where the amount is left out, it is the sum of what the people's columns hold."""
        amount_at = self._filled(line, ColumnRole.AMOUNT)
        if amount_at and self._value(line, amount_at[0]) != 0:
            cell = line[amount_at[0]]
            figures = figures_in(self._context, cell) or [cell]
            return self._total(line, [(amount_at[0], figure) for figure in figures])
        for role in (ColumnRole.PAID, ColumnRole.SHARE, ColumnRole.NET):
            values = {at: self._value(line, at) or 0 for at in self._filled(line, role)}
            adding = [at for at, v in values.items() if v > 0 or (v and role is not ColumnRole.NET)]
            if adding and amount_at:
                raise BadValue(line.number, Field.AMOUNT, "")
            if adding:
                return self._total(line, [(at, line[at]) for at in adding])
        # Zero, in the currency of whichever column the row uses.
        amounts = (at for at in self.indexes if at not in self._at[ColumnRole.WEIGHT])
        zeros = [at for at in amounts if self._value(line, at) == 0]
        if not (used := self._filled(line, ColumnRole.PLUS, ColumnRole.MINUS) or zeros):
            raise BadValue(line.number, Field.AMOUNT, "")
        return Money(0, self._money(line, used[0], line[used[0]]).currency)

    def with_extras(self, line: TableLine, amount: Money) -> Money:
        row, currency, minor = line.number, amount.currency, amount.minor
        for at in self._filled(line, ColumnRole.TIMES):
            minor = round(minor * self.reader.value(row, line[at], currency))
        for at in self._filled(line, ColumnRole.PLUS, ColumnRole.MINUS):
            unit = self._units[at]
            if unit and currency.code not in codes_for(self._context, unit):
                raise TwoCurrencies(row, line[at], currency.code)
            extra = self.reader.money(row, line[at], currency.code).minor
            minor += extra if at in self._at[ColumnRole.PLUS] else -abs(extra)
        return _within_limit(row, minor, amount)

    def _filled(self, line: TableLine, *roles: ColumnRole) -> list[int]:
        return [at for at in self._at.of(*roles) if line[at] not in ("", "-")]

    def _value(self, line: TableLine, at: int) -> Decimal | None:
        """Use only its sign, since the decimal mark is not settled yet."""
        number = figure_in(self._context, line[at])
        return max(number.readings.values()) if number else None

    def _total(self, line: TableLine, cells: Sequence[tuple[int, str]]) -> Money:
        amounts = [self._money(line, at, cell) for at, cell in cells]
        for (_, cell), amount in zip(cells, amounts, strict=True):
            if amount.currency != amounts[0].currency:
                raise TwoCurrencies(line.number, cell, amounts[0].currency.code)
        return _within_limit(line.number, sum(amount.minor for amount in amounts), amounts[0])

    def _money(self, line: TableLine, at: int, cell: str) -> Money:
        label = "".join(line[index] for index in self._at[ColumnRole.CURRENCY]) or self._units[at]
        if not label and not ((number := number_in(cell)) and number.unit):
            label = self._sheet_unit
        return self.reader.money(line.number, cell, label)

    def _unit_in_heading(self, column: SheetColumn) -> str:
        if self._at[ColumnRole.CURRENCY]:
            return ""
        heading, remark = column.heading, name_and_remark(column.heading)[1]
        if column.role is ColumnRole.AMOUNT and len(remark.split()) == 1:
            return project_currency(self._context, remark).code
        # `BOB paid` is Bob's, and `ALL COSTS` is not in lek.
        if column.role in PERSONAL_ROLES:
            heading = heading.replace(person_in(heading)[0], "", 1)
        last = [*_CODE_OR_SIGN.finditer(heading.rstrip(")] "))][-1:]
        units = (found[0] for found in last if found.end() == len(found.string))
        return next((unit for unit in units if codes_for(self._context, unit)), "")

    def _unit_in_notes(self, layout: Layout) -> str:
        """From a row of units under the header, or `All amounts in CZK` above it."""
        under = [layout.body[0][at] for at in self._at[ColumnRole.AMOUNT]]
        labels = [
            *(cell.strip("()[]") for cell in under),
            *words.IN_A_CURRENCY.findall(layout.notes),
        ]
        named = {label: codes_for(self._context, label) for label in labels if label}
        # With no group, a `$` is no clearer than no currency at all.
        has_group = self._context.default_currency != NO_CURRENCY
        fitting = (
            label for label, codes in named.items() if len(codes) == 1 or (codes and has_group)
        )
        return next(fitting, "")


def _within_limit(row: int, minor: int, like: Money) -> Money:
    if abs(minor) > limits.AMOUNT_MINOR:
        raise NumberTooLarge(row, str(Decimal(minor).scaleb(-like.currency.decimals)))
    return Money(minor, like.currency)
