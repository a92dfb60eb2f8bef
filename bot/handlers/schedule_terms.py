"""From what was typed to a repeating expense's terms, which have no day and belong to no trip."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from bot.conversation.interruptions import Rejected
from bot.conversation.turn import Turn
from bot.handlers.expense_terms import (
    amended,
    enrolled,
    excluding,
    only_excludes,
    split_of,
    strands_parts,
    terms_of,
)
from bot.parsing.expense import read_correction, read_expenses
from bot.parsing.readings import ExpenseReading
from bot.parsing.typed import Typed
from bot.views import schedules as view
from domain.model.expenses import Terms
from domain.service import members


async def new_terms(turn: Turn, typed: Typed) -> Terms:
    with _at_home(turn):
        reading = _undated(turn, *read_expenses(typed, turn.context))
        await members.enrol(turn.work, turn.me)
        return await terms_of(turn, reading)


async def changed_terms(turn: Turn, old: Terms, typed: Typed) -> Terms:
    """Whatever is left out stays. Unlike in a past expense, "everyone" means those of today."""
    with _at_home(turn):
        context = replace(turn.context, currency=old.amount.currency)
        reading = _undated(turn, read_correction(typed, context))
        payers = await enrolled(turn, reading.payers) or old.split.payers
        split = replace(old.split, payers=payers)
        if only_excludes(reading):
            split = await excluding(turn, split, reading)
        elif reading.sharers or reading.everyone:
            split = await split_of(turn, reading, payers)
    if strands_parts(old, reading, (*old.split.payers, *old.split.sharers)):
        raise Rejected(view.parts_in_old_currency(turn.words))
    return amended(turn, old, reading, split)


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
