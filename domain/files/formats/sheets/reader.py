"""A sheet as a history."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from domain.core.model import limits
from domain.core.model.money import Money
from domain.files.formats.amounts import number_in
from domain.files.formats.dates import today_of, with_years
from domain.files.formats.sheets.cells import TICK, PersonPart
from domain.files.formats.sheets.columns import columns_of
from domain.files.formats.sheets.kinds import RowKind, spending_sign
from domain.files.formats.sheets.layouts import Layout, layout_of
from domain.files.formats.sheets.parties import Parties
from domain.files.formats.sheets.rows import RowReader, SheetRow
from domain.files.formats.sheets.shares import Divider
from domain.files.formats.tables import Table, TableLine
from domain.files.formats.texts import category_in, title_in
from domain.files.formats.weighted_rows import WeightedRow, Weights, history_of
from domain.files.model.columns import ColumnRole
from domain.files.model.history import (
    Assumptions,
    History,
    ReadContext,
    SkippedRow,
    SkipReason,
    Source,
)
from domain.files.model.refusals import BadValue, ContentTooLarge, Field, NoRows


def read(table: Table, context: ReadContext) -> History:
    layout = layout_of(table, context)
    if not layout.body:
        raise NoRows
    return _Reader(context, layout).history()


class _Reader:
    def __init__(self, context: ReadContext, layout: Layout) -> None:
        self._context, self._layout = context, layout
        self._columns = columns_of(layout, context)
        self._sheet = RowReader(context, layout, self._columns)
        rows = self._sheet.rows()
        self._rows = [row for row in rows if row.kind is not RowKind.IGNORE]
        ignored = (row.line.number for row in rows if row.kind is RowKind.IGNORE)
        self._skipped = [*self._sheet.skipped, *(SkippedRow(n, SkipReason.ASKED) for n in ignored)]
        self._parties = Parties(context, layout, self._columns, [row.line for row in self._rows])
        self._rows_for_everyone = 0
        self._divider = Divider(context, self._sheet.amounts.reader)
        expenses = [row for row in self._rows if row.kind is RowKind.EXPENSE and row.amount.minor]
        are_named = self._sheet.kinds.are_all_named([row.line for row in expenses])
        amounts = [row.amount.minor for row in expenses]
        self._sign = spending_sign(context, layout.source, amounts, are_named)

    def history(self) -> History:
        days, year, undated = self._days()
        bills, shares = [], 0
        for row, day in zip(self._rows, days, strict=True):
            bills.append(self._bill(row, day))
            # Counted on the way, since "everyone" is one word but a share for each person.
            shares += len(bills[-1].weights)
            if shares > limits.IMPORT_SHARES:
                raise ContentTooLarge
        history = history_of(self._layout.source, self._parties.people.names, bills, self._skipped)
        assumed = Assumptions(
            tuple(self._columns), year, undated, rows_for_everyone=self._rows_for_everyone
        )
        return replace(history, assumed=assumed)

    def _days(self) -> tuple[Sequence[date], int | None, date | None]:
        """Each row's day, the year that was assumed, and the day given to a sheet with none."""
        dated = [(row.line.number, row.day) for row in self._rows if row.day]
        if len(dated) == len(self._rows):
            return *with_years(self._context, dated, self._layout.notes), None
        today = today_of(self._context, self._rows[0].line.number)
        return [today] * len(self._rows), None, today

    def _bill(self, row: SheetRow, day: date) -> WeightedRow:
        line, amount = row.line, self._signed(row)
        paid, weights, is_payment = self._division(row, amount) if amount.minor else ({}, {}, False)
        return WeightedRow(
            number=line.number,
            day=day,
            title=title_in(line.number, self._sheet.cell(line, ColumnRole.TITLE)),
            category=category_in(self._sheet.cell(line, ColumnRole.CATEGORY)),
            amount=amount,
            payers=paid,
            weights=weights,
            is_payment=is_payment,
            written_day=row.day or date.min,
        )

    def _signed(self, row: SheetRow) -> Money:
        if row.kind is RowKind.REFUND:
            return -abs(row.amount)
        is_by_size = self._sign < 0 or self._layout.source is Source.TRICOUNT
        if row.kind is RowKind.PAYMENT and is_by_size:
            return abs(row.amount)
        return -row.amount if self._sign < 0 else row.amount

    def _division(self, row: SheetRow, amount: Money) -> tuple[Weights, Weights, bool]:
        """Who paid, who shares, and whether it is a payment."""
        line, parties, others = row.line, self._parties, self._other_totals(row.line)
        payers = parties.payers(line)
        paid = self._divider.paid(line.number, payers, amount, others) if payers else {}
        is_payment = row.kind is RowKind.PAYMENT
        is_filed_so = self._sheet.kinds.is_filed_as_payment(line)
        if nets := parties.nets(line):
            paid, weights = self._divider.from_nets(line.number, nets, amount, paid)
            return paid, weights, (is_payment or is_filed_so) and not any(map(weights.get, paid))
        if not paid:
            raise BadValue(line.number, Field.PAYER, "")
        parts = parties.sharers(line, list(paid), adds_payers=not (is_payment or is_filed_so))
        if is_payment and not (parts and parts.keys().isdisjoint(paid)):
            parts = self._recipients(line, parts, paid)
        elif is_filed_so and not is_payment:
            is_payment = len(parts) == 1 and parts.keys().isdisjoint(paid)
            parts = parts if is_payment else parties.sharers(line, list(paid), adds_payers=True)
        self._rows_for_everyone += not parts
        weights = self._divider.shares(line.number, parts or parties.everyone, amount, others, paid)
        return paid, weights, is_payment

    def _recipients(
        self, line: TableLine, parts: dict[int, PersonPart], paid: Weights
    ) -> dict[int, PersonPart]:
        """Of a payment that names nobody, or its payer too: the one in its title, or the other."""
        if self._layout.by_app and parts:
            return parts
        self._sheet.kinds.require_confirmed_payment(line)
        titled = self._parties.named_in(self._sheet.cell(line, ColumnRole.TITLE)) - paid.keys()
        others = [p for p in parts or titled or self._parties.everyone if p not in paid]
        if len(others) != 1:
            raise BadValue(line.number, Field.SHARERS, "")
        return {others[0]: TICK}

    def _other_totals(self, line: TableLine) -> list[Decimal]:
        """An app's shares may be in the row's currency or in the group's."""
        if not self._layout.by_app:
            return []
        at = [index for index, role in self._layout.roles.items() if role is ColumnRole.AMOUNT]
        numbers = (number_in(line[index]) for index in (*at, self._layout.converted_at))
        return [value for number in numbers if number for value in number.readings.values()]
