"""An expense in one line: lists and dates are taken out, then the amount; the rest is the title."""

import re
from contextlib import suppress
from dataclasses import replace

from bot.parsing.ambiguities import IsForEveryone, IsSharer, UnknownName, WhichAmount
from bot.parsing.expense_amount import take_total
from bot.parsing.expense_dates import ExpenseDates
from bot.parsing.expense_split import Split
from bot.parsing.headcounts import find_headcount
from bot.parsing.line import Line
from bot.parsing.lists import Lists
from bot.parsing.readings import ExpenseReading
from bot.parsing.tokens import Kind
from bot.parsing.typed import Context, Typed
from bot.parsing.unreadable import (
    BadLine,
    CategoryTooLong,
    NoAmount,
    NoCurrency,
    NothingToChange,
    TitleTooLong,
    TooManyLines,
    UnmarkedPart,
    Unreadable,
)
from bot.parsing.vocabulary import Term
from domain.model import limits
from domain.model.refusals.money import MoneyRefusal
from domain.model.text import one_line

__all__ = ["ExpenseReading", "read_correction", "read_expenses"]

_REPEATED_COMMAND = re.compile(r"/add(?:@\w+)?\s+", re.IGNORECASE)
# More than the longest title and the longest sum together.
_MOST_LOOSE_TOKENS = limits.TITLE_CHARACTERS + 4 * limits.ARITHMETIC_TERMS
# Marks that only set the title off from what stood beside it.
_LOOSE_ENDS = " ,;:-–—=/|•·*+&"
_EMPTIED_BRACKETS = re.compile(r"\(\s*\)|\[\s*\]")


def read_expenses(typed: Typed, context: Context) -> list[ExpenseReading]:
    """One expense a line, all or none."""
    lines = typed.lines()
    if len(lines) > limits.EXPENSES_PER_MESSAGE:
        raise TooManyLines
    if len(lines) <= 1:
        return [_read(typed, context, needs_amount=True)]

    readings = []
    lacks_currency = False
    for number, line in enumerate(lines, 1):
        try:
            readings.append(_read(_unnumbered(line, number), context, needs_amount=True))
        except NoCurrency:
            lacks_currency = True  # a fault in a later line comes first
        except (Unreadable, MoneyRefusal) as cause:
            raise BadLine(number, one_line(line.text), cause) from None
    if lacks_currency:
        raise NoCurrency
    return readings


def read_correction(typed: Typed, context: Context) -> ExpenseReading:
    """Any subset of an expense. The context's currency should be that of the expense."""
    reading = _read(typed, context, needs_amount=False)
    if reading == ExpenseReading():
        raise NothingToChange
    return reading


def _unnumbered(line: Typed, number: int) -> Typed:
    """Without the `2.` of a numbered list, or a repeated `/add`."""
    if line.text.startswith((f"{number}. ", f"{number}) ")):
        return line.first_word()[1]
    command = _REPEATED_COMMAND.match(line.text)
    return line.cut(command.end()) if command else line


def _read(typed: Typed, context: Context, *, needs_amount: bool) -> ExpenseReading:
    try:
        return _read_line(Line(typed, context), needs_amount=needs_amount)
    except (UnmarkedPart, WhichAmount, IsSharer):
        # In `30 for Ben 12 Cleo 18`, amounts and weights would give the same shares.
        with suppress(Unreadable, MoneyRefusal, WhichAmount, IsSharer, UnknownName):
            reading = _read_line(Line(typed, context, bare_parts=True), needs_amount=needs_amount)
            if _parts_add_up(reading):
                return reading
        raise


def _parts_add_up(reading: ExpenseReading) -> bool:
    sides = [[each.exact_minor or 0 for each in side] for side in (reading.payers, reading.sharers)]
    itemised = [parts for parts in sides if any(parts)]
    total = abs(reading.amount.minor) if reading.amount else None
    return bool(itemised) and all(
        len(parts) > 1 and all(parts) and sum(parts) == total for parts in itemised
    )


def _read_line(line: Line, *, needs_amount: bool) -> ExpenseReading:
    dates = ExpenseDates(line)
    lists = Lists(line, dates)
    category, passed = None, 0
    for at in range(len(line)):
        kind = line[at].kind
        if kind is Kind.TAG and category is None:
            category = _take_category(line, at)
        elif kind is not Kind.GAP and not (dates.take_sure(at) or lists.take(at)):
            lists.passed(at)
            if (passed := passed + 1) > _MOST_LOOSE_TOKENS:
                raise TitleTooLong
    if headcount := find_headcount(line, needs_amount=needs_amount):
        dates.described.update(range(headcount.start, headcount.end))
    dates.take_unmarked(needs_amount=needs_amount)
    total = take_total(line, dates.described, lists.name_ends)
    if total is None and needs_amount:
        raise NoAmount
    title = _title(line)
    split = Split(lists.found) if lists.found else None

    amount, original = total.money(line) if total else (None, None)
    reading = ExpenseReading(
        amount, original, title, day=dates.day, period=dates.period, category=category
    )
    reading = split.added_to(reading, line.context) if split else reading
    if headcount and _leaves_open_who_shares(reading, headcount.heads, line.context):
        IsForEveryone(line.quote(headcount.start, headcount.end)).answer(line.context)
        return replace(reading, everyone=True)
    return reading


def _leaves_open_who_shares(reading: ExpenseReading, heads: int, context: Context) -> bool:
    if context.sharers_tap or reading.sharers or reading.everyone:
        return False
    return heads != len({*context.roster.active, context.me})


def _take_category(line: Line, at: int) -> str:
    category = line.quote(at, at + 1)[1:].lower()
    if len(category) > limits.CATEGORY_CHARACTERS:
        raise CategoryTooLong
    line.take(at, at + 1)
    return category


def _joins(line: Line, at: int, following: int) -> bool:
    """A capital keeps the `De` of `30 De Beers`."""
    is_link = line.after(Term.SPENT_ON, at) == following and line.quote(at, at + 1).islower()
    return is_link or line.after(Term.FOR, at) == following


def _title(line: Line) -> str:
    """What nothing else took, as it was typed."""
    left = line.untaken()
    # The `for` of `30 for pizza` only joined the title to the amount.
    if len(left) > 1 and left[0] > 0 and _joins(line, left[0], left[1]):
        left = left[1:]
    runs: list[list[int]] = []
    for at in left:
        if runs and runs[-1][1] == at:
            runs[-1][1] += 1
        else:
            runs.append([at, at + 1])

    pieces = (line.quote(start, end) for start, end in runs)
    title = " ".join(piece for piece in pieces if piece.strip(_LOOSE_ENDS + ".!?"))
    title = one_line(_EMPTIED_BRACKETS.sub("", title)).strip(_LOOSE_ENDS).removeprefix(". ")
    if len(title) > limits.TITLE_CHARACTERS:
        raise TitleTooLong
    return title
