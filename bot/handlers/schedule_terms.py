"""From what was typed to a repeating expense's terms, which have no day and belong to no trip."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from bot.conversation.interruptions import Rejected
from bot.conversation.turn import Turn
from bot.handlers.correction_terms import applied, with_roles
from bot.handlers.expense_terms import (
    only_excludes,
    terms_of,
)
from bot.parsing.corrections import Candidates, Correction
from bot.parsing.expense import read_expenses
from bot.parsing.readings import ExpenseReading
from bot.parsing.typed import Typed
from bot.views import schedules as view
from domain.model.expenses import Terms
from domain.model.refusals.expenses import PartsInOldCurrency
from domain.service import members


async def new_terms(turn: Turn, typed: Typed) -> Terms:
    with _at_home(turn):
        reading = _undated(turn, *read_expenses(typed, turn.context))
        await members.enrol(turn.work, turn.me)
        return await terms_of(turn, reading)


async def changed_terms(turn: Turn, old: Terms, found: Candidates) -> Terms:
    """What a correction makes of them. One that is not sure is shown first."""
    found = with_roles(turn, old, found)
    answer = "0" if found.is_sure else turn.said.answers.get("correction")
    if answer is None or int(answer) >= len(found.corrections):
        # Asking rolls back whatever these have written, such as a new guest.
        ways = [await _corrected(turn, old, each) for each in found.corrections]
        answer = turn.choose("correction", *view.ask_which_terms(turn.words, turn.names, ways))
    return await _corrected(turn, old, found.corrections[int(answer)])


async def _corrected(turn: Turn, old: Terms, correction: Correction) -> Terms:
    # Unlike in a past expense, "everyone" means those of today.
    if _undated(turn, correction.stated).everyone and not only_excludes(correction.stated):
        old = replace(old, split=replace(old.split, everyone=False))
    try:
        with _at_home(turn):
            return await applied(turn, old, correction)
    except PartsInOldCurrency:
        raise Rejected(view.parts_in_old_currency(turn.words)) from None


def _undated(turn: Turn, reading: ExpenseReading, *more: ExpenseReading) -> ExpenseReading:
    if more or reading.day or reading.period:
        raise Rejected(view.usage(turn.words))
    return reading


@contextmanager
def _at_home(turn: Turn) -> Iterator[None]:
    """Rent set up during a trip is still for all members, and in the group's currency."""
    work, trip = turn.work, turn.group.trip
    work.group = replace(work.group, trip=None)
    try:
        yield
    finally:
        work.group = replace(work.group, trip=trip)
