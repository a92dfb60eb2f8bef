"""From a reading to a repeating expense's terms, which have no day and belong to no trip."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.expenses import Terms
from domain.expenses.model.readings import Correction, ExpenseReading
from domain.expenses.model.refusals import PartsInOldCurrency
from domain.expenses.service import terms
from domain.people.service import members
from domain.schedules.model.schedules import NeedsOneUndatedExpense, ScheduleInOldCurrency


@use_case(rights.SET_UP_GROUP)
async def of_readings(
    tx: GroupTransaction, actor: Actor, readings: Sequence[ExpenseReading], defaults: terms.Defaults
) -> Terms:
    reading = _undated(*readings)
    with _ignoring_trip(tx):
        await members.enrol(tx, tx.roster[actor.id])
        return await terms.of_reading(tx, actor, reading, defaults)


@use_case(rights.SET_UP_GROUP)
async def corrected(
    tx: GroupTransaction, actor: Actor, old: Terms, correction: Correction, defaults: terms.Defaults
) -> Terms:
    # Unlike in a past expense, "everyone" means today's members.
    if _undated(correction.stated).everyone and not correction.stated.only_excludes:
        old = replace(old, split=replace(old.split, everyone=False))
    try:
        with _ignoring_trip(tx):
            return await terms.corrected(tx, actor, old, correction, defaults)
    except PartsInOldCurrency:
        raise ScheduleInOldCurrency from None


def _undated(reading: ExpenseReading, *more: ExpenseReading) -> ExpenseReading:
    if more or reading.day or reading.period:
        raise NeedsOneUndatedExpense
    return reading


@contextmanager
def _ignoring_trip(tx: GroupTransaction) -> Iterator[None]:
    """Rent that is set up during a trip is still for all members."""
    trip, tx.group = tx.group.trip, replace(tx.group, trip=None)
    try:
        yield
    finally:
        tx.group = replace(tx.group, trip=trip)
