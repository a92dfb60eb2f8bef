"""Whether a row is an expense, a refund or a payment, and which sign the sheet gives spending."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache

from domain.files.formats.sheets import words
from domain.files.formats.sheets.headings import person_in
from domain.files.formats.sheets.known_names import pieces_of
from domain.files.formats.tables import TableLine
from domain.files.model.columns import (
    LIST_ROLES,
    PERSONAL_ROLES,
    ColumnIndexes,
    ColumnRole,
    SheetColumn,
)
from domain.files.model.history import ReadContext, Source
from domain.files.model.refusals import AmbiguousKind, NegativeAmounts

SIGN, SPENDING, REFUNDS = "negative", "spending", "refunds"
OTHERS_ARE_EXPENSES = "all_expenses"

_KEY_CHARACTERS = 40
_MANY_KINDS = 5


class RowKind(StrEnum):
    EXPENSE = "expense"
    REFUND = "refund"
    PAYMENT = "payment"
    IGNORE = "ignore"


_BY_WORD = {
    **dict.fromkeys(words.CATEGORIES | words.EXPENSE_KINDS, RowKind.EXPENSE),
    **dict.fromkeys(words.REFUND_KINDS, RowKind.REFUND),
    **dict.fromkeys(words.PAYMENT_KINDS, RowKind.PAYMENT),
}


class KindReader:
    def __init__(
        self,
        context: ReadContext,
        columns: Sequence[SheetColumn],
        lines: Sequence[TableLine],
        *,
        by_app: bool,
    ) -> None:
        self._answers = context.answers
        self._columns = [column for column in columns if column.role is ColumnRole.KIND]
        self._category = next((c for c in columns if c.role is ColumnRole.CATEGORY), None)
        self._word = cache(words.word_of)
        # An app's rows say what they are, so their titles prove nothing.
        self._title = next((c for c in columns if c.role is ColumnRole.TITLE and not by_app), None)
        self._at = ColumnIndexes(columns)
        names = {line[at] for line in lines for at in self._at[ColumnRole.PAYER]}
        names |= {person_in(c.heading)[0] for c in columns if c.role in PERSONAL_ROLES}
        self._name_words = {word for name in names for word in self._word(name).split()[:1]}
        self._values = {c: {self._word(line[c.index]) for line in lines} for c in self._columns}

    def of(self, line: TableLine, *, is_negative: bool) -> RowKind:
        kinds = {self._in_column(line, column) for column in self._columns}
        if kinds <= {RowKind.EXPENSE} and (column := self._column_with_a_hint(line, is_negative)):
            kinds.add(self._answered(line, column) or self._ask(line, column))
        return next((kind for kind in reversed(RowKind) if kind in kinds), RowKind.EXPENSE)

    def is_filed_as_payment(self, line: TableLine) -> bool:
        column = self._category
        return column is not None and self._word(line[column.index]) in words.PAYMENT_WORDS

    def require_confirmed_payment(self, line: TableLine) -> None:
        """For a payment to nobody in particular, which may only be how a bill was paid."""
        for column in self._columns:
            if self._in_column(line, column) is RowKind.PAYMENT and not self._answered(
                line, column
            ):
                self._ask(line, column)

    def are_all_named(self, lines: Sequence[TableLine]) -> bool:
        return bool(self._columns) and all(line[self._columns[0].index] for line in lines)

    def _column_with_a_hint(self, line: TableLine, is_negative: bool) -> SheetColumn | None:
        """The category or title, if it suggests that the row is no shared expense."""
        category, title = (
            self._word(line[column.index]) if column else ""
            for column in (self._category, self._title)
        )
        # A negative amount already says refund.
        if category in words.REFUND_KINDS and not is_negative:
            return self._category
        is_filed_apart = category in words.PAYMENT_KINDS or category in words.OWN
        is_refund = not is_negative and not words.REFUND_IN_A_TITLE.isdisjoint(title.split())
        if not (is_filed_apart or is_refund or self._is_repayment(line, title)):
            return None
        # Between one payer and one sharer, a payment and an expense move the same money.
        sharers = self._sharer_count(line)
        if is_filed_apart:
            return None if sharers else self._category
        return None if sharers == 1 else self._title

    def _is_repayment(self, line: TableLine, title: str) -> bool:
        """Such as `Settle up`, `Ben paid Ana back` and `Transfer to Ana`."""
        spelled = [word for word in title.split() if word not in words.PREPOSITIONS]
        rest = " ".join(word for word in spelled if word not in self._name_words)
        if rest in words.REPAYMENT_TITLES:
            return True
        if rest and rest not in words.REPAYMENT_VERBS:
            return False
        own = {word for at in self._at[ColumnRole.PAYER] for word in self._word(line[at]).split()}
        return not (self._name_words - own).isdisjoint(spelled)

    def _sharer_count(self, line: TableLine) -> int:
        """It is 0 for a row that is for everyone."""
        cells = [line[at] for at in self._at.of(*LIST_ROLES)]
        listed = [cell for cell in cells if self._word(cell) not in words.EVERYONE]
        figures = (
            line[at] for at in self._at.of(ColumnRole.SHARE, ColumnRole.WEIGHT, ColumnRole.NET)
        )
        marked = sum(
            bool(cell.strip("0.,")) and self._word(cell) not in words.NO for cell in figures
        )
        return marked or sum(len(pieces_of(cell)) for cell in listed)

    def _in_column(self, line: TableLine, column: SheetColumn) -> RowKind:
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
        return RowKind.EXPENSE if is_plain and not is_doubtful else self._ask(line, column)

    def _for_blank(self, line: TableLine, column: SheetColumn) -> RowKind:
        """Ask about a no: it takes a row out under `Shared?`, but keeps it under `Settled?`."""
        marks = self._values[column] - {""}
        is_ticks = marks <= words.YES | words.NO | {"0", "1"} and line[column.index]
        return self._ask(line, column) if is_ticks else RowKind.EXPENSE

    def _key(self, line: TableLine, column: SheetColumn) -> str:
        word = self._word(line[column.index])[:_KEY_CHARACTERS].replace(" ", "_").replace("=", "_")
        return f"kind_{column.index + 1}_{word}"

    def _answered(self, line: TableLine, column: SheetColumn) -> RowKind | None:
        answer = self._answers.get(self._key(line, column))
        return next((kind for kind in RowKind if kind == answer), None) or (
            RowKind.EXPENSE if answer == OTHERS_ARE_EXPENSES else None
        )

    def _ask(self, line: TableLine, column: SheetColumn) -> RowKind:
        options = [kind.value for kind in RowKind]
        if len(self._values.get(column, set()) - _BY_WORD.keys()) >= _MANY_KINDS:
            options.append(OTHERS_ARE_EXPENSES)
        cell = line[column.index]
        raise AmbiguousKind(
            self._key(line, column), tuple(options), line.number, column.label, cell
        )


def spending_sign(
    context: ReadContext, source: Source, amounts: Sequence[int], are_named: bool
) -> int:
    """`amounts` are those of the expenses, and `are_named` if each row says that it is one."""
    negative = sum(minor < 0 for minor in amounts)
    if source is Source.SETTLE_UP:
        return 1
    if source is Source.TRICOUNT:
        return 1 if are_named and not negative else -1
    # Refunds are usually fewer than expenses, smaller, and not first. Ask if two of those fail.
    signs = (2 * negative > len(amounts), sum(amounts) < 0, bool(amounts) and amounts[0] < 0)
    if sum(signs) < 2:
        return 1
    return -1 if context.answer(NegativeAmounts(SIGN, (SPENDING, REFUNDS))) == SPENDING else 1
