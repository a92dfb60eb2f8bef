"""A row's amount and currency, from whichever columns hold them."""

import re
from collections.abc import Sequence
from decimal import Decimal

from domain.core.model import limits
from domain.core.model.money import Money
from domain.files.formats.amounts import AmountReader, number_in
from domain.files.formats.context import NO_CURRENCY, Context
from domain.files.formats.currency_labels import codes_for, project_currency
from domain.files.formats.sheets import words
from domain.files.formats.sheets.cells import figure_in, figures_in
from domain.files.formats.sheets.headings import name_and_remark, person_in
from domain.files.formats.sheets.layouts import Layout
from domain.files.formats.tables import Line
from domain.files.model.columns import PERSONAL_ROLES, Column, Role, indexes_by_role
from domain.files.model.refusals import BadValue, Field, NumberTooLarge, TwoCurrencies

_CODE_OR_SIGN = re.compile(r"\b[A-Z]{3}\b|[^\w\s$]?\$|[€£¥₽₴₹₩₺₪฿]")


class RowAmounts:
    def __init__(self, context: Context, layout: Layout, columns: Sequence[Column]) -> None:
        self._context, self._at = context, indexes_by_role(columns)
        roles = (Role.AMOUNT, Role.PLUS, Role.MINUS, *PERSONAL_ROLES)
        figured = [column for column in columns if column.role in roles]
        self.indexes = [column.index for column in figured]
        cells = (line[at] for line in layout.body for at in self.indexes)
        self.reader = AmountReader(context, cells, by_app=layout.by_app)
        self._units = {column.index: self._unit_in_heading(column) for column in figured}
        self._sheet_unit = self._unit_in_notes(layout)

    def written(self, line: Line) -> Money:
        """Where the amount is left out, it is the sum of what the people's columns hold."""
        amount_at = self._filled(line, Role.AMOUNT)
        if amount_at and self._value(line, amount_at[0]) != 0:
            cell = line[amount_at[0]]
            figures = figures_in(self._context, cell) or [cell]
            return self._total(line, [(amount_at[0], figure) for figure in figures])
        for role in (Role.PAID, Role.SHARE, Role.NET):
            values = {at: self._value(line, at) or 0 for at in self._filled(line, role)}
            adding = [at for at, v in values.items() if v > 0 or (v and role is not Role.NET)]
            if adding and amount_at:
                raise BadValue(line.number, Field.AMOUNT, "")
            if adding:
                return self._total(line, [(at, line[at]) for at in adding])
        # Nothing, in the currency of whichever column the row uses.
        amounts = (at for at in self.indexes if at not in self._at[Role.WEIGHT])
        zeros = [at for at in amounts if self._value(line, at) == 0]
        if not (used := self._filled(line, Role.PLUS, Role.MINUS) or zeros):
            raise BadValue(line.number, Field.AMOUNT, "")
        return Money(0, self._money(line, used[0], line[used[0]]).currency)

    def with_extras(self, line: Line, amount: Money) -> Money:
        row, currency, minor = line.number, amount.currency, amount.minor
        for at in self._filled(line, Role.TIMES):
            minor = round(minor * self.reader.value(row, line[at], currency))
        for at in self._filled(line, Role.PLUS, Role.MINUS):
            unit = self._units[at]
            if unit and currency.code not in codes_for(self._context, unit):
                raise TwoCurrencies(row, line[at], currency.code)
            extra = self.reader.money(row, line[at], currency.code).minor
            minor += extra if at in self._at[Role.PLUS] else -abs(extra)
        return _within_limit(row, minor, amount)

    def _filled(self, line: Line, *roles: Role) -> list[int]:
        return [at for role in roles for at in self._at[role] if line[at] not in ("", "-")]

    def _value(self, line: Line, at: int) -> Decimal | None:
        """Only its sign is sure."""
        number = figure_in(self._context, line[at])
        return max(number.readings.values()) if number else None

    def _total(self, line: Line, cells: Sequence[tuple[int, str]]) -> Money:
        amounts = [self._money(line, at, cell) for at, cell in cells]
        for (_, cell), amount in zip(cells, amounts, strict=True):
            if amount.currency != amounts[0].currency:
                raise TwoCurrencies(line.number, cell, amounts[0].currency.code)
        return _within_limit(line.number, sum(amount.minor for amount in amounts), amounts[0])

    def _money(self, line: Line, at: int, cell: str) -> Money:
        label = "".join(line[index] for index in self._at[Role.CURRENCY]) or self._units[at]
        if not label and not ((number := number_in(cell)) and number.unit):
            label = self._sheet_unit
        return self.reader.money(line.number, cell, label)

    def _unit_in_heading(self, column: Column) -> str:
        if self._at[Role.CURRENCY]:
            return ""
        heading, remark = column.heading, name_and_remark(column.heading)[1]
        if column.role is Role.AMOUNT and len(remark.split()) == 1:
            return project_currency(self._context, remark).code
        # `BOB paid` is Bob's, and `ALL COSTS` is not in lek.
        if column.role in PERSONAL_ROLES:
            heading = heading.replace(person_in(heading)[0], "", 1)
        last = [*_CODE_OR_SIGN.finditer(heading.rstrip(")] "))][-1:]
        units = (found[0] for found in last if found.end() == len(found.string))
        return next((unit for unit in units if codes_for(self._context, unit)), "")

    def _unit_in_notes(self, layout: Layout) -> str:
        """From a row of units under the header, or `All amounts in CZK` above it."""
        under = [layout.body[0][at] for at in self._at[Role.AMOUNT]]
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
