"""Telling a sheet's expenses from its notes and sums, and reading the amount and day of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from domain.formats.amounts import AmountReader, Number, number_in
from domain.formats.bill_lines import Sums, is_labelled_as_sum, is_note, is_only_a_sum_label
from domain.formats.context import Context
from domain.formats.currency_labels import project_currency
from domain.formats.dates import DateReader
from domain.formats.sheets import words
from domain.formats.sheets.cells import figure_in, figures_in
from domain.formats.sheets.header import is_other_header
from domain.formats.sheets.headings import name_and_remark
from domain.formats.sheets.kinds import Kind, KindReader
from domain.formats.sheets.layouts import Layout
from domain.formats.tables import Figure, Line, require_within
from domain.model import limits
from domain.model.columns import PERSONAL_ROLES, Column, Role
from domain.model.history import SkippedRow, SkipReason
from domain.model.money import Money
from domain.model.refusals.files import (
    BadValue,
    Field,
    NumberTooLarge,
    RowsApart,
    SecondHeader,
    TooManyRows,
    TwoCurrencies,
)

KEEP, IGNORE = "keep", "ignore"


@dataclass(frozen=True, slots=True)
class SheetRow:
    line: Line
    # As written: perhaps with no year, and None if the sheet has no dates.
    day: date | None
    amount: Money
    kind: Kind


class RowReader:
    def __init__(self, context: Context, layout: Layout, columns: Sequence[Column]) -> None:
        self._context, self._layout = context, layout
        self._at = {role: [c.index for c in columns if c.role is role] for role in Role}
        self._figures_at = self._indexes(Role.AMOUNT, Role.PLUS, Role.MINUS, *PERSONAL_ROLES)
        body = layout.body
        cells = (line[at] for line in body for at in self._figures_at)
        self.amounts = AmountReader(context, cells, by_app=layout.by_app)
        self.kinds = KindReader(context, columns, body)
        self.skipped: list[SkippedRow] = []
        dated = ((line.number, self.cell(line, Role.DATE)) for line in body)
        self._dates = DateReader(context, dated, year_is_optional=True)
        self._unit = self._currency_in_header()
        self._sums = Sums()
        self._rows: list[SheetRow] = []

    def cell(self, line: Line, role: Role) -> str:
        return line[self._at[role][0]] if self._at[role] else ""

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

    def _indexes(self, *roles: Role) -> list[int]:
        return [index for role in roles for index in self._at[role]]

    def _is_dated(self, line: Line) -> bool:
        return self._dates.is_date(self.cell(line, Role.DATE))

    def _has_payer(self, line: Line) -> bool:
        return any(line[at] for at in self._indexes(Role.PAYER, Role.PAID, Role.NET))

    def _reason_to_skip(self, line: Line) -> SkipReason | None:
        amount, has_payer = self.cell(line, Role.AMOUNT), self._has_payer(line)
        figures = [line[at] for at in self._figures_at]
        is_mistyped = has_payer and any(map(str.isdigit, amount + self.cell(line, Role.PAYER)))
        if is_note(line, self.cell(line, Role.DATE), figures, self._dates) and not is_mistyped:
            return SkipReason.NOTE
        is_labelled = is_only_a_sum_label(line)
        if not amount:
            if is_labelled or (is_labelled_as_sum(line) and self._at[Role.DATE]):
                return SkipReason.SUM
            # Such as each person's balance, under their column.
            if self._at[Role.AMOUNT] and self._rows and not (has_payer or self._is_dated(line)):
                is_titled_bill = self.cell(line, Role.TITLE) and not self._has_summary_title(line)
                return None if is_titled_bill else SkipReason.SUM
            if not any(line[at] for at in self._at[Role.PAID]):
                return None
            amount = Figure(self._written_amount(line).major)
        # With no dates to tell them apart, `Total petrol` may be a bill.
        if has_payer and not self._at[Role.DATE] and not is_labelled:
            is_sum = is_labelled_as_sum(line) and self._sums.is_known(amount)
            return SkipReason.SUM if is_sum else None
        only_figures = not any(cell and not number_in(cell) for cell in line.cells)
        if self._sums.take(line, amount, stands_alone=only_figures and len(self._rows) > 1):
            return SkipReason.SUM
        return None

    def _has_summary_title(self, line: Line) -> bool:
        return bool(words.SUMMARY.search(self.cell(line, Role.TITLE) or line[0]))

    def _reads_like_a_summary(self, line: Line) -> bool:
        """`Ben owes`, or a payer's total with no title in a sheet that has titles."""
        if self.cell(line, Role.TITLE):
            return self._has_summary_title(line) and len(self.cell(line, Role.TITLE).split()) <= 3
        is_a_total = self._sums.is_known(self.cell(line, Role.AMOUNT))
        return is_a_total and bool(self.cell(self._rows[0].line, Role.TITLE))

    def _may_be_summary(self, line: Line) -> bool:
        """In a sheet with dates, any undated row may be. In one with none, a payer's total may."""
        is_a_total = len(self._rows) > 2 and self._sums.is_known(self.cell(line, Role.AMOUNT))
        return bool(self._at[Role.DATE]) or is_a_total or not self._has_payer(line)

    def _keeps_rows_from(self, line: Line) -> bool:
        key = f"rows_from_{line.number}"
        options = (IGNORE, KEEP) if self._has_payer(line) else (IGNORE,)
        if (answer := self._context.answers.get(key)) not in options:
            raise RowsApart(key, options, line.number, ", ".join(filter(None, line.cells)))
        return answer == KEEP

    def _add(self, line: Line, dated: Line | None) -> None:
        """`dated` is the nearest line with a date, at or above this one."""
        cell = self.cell(line, Role.DATE)
        is_repeated = not cell or words.word_of(cell) in words.SAME
        if self._at[Role.DATE] and not (dated is line or (dated and is_repeated)):
            raise BadValue(line.number, Field.DATE, cell)
        if not self._has_payer(line):
            raise BadValue(line.number, Field.PAYER, "")
        day = self._dates.day(dated.number, self.cell(dated, Role.DATE)) if dated else None
        written = self._written_amount(line)
        amount = self._with_extras(line, written)
        kind = self.kinds.of(line, is_negative=amount.minor < 0)
        spent = {Kind.EXPENSE: written.major, Kind.REFUND: -abs(written.major)}.get(
            kind, Decimal(0)
        )
        also = {"spent": spent, kind: written.major, "moved": spent or written.major}
        self._sums.add(written, self.cell(line, Role.PAYER), also)
        self._rows.append(SheetRow(line, day, amount, kind))

    def _written_amount(self, line: Line) -> Money:
        """Where the amount is left out, it is the sum of what the people's columns hold."""
        cell = self.cell(line, Role.AMOUNT)
        if cell and not _is_zero(number_in(cell)):
            is_list = ";" in cell or "+" in cell[1:] or "/" in cell or ", " in cell
            return self._total(line, (is_list and figures_in(self._context, cell)) or [cell])
        zeros = [cell] if cell else []
        for role in (Role.PAID, Role.SHARE, Role.NET):
            numbers = [(line[at], figure_in(self._context, line[at])) for at in self._at[role]]
            zeros += [each for each, number in numbers if _is_zero(number)]
            cells = [
                each
                for each, number in numbers
                if number
                and (
                    (value := max(number.readings.values())) > 0 or (value and role is not Role.NET)
                )
            ]
            if cells and cell:
                raise BadValue(line.number, Field.AMOUNT, "")
            if cells:
                return self._total(line, cells)
        has_extras = any(line[at] for at in self._indexes(Role.PLUS, Role.MINUS))
        return self._total(line, zeros[:1] or ["0" if has_extras else ""])

    def _with_extras(self, line: Line, amount: Money) -> Money:
        row, code, minor = line.number, amount.currency.code, amount.minor
        for cell in filter(None, (line[at] for at in self._at[Role.TIMES])):
            minor = round(minor * self.amounts.value(row, cell, amount.currency))
        for role, sign in ((Role.PLUS, 1), (Role.MINUS, -1)):
            for cell in (line[at] for at in self._at[role] if line[at] not in ("", "-")):
                extra = self.amounts.money(row, cell, code).minor
                minor += extra if sign > 0 else -abs(extra)
        return self._within_limit(row, minor, amount)

    def _total(self, line: Line, cells: Sequence[str]) -> Money:
        label = self.cell(line, Role.CURRENCY) or self._unit
        first, *others = (self.amounts.money(line.number, cell, label) for cell in cells)
        for cell, other in zip(cells[1:], others, strict=True):
            if other.currency != first.currency:
                raise TwoCurrencies(line.number, cell, first.currency.code)
        return self._within_limit(line.number, sum(e.minor for e in (first, *others)), first)

    def _within_limit(self, row: int, minor: int, like: Money) -> Money:
        if abs(minor) > limits.AMOUNT_MINOR:
            raise NumberTooLarge(row, str(Decimal(minor).scaleb(-like.currency.decimals)))
        return Money(minor, like.currency)

    def _currency_in_header(self) -> str:
        if self._at[Role.CURRENCY]:
            return ""
        remark = name_and_remark(self.cell(self._layout.header, Role.AMOUNT))[1]
        return project_currency(self._context, remark).code if len(remark.split()) == 1 else ""


def _is_zero(number: Number | None) -> bool:
    return number is not None and not any(number.readings.values())
