"""A message's lines and clauses: each is an item of its own, or together they are one."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from bot.parsing.line import Line
from bot.parsing.readings import DebtReading, Doubt, ExpenseReading, Item, Reading, Topic
from bot.parsing.sentence.grammar import Meaning
from bot.parsing.sentence.phrases import Sentence, sentences_of
from bot.parsing.sentence.ranking import MOST_READINGS, Fault, Readings, read_line
from bot.parsing.tokens import Kind
from bot.parsing.typed import Context, Typed
from bot.parsing.unreadable import BadLine, NoAmount, NoCurrency, TooManyLines, Unreadable
from bot.parsing.vocabulary import Term
from domain.model import limits
from domain.model.money import Money
from domain.model.refusals.money import MoneyRefusal
from domain.model.text import one_line

_REPEATED_COMMAND = re.compile(r"/add(?:@\w+)?\s+", re.IGNORECASE)
_LINE_BREAK = re.compile("[\n\r\u2028]")
_MOST_CLAUSE_BREAKS = 6
_FAULTS = (Unreadable, MoneyRefusal)


def read_lines(typed: Typed, context: Context) -> Readings:
    lines = [_unnumbered(line, number) for number, line in enumerate(typed.lines(), 1)]
    if len(lines) <= 1:
        return _read_clauses(typed, context)
    if len(lines) > limits.EXPENSES_PER_MESSAGE + 1:
        raise TooManyLines
    each: list[Readings | Fault] = []
    for line in lines:
        try:
            each.append(
                (_read_clauses if len(lines) <= _MOST_CLAUSE_BREAKS else read_line)(line, context)
            )
        except _FAULTS as fault:
            each.append(fault)

    stands_alone = [
        _stands_alone(line, read, context) for line, read in zip(lines, each, strict=True)
    ]
    if total := _stated_total(lines[-1], context):
        if all(stands_alone[:-1]) and len(lines) > 2:
            return _checked(_together(lines[:-1], each[:-1]), total, lines[-1])
    elif len(lines) > limits.EXPENSES_PER_MESSAGE:
        raise TooManyLines
    if all(stands_alone) and not total:
        return _with_heading_checked(_together(lines, each), lines[0])
    return _as_one(typed, lines, each, stands_alone, context)


def _unnumbered(line: Typed, number: int) -> Typed:
    """Without the `2.` of a numbered list, or a repeated `/add`."""
    if line.text.startswith((f"{number}. ", f"{number}) ")):
        return line.first_word()[1]
    command = _REPEATED_COMMAND.match(line.text)
    return line.cut(command.end()) if command else line


def _stands_alone(line: Typed, read: Readings | Exception, context: Context) -> bool:
    """Not `Ben 20`, `paid by Cleo` or `tip 10%`, which go on with the lines before them."""
    if isinstance(read, NoAmount):
        return False
    if isinstance(read, Exception):
        return True
    item = read.readings[0][0]
    if not isinstance(item, ExpenseReading):
        return True
    with suppress(*_FAULTS):
        sentence = sentences_of(line, context)[0]
        is_addition = any(
            phrase.meaning in (Meaning.SURCHARGE, Meaning.DISCOUNT, Meaning.MAYBE_INCLUDED)
            and phrase.end - phrase.start == len(sentence.line)
            for phrase in sentence.phrases
        )
        is_only_about_people = bool(item.payers or item.sharers) and not item.title
        return not (is_only_about_people or (is_addition and not _is_plain_tip(sentence)))
    return True


def _is_plain_tip(sentence: Sentence) -> bool:
    """`5 tip` on a line of its own is an expense, as any other line is."""
    return not sentence.has("adding") and not sentence.has("discount")


def _stated_total(line: Typed, context: Context) -> Money | None:
    with suppress(*_FAULTS):
        sentence = sentences_of(line, context)[0]
        for phrase in sentence.phrases:
            is_whole = phrase.start == 0 and sentence.line.ends_by(phrase.end)
            if phrase.meaning is Meaning.TOTAL and is_whole:
                return _amount_of(read_line(line, context).readings[0])
    return None


def _together(lines: list[Typed], each: list[Readings | Fault]) -> Readings:
    """All or none. The other readings differ from the first in one line each."""
    faults = [
        (number, line, fault)
        for number, (line, fault) in enumerate(zip(lines, each, strict=True), 1)
        if isinstance(fault, Exception)
    ]
    for number, line, fault in faults:
        if not isinstance(fault, NoCurrency):  # a fault in a later line comes first
            raise BadLine(number, one_line(line.text), fault)
    if faults:
        raise NoCurrency
    return _joined([read for read in each if isinstance(read, Readings)])


def _joined(each: list[Readings]) -> Readings:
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


def _checked(items: Readings, total: Money, last: Typed) -> Readings:
    """A last line that is the total is no expense. If it differs, either may be right."""
    if _amount_of(items.readings[0]) == total:
        return items
    titles = ", ".join(filter(None, (getattr(item, "title", "") for item in items.readings[0])))
    whole = ExpenseReading(total, title=titles[: limits.TITLE_CHARACTERS])
    doubts = (Doubt(Topic.LINES, one_line(last.text)), *items.doubts)
    return replace(
        items, readings=(items.readings[0], (whole,), *items.readings[1:]), doubts=doubts
    )


def _with_heading_checked(items: Readings, first: Typed) -> Readings:
    """A first line, or an untitled last one, that equals all the others may be their total."""
    reading = items.readings[0]
    last = reading[-1]
    if len(reading) < 3 or not _amount_of(reading):
        return items
    if _amount_of(reading[:1]) == _amount_of(reading[1:]):
        once = reading[:1]
    elif (
        isinstance(last, ExpenseReading)
        and not last.title
        and last.amount == _amount_of(reading[:-1])
    ):
        once = reading[:-1]
    else:
        return items
    doubts = (Doubt(Topic.LINES, one_line(first.text)), *items.doubts)
    return replace(items, readings=(once, *items.readings), doubts=doubts)


def _as_one(
    typed: Typed,
    lines: list[Typed],
    each: list[Readings | Fault],
    stands_alone: list[bool],
    context: Context,
) -> Readings:
    """The lines as one sentence, unless one of them is only a title that lacks its amount."""
    joined = Typed(_LINE_BREAK.sub(";", typed.text), typed.picks)
    lacking = [
        line for line, read in zip(lines[1:], each[1:], strict=True) if isinstance(read, NoAmount)
    ]
    if any(_is_only_a_title(line, context) for line in lacking):
        return _together(lines, each)
    if (
        sum(stands_alone) > 1
        and isinstance(each[0], NoAmount)
        and _is_only_a_title(lines[0], context)
    ):
        return _together(lines, each)
    try:
        whole = read_line(joined, context)
    except _FAULTS:
        return _together(lines, each)
    if any(isinstance(read, Exception) for read in each):
        return whole
    apart = _together(lines, each)
    if not whole.doubts and (stands_alone[0] or apart.doubts):
        return whole
    if not (apart.doubts or stands_alone[0]):
        return apart
    doubts = whole.doubts or apart.doubts
    readings = (*whole.readings[: MOST_READINGS - 1], apart.readings[0])
    return replace(whole, readings=readings, doubts=doubts)


def _is_only_a_title(line: Typed, context: Context) -> bool:
    with suppress(*_FAULTS):
        sentence = sentences_of(line, context, needs_amount=False)[0]
        return not (sentence.marks or sentence.phrases or sentence.dates.day or sentence.category)
    return False


def _amount_of(reading: Reading) -> Money | None:
    """The sum of its items, if they are in one currency."""
    amounts = [item.amount for item in reading if item.amount]
    if len(amounts) < len(reading) or len({amount.currency for amount in amounts}) != 1:
        return None
    return Money(sum(amount.minor for amount in amounts), amounts[0].currency)


def _read_clauses(typed: Typed, context: Context) -> Readings:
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
    """Nothing that another clause says could be meant for it too."""
    if isinstance(item, ExpenseReading):
        return bool(item.title and item.payers and not (item.sharers or item.excluded))
    return isinstance(item, DebtReading)


def _sure_clauses(typed: Typed, context: Context) -> list[Readings]:
    """The line cut at commas and `and`, so that each piece has an amount and is sure."""
    breaks = list(_breaks(Line(typed, context)))
    if not 0 < len(breaks) <= _MOST_CLAUSE_BREAKS or len(typed.text) > limits.TITLE_CHARACTERS:
        return []
    found: list[Readings] = []
    start = 0
    for end, resume in (*breaks, (len(typed.text), len(typed.text))):
        with suppress(*_FAULTS):
            read = read_line(typed.cut(start, end), context)
            if not read.doubts:
                found.append(read)
                start = resume
    return found if start == len(typed.text) and len(found) > 1 else []


def _breaks(line: Line) -> Iterator[tuple[int, int]]:
    """Only those with a number on both sides."""
    numbers = [at for at in line.untaken() if line[at].kind is Kind.NUMBER]
    for at in range(numbers[0], numbers[-1]) if numbers else ():
        end = line.after(Term.AND, at) or (at + 1) * (line[at].key in (",", ";", "."))
        if end:
            yield line[at].start, line[end - 1].end
