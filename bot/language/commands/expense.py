"""Expenses for the commands that have no draft to show: what is not sure is a question."""

from bot.language.sentence.lines import read_lines
from bot.language.sentence.ranking import Readings, read_line
from bot.language.text.ambiguities import WhichReading
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import NotAnExpense, NothingToChange
from domain.core.model.text import one_line
from domain.expenses.model.readings import ExpenseReading

__all__ = ["ExpenseReading", "read_correction", "read_expenses"]


def read_expenses(typed: Typed, context: ParseContext) -> list[ExpenseReading]:
    """One expense a line, all or none."""
    return _chosen(read_lines(typed, context), typed, context)


def read_correction(typed: Typed, context: ParseContext) -> ExpenseReading:
    """Any subset of an expense. The context's currency should be that of the expense."""
    (reading,) = _chosen(read_line(typed, context, needs_amount=False), typed, context)
    if reading == ExpenseReading():
        raise NothingToChange
    return reading


def _chosen(found: Readings, typed: Typed, context: ParseContext) -> list[ExpenseReading]:
    if found.questions:
        raise found.questions[0]
    options = [
        expenses
        for reading in found.readings
        if len(expenses := tuple(item for item in reading if isinstance(item, ExpenseReading)))
        == len(reading)
        and len(reading) <= len(typed.lines())
    ]
    if not options:
        raise NotAnExpense
    if not found.doubts:
        return list(options[0])
    question = WhichReading(one_line(typed.text), tuple(options), found.doubts[0])
    return list(options[int(question.answer(context))])
