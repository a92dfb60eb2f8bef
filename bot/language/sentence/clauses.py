"""A line that holds several items, such as `Ben owes me 10 and I owe Cleo 5`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from bot.language.sentence.ranking import FAULTS, MOST_READINGS, Readings, read_line
from bot.language.sentence.readings import Item, Reading
from bot.language.text.line import Line
from bot.language.text.tokens import Kind
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Term
from domain.core.model import limits
from domain.core.model.money import Money
from domain.expenses.model.readings import DebtReading, ExpenseReading

_MOST_CLAUSE_BREAKS = 6


def read_clauses(typed: Typed, context: ParseContext) -> Readings:
    """`pizza 20 with Ben, taxi 12 with Cleo` is two expenses, if it makes no sense as one."""
    whole = read_line(typed, context)
    if not whole.doubts:
        return whole
    clauses = _sure_clauses(typed, context)
    if not clauses:
        return whole
    apart = joined(clauses)
    if all(_is_complete(item) for item in apart.readings[0]):
        return apart
    first, second = apart.readings[0], whole.readings[0]
    if not all(isinstance(item, ExpenseReading) and item.title for item in first):
        return whole
    if amount_of(first) != amount_of(second):
        first, second = second, first
    return replace(whole, readings=(first, second, *whole.readings[1 : MOST_READINGS - 1]))


def _is_complete(item: Item) -> bool:
    """Nothing that another clause says could be meant for it too."""
    if isinstance(item, ExpenseReading):
        return bool(item.title and item.payers and not (item.sharers or item.excluded))
    return isinstance(item, DebtReading)


def _sure_clauses(typed: Typed, context: ParseContext) -> list[Readings]:
    """The line cut at commas and `and`, so that each piece has an amount and is sure."""
    breaks = list(_breaks(Line(typed, context)))
    if not 0 < len(breaks) <= _MOST_CLAUSE_BREAKS or len(typed.text) > limits.TITLE_CHARACTERS:
        return []
    found: list[Readings] = []
    start = 0
    for end, resume in (*breaks, (len(typed.text), len(typed.text))):
        with suppress(*FAULTS):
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


def joined(each: list[Readings]) -> Readings:
    """One item after another. The other readings differ from the first in one item each."""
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


def amount_of(reading: Reading) -> Money | None:
    """The sum of its items, if they are in one currency."""
    amounts = [item.amount for item in reading if item.amount]
    if len(amounts) < len(reading) or len({amount.currency for amount in amounts}) != 1:
        return None
    return Money(sum(amount.minor for amount in amounts), amounts[0].currency)
