"""Whether a row is an expense, a refund or a payment, and which sign the sheet gives spending."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache

from domain.formats.context import Context
from domain.formats.sheets import words
from domain.formats.tables import Line
from domain.model.columns import Column, Role
from domain.model.history import Source
from domain.model.refusals.files import AmbiguousKind, NegativeAmounts

SIGN, SPENDING, REFUNDS = "negative", "spending", "refunds"
OTHERS_ARE_EXPENSES = "all_expenses"

_KEY_CHARACTERS = 40
_MANY_KINDS = 5


class Kind(StrEnum):
    EXPENSE = "expense"
    REFUND = "refund"
    PAYMENT = "payment"
    IGNORE = "ignore"


_BY_WORD = {
    **dict.fromkeys(words.CATEGORIES | words.EXPENSE_KINDS, Kind.EXPENSE),
    **dict.fromkeys(words.REFUND_KINDS, Kind.REFUND),
    **dict.fromkeys(words.PAYMENT_KINDS, Kind.PAYMENT),
}


class KindReader:
    def __init__(self, context: Context, columns: Sequence[Column], lines: Sequence[Line]) -> None:
        self._answers = context.answers
        self._columns = [column for column in columns if column.role is Role.KIND]
        self._category = next((c for c in columns if c.role is Role.CATEGORY), None)
        self._word = cache(words.word_of)
        self._values = {c: {self._word(line[c.index]) for line in lines} for c in self._columns}

    def of(self, line: Line, *, is_negative: bool) -> Kind:
        kinds = {self._in_column(line, column) for column in self._columns}
        # A category is seldom a kind, and a negative amount already says refund.
        column, is_open = self._category, not is_negative and kinds <= {Kind.EXPENSE}
        if column and is_open and self._word(line[column.index]) in words.REFUND_KINDS:
            kinds.add(self._answered(line, column) or self._ask(line, column))
        return next((kind for kind in reversed(Kind) if kind in kinds), Kind.EXPENSE)

    def is_filed_as_payment(self, line: Line) -> bool:
        column = self._category
        return column is not None and self._word(line[column.index]) in words.PAYMENT_WORDS

    def require_confirmed_payment(self, line: Line) -> None:
        """For a payment to nobody in particular, which may only be how a bill was paid."""
        for column in self._columns:
            if self._in_column(line, column) is Kind.PAYMENT and not self._answered(line, column):
                self._ask(line, column)

    def are_all_named(self, lines: Sequence[Line]) -> bool:
        return bool(self._columns) and all(line[self._columns[0].index] for line in lines)

    def _in_column(self, line: Line, column: Column) -> Kind:
        word = self._word(line[column.index])
        if kind := self._answered(line, column) or _BY_WORD.get(word):
            return kind
        if not word or word in words.NO or word == "0":
            return self._for_blank(line, column)
        values = self._values[column]
        is_categories = len(values & words.CATEGORIES) >= len(values - _BY_WORD.keys() - {""})
        is_categories &= values.isdisjoint(words.EXPENSE_KINDS)
        is_plain = is_categories or OTHERS_ARE_EXPENSES in self._answers.values()
        is_doubtful = not words.OTHER_KINDS.isdisjoint([word, *word.split()])
        return Kind.EXPENSE if is_plain and not is_doubtful else self._ask(line, column)

    def _for_blank(self, line: Line, column: Column) -> Kind:
        """Under `Shared?` it is a no that takes a row out, and under `Settled?` a yes."""
        marks = self._values[column] - {""}
        is_ticks = marks <= words.YES | words.NO | {"0", "1"} and line[column.index]
        return self._ask(line, column) if is_ticks else Kind.EXPENSE

    def _key(self, line: Line, column: Column) -> str:
        word = self._word(line[column.index])[:_KEY_CHARACTERS].replace(" ", "_").replace("=", "_")
        return f"kind_{column.index + 1}_{word}"

    def _answered(self, line: Line, column: Column) -> Kind | None:
        answer = self._answers.get(self._key(line, column))
        return next((kind for kind in Kind if kind == answer), None) or (
            Kind.EXPENSE if answer == OTHERS_ARE_EXPENSES else None
        )

    def _ask(self, line: Line, column: Column) -> Kind:
        options = [kind.value for kind in Kind]
        if len(self._values.get(column, set()) - _BY_WORD.keys()) >= _MANY_KINDS:
            options.append(OTHERS_ARE_EXPENSES)
        cell = line[column.index]
        raise AmbiguousKind(
            self._key(line, column), tuple(options), line.number, column.label, cell
        )


def spending_sign(context: Context, source: Source, amounts: Sequence[int], are_named: bool) -> int:
    """`amounts` are those of the expenses, and `are_named` if each row says that it is one."""
    negative = sum(minor < 0 for minor in amounts)
    if source is Source.SETTLE_UP:
        return 1
    if source is Source.TRICOUNT:
        return 1 if are_named and not negative else -1
    if 2 * negative <= len(amounts) or sum(amounts) >= 0:
        return 1
    answer = context.answers.get(SIGN)
    if answer not in (SPENDING, REFUNDS):
        raise NegativeAmounts(SIGN, (SPENDING, REFUNDS))
    return -1 if answer == SPENDING else 1
