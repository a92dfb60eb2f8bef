"""Splits a message into items, by its lines and by the clauses of a line."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.language.sentence.expenses import LINE_BREAK
from bot.language.sentence.grammar import ADJUSTMENTS, Meaning
from bot.language.sentence.phrases import sentences_of
from bot.language.sentence.ranking import MOST_READINGS, READ_ERRORS, ReadError, Readings, read_line
from bot.language.sentence.readings import Doubt, Item, Reading, Topic
from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import BadLine, NoAmount, NoCurrency, TooManyLines
from bot.language.text.vocabulary import Term
from domain.core.model import limits
from domain.core.model.money import Money
from domain.core.model.text import one_line
from domain.expenses.model.readings import DebtReading, ExpenseReading

_REPEATED_COMMAND = re.compile(r"/add(?:@\w+)?\s+", re.IGNORECASE)
# In a longer message no line is cut into clauses, which would take too long.
_MOST_LINES_WITH_CLAUSES = 6
_MOST_CLAUSE_BREAKS = 6


@dataclass(frozen=True, slots=True)
class _ReadLine:
    """A line, read by itself."""

    typed: Typed
    read: Readings | ReadError

    @property
    def item(self) -> Item | None:
        return self.read.readings[0][0] if isinstance(self.read, Readings) else None


def read_lines(typed: Typed, context: ParseContext) -> Readings:
    lines = [_unnumbered(line, number) for number, line in enumerate(typed.lines(), 1)]
    if len(lines) <= 1:
        return _read_clauses(typed, context)
    total = _stated_total(lines[-1], context)
    if len(lines) > limits.EXPENSES_PER_MESSAGE + bool(total):
        raise TooManyLines
    rows = [_row(line, context, len(lines) <= _MOST_LINES_WITH_CLAUSES) for line in lines]
    has_expense = any(isinstance(row.item, ExpenseReading) and row.item.title for row in rows)
    alone = [_stands_alone(row, context, has_expense) for row in rows]

    if total and all(alone[:-1]) and len(rows) > 2:
        return _checked_against(total, _each_by_itself(rows[:-1]), lines[-1])
    if all(alone) and not total:
        return _without_repeated_sum(_each_by_itself(rows), lines[0])
    if _lacks_an_amount(rows, alone, context, has_total=bool(total)):
        return _each_by_itself(rows)
    return _in_blocks(lines, alone, context) or _as_one(rows, alone[0], context)


def _unnumbered(line: Typed, number: int) -> Typed:
    """Without the `2.` of a numbered list, or a repeated `/add`."""
    if line.text.startswith((f"{number}. ", f"{number}) ")):
        return line.first_word()[1]
    command = _REPEATED_COMMAND.match(line.text)
    return line.cut(command.end()) if command else line


def _row(line: Typed, context: ParseContext, has_clauses: bool) -> _ReadLine:
    try:
        return _ReadLine(line, (_read_clauses if has_clauses else read_line)(line, context))
    except READ_ERRORS as error:
        return _ReadLine(line, error)


def _stated_total(line: Typed, context: ParseContext) -> Money | None:
    with suppress(*READ_ERRORS):
        sentence = sentences_of(line, context)[0]
        for phrase in sentence.phrases:
            is_whole = phrase.start == 0 and sentence.line.ends_by(phrase.end)
            if phrase.meaning is Meaning.TOTAL and is_whole:
                return _amount_of(read_line(line, context).readings[0])
    return None


def _stands_alone(row: _ReadLine, context: ParseContext, has_expense: bool) -> bool:
    """Not `Ben 20`, `paid by Cleo` or `tip 10%`, which go on with the lines before them."""
    item = row.item
    if isinstance(item, DebtReading):
        return bool(item.title) or not has_expense
    if not isinstance(item, ExpenseReading):
        return not isinstance(row.read, NoAmount)
    if not item.title and (item.payers or item.sharers or item.per_head):
        return False
    # `5 tip` is an expense like any other, but `plus 5 tip` and `discount 5` are not.
    sentence = sentences_of(row.typed, context)[0]
    return not (sentence.has("adding") or sentence.has("discount")) or not any(
        phrase.meaning in ADJUSTMENTS and phrase.end - phrase.start == len(sentence.line)
        for phrase in sentence.phrases
    )


def _lacks_an_amount(
    rows: list[_ReadLine], alone: list[bool], context: ParseContext, *, has_total: bool
) -> bool:
    """Whether a line is only a title. The first may be that of the lines below it."""
    first, *others = rows
    has_items = any(
        is_alone and getattr(row.item, "title", "")
        for row, is_alone in zip(rows, alone, strict=True)
    )
    is_heading = has_total or first.typed.text.endswith(":") or not has_items
    for row in others if is_heading else rows:
        with suppress(*READ_ERRORS):
            sentence = sentences_of(row.typed, context, needs_amount=False)[0]
            if not (
                sentence.flagged or sentence.phrases or sentence.dates.day or sentence.category
            ):
                return True
    return False


def _each_by_itself(rows: list[_ReadLine]) -> Readings:
    """Refuses all if any line fails. A missing currency is reported only if nothing else is."""
    for number, row in enumerate(rows, 1):
        if not isinstance(row.read, Readings | NoCurrency):
            raise BadLine(number, one_line(row.typed.text), row.read)
    if any(isinstance(row.read, NoCurrency) for row in rows):
        raise NoCurrency
    return _joined([row.read for row in rows if isinstance(row.read, Readings)])


def _checked_against(total: Money, items: Readings, last: Typed) -> Readings:
    """A last line that is the total is no expense. If it differs, either may be right."""
    first, *others = items.readings
    if _amount_of(first) == total:
        return items
    titles = ", ".join(filter(None, (getattr(item, "title", "") for item in first)))
    whole = ExpenseReading(total, title=titles[: limits.TITLE_CHARACTERS])
    doubts = (Doubt(Topic.LINES, one_line(last.text)), *items.doubts)
    return replace(items, readings=(first, (whole,), *others), doubts=doubts)


def _without_repeated_sum(items: Readings, first: Typed) -> Readings:
    """A bare last number that equals the other lines is their total, and a first line may be."""
    reading = items.readings[0]
    if len(reading) < 3 or not _amount_of(reading):
        return items
    if reading[-1] == ExpenseReading(_amount_of(reading[:-1])):
        return replace(items, readings=tuple(each[:-1] for each in items.readings))
    if _amount_of(reading[:1]) != _amount_of(reading[1:]):
        return items
    doubts = (Doubt(Topic.LINES, one_line(first.text)), *items.doubts)
    return replace(items, readings=(reading[:1], *items.readings), doubts=doubts)


def _in_blocks(lines: list[Typed], alone: list[bool], context: ParseContext) -> Readings | None:
    """Several expenses, of which the first has lines of its own below it, if each is sure."""
    starts = [place for place, is_alone in enumerate(alone) if is_alone]
    if len(starts) < 2 or starts[:2] == [0, 1] or starts[0] or _stated_total(lines[-1], context):
        return None
    with suppress(*READ_ERRORS):
        blocks = (lines[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))
        found = _joined([read_line(_as_one_line(block), context) for block in blocks])
        return None if found.doubts else found
    return None


def _as_one(rows: list[_ReadLine], first_stands_alone: bool, context: ParseContext) -> Readings:
    """The lines as one sentence. `12 @ben` and `8 @cleo`, with nothing above them, are two."""
    try:
        whole = read_line(_as_one_line([row.typed for row in rows]), context)
    except READ_ERRORS:
        return _each_by_itself(rows)
    if not all(isinstance(row.read, Readings) for row in rows):
        return whole
    apart = _each_by_itself(rows)
    if not (apart.doubts or first_stands_alone):
        return apart
    if not whole.doubts:
        return whole
    return replace(whole, readings=(*whole.readings[: MOST_READINGS - 1], apart.readings[0]))


def _as_one_line(lines: list[Typed]) -> Typed:
    text, picks = "", []
    for line in lines:
        text += f"{LINE_BREAK} " * bool(text)
        picks += [replace(p, start=p.start + len(text), end=p.end + len(text)) for p in line.picks]
        text += line.text
    return Typed(text, tuple(picks))


def _read_clauses(typed: Typed, context: ParseContext) -> Readings:
    """`pizza 20 with Ben, taxi 12 with Cleo` is two expenses, if it makes no sense as one."""
    whole = read_line(typed, context)
    if not whole.doubts:
        return whole
    clauses = _sure_clauses(typed, context)
    if not clauses:
        return whole
    apart = _joined(clauses)
    if all(_is_complete(item) for item in apart.readings[0]):
        return apart
    first, second = apart.readings[0], whole.readings[0]
    if not all(isinstance(item, ExpenseReading) and item.title for item in first):
        return whole
    if _amount_of(first) != _amount_of(second):
        first, second = second, first
    return replace(whole, readings=(first, second, *whole.readings[1 : MOST_READINGS - 1]))


def _is_complete(item: Item) -> bool:
    """Whether it needs nothing from the other clauses, such as a payer or sharers."""
    if isinstance(item, ExpenseReading):
        return bool(item.title and item.payers and not (item.sharers or item.excluded))
    return isinstance(item, DebtReading)


def _sure_clauses(typed: Typed, context: ParseContext) -> list[Readings]:
    """The line cut at commas and `and`, so that each piece has an amount and is sure."""
    breaks = list(_breaks(TokenLine(typed, context)))
    if not 0 < len(breaks) <= _MOST_CLAUSE_BREAKS or len(typed.text) > limits.TITLE_CHARACTERS:
        return []
    found: list[Readings] = []
    start = 0
    for end, resume in (*breaks, (len(typed.text), len(typed.text))):
        with suppress(*READ_ERRORS):
            read = read_line(typed.cut(start, end), context)
            if not read.doubts:
                found.append(read)
                start = resume
    return found if start == len(typed.text) and len(found) > 1 else []


def _breaks(line: TokenLine) -> Iterator[tuple[int, int]]:
    """Only those with a number on both sides."""
    numbers = [at for at in line.untaken() if line[at].is_number]
    for at in range(numbers[0], numbers[-1]) if numbers else ():
        end = line.after(Term.AND, at) or (at + 1) * (line[at].key in (",", ";", "."))
        if end:
            yield line[at].start, line[end - 1].end


def _joined(each: list[Readings]) -> Readings:
    """Concatenates the items. Each alternative differs from the first reading in one item."""
    firsts = [read.readings[0] for read in each]
    choices = [firsts]
    for rank in range(1, MOST_READINGS):
        for place, read in enumerate(each):
            choices += [
                [*firsts[:place], other, *firsts[place + 1 :]]
                for other in read.readings[rank : rank + 1]
            ]
    return Readings(
        tuple(
            tuple(item for reading in chosen for item in reading)
            for chosen in choices[:MOST_READINGS]
        ),
        tuple(doubt for read in each for doubt in read.doubts),
        tuple(question for read in each for question in read.questions),
    )


def _amount_of(reading: Reading) -> Money | None:
    """The sum of its items, if they are in one currency."""
    amounts = [item.amount for item in reading if item.amount]
    if len(amounts) < len(reading) or len({amount.currency for amount in amounts}) != 1:
        return None
    return Money(sum(amount.minor for amount in amounts), amounts[0].currency)
