"""Telling a sheet's expenses from its notes and sums, and reading the amount and day of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from domain.core.model import limits
from domain.core.model.money import Money
from domain.files.formats.amounts import number_in
from domain.files.formats.bill_lines import Sums, is_labelled_as_sum, is_note, is_only_a_sum_label
from domain.files.formats.context import Context
from domain.files.formats.dates import DateReader
from domain.files.formats.sheets import words
from domain.files.formats.sheets.header import is_other_header
from domain.files.formats.sheets.kinds import Kind, KindReader
from domain.files.formats.sheets.layouts import Layout
from domain.files.formats.sheets.row_amounts import RowAmounts
from domain.files.formats.tables import Figure, Line, require_within
from domain.files.model.columns import Column, Role, indexes_by_role
from domain.files.model.history import SkippedRow, SkipReason
from domain.files.model.refusals import BadValue, Field, RowsApart, SecondHeader, TooManyRows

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
        self._at, body = indexes_by_role(columns), layout.body
        self.amounts = RowAmounts(context, layout, columns)
        self.kinds = KindReader(context, columns, body, by_app=layout.by_app)
        self.skipped: list[SkippedRow] = []
        dated = ((line.number, self.cell(line, Role.DATE)) for line in body)
        self._dates = DateReader(context, dated, year_is_optional=True)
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
        figures = [line[at] for at in self.amounts.indexes]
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
            amount = Figure(self.amounts.written(line).major)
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
        if self._at[Role.DATE] and not (dated is line or (dated and not cell)):
            raise BadValue(line.number, Field.DATE, cell)
        if not self._has_payer(line):
            raise BadValue(line.number, Field.PAYER, "")
        day = self._dates.day(dated.number, self.cell(dated, Role.DATE)) if dated else None
        written = self.amounts.written(line)
        amount = self.amounts.with_extras(line, written)
        kind = self.kinds.of(line, is_negative=amount.minor < 0)
        spending = {Kind.EXPENSE: written.major, Kind.REFUND: -abs(written.major)}
        spent = spending.get(kind, Decimal(0))
        # A total may leave out the payments, take off the refunds, or be of one kind.
        also = {"spent": spent, kind: written.major, "moved": spent or written.major}
        self._sums.add(written, self.cell(line, Role.PAYER), also)
        self._rows.append(SheetRow(line, day, amount, kind))
