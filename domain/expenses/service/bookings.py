"""Putting expenses on a trip, such as what was booked before it started. No share changes."""

from collections.abc import Sequence
from dataclasses import replace

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.groups import Trip
from domain.core.service.idempotency import idempotent
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.refusals import ExpenseIsVoid
from domain.expenses.service import saving
from domain.expenses.store import expenses

_MOST_OFFERED = 100


@use_case(rights.TAKE_PART)
@idempotent("put on trip")
async def put_on_trip(
    tx: GroupTransaction, actor: Actor, numbers: Sequence[int], trip_id: int, is_on: bool
) -> list[int]:
    """Taking one off a trip that it is not on leaves it as it is."""

    def moved(expense: Expense) -> Terms:
        if expense.void:
            raise ExpenseIsVoid(expense.number)
        if is_on or expense.terms.trip_id == trip_id:
            return replace(expense.terms, trip_id=trip_id if is_on else None)
        return expense.terms

    return await saving.revise(tx, actor.id, numbers, moved)


async def possible(tx: GroupTransaction, trip: Trip) -> list[Expense]:
    """The latest spending from before the trip that is on no other trip, newest first."""
    return await expenses.latest_before(tx, trip, _MOST_OFFERED)
