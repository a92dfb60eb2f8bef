"""Marking days away, and taking them back. Recorded expenses stay until they are shared again."""

from dataclasses import dataclass
from datetime import date

from domain.core.model.periods import Period
from domain.core.service.transaction import GroupTransaction
from domain.expenses.model.expenses import Expense
from domain.expenses.service import sharing
from domain.people.store import absences


@dataclass(frozen=True, slots=True)
class Withdrawn:
    member_id: int
    periods: list[Period]
    outdated: list[Expense]


async def mark(tx: GroupTransaction, member_id: int, period: Period) -> tuple[int, list[Expense]]:
    """The absence's id, and the expenses that now count other days."""
    return await absences.add(tx, member_id, period), await sharing.outdated(tx, member_id)


async def withdraw(tx: GroupTransaction, absence_id: int) -> Withdrawn | None:
    return await _withdrawn(tx, await absences.remove(tx, absence_id))


async def withdraw_days(tx: GroupTransaction, member_id: int, days: Period) -> Withdrawn | None:
    """The rest of an absence that reaches beyond these days stays."""
    touched = (await absences.during(tx, days)).get(member_id, [])
    for absence in touched:
        await absences.remove_exactly(tx, member_id, absence)
        for rest in absence.outside(days):
            await absences.add(tx, member_id, rest)
    return await _withdrawn(tx, [(member_id, absence.within(days)) for absence in touched])


async def covering(tx: GroupTransaction, member_id: int, day: date) -> Period | None:
    """The absence on that day that lasts the longest."""
    found = (await absences.during(tx, Period(day, day))).get(member_id, ())
    return max(found, key=lambda absence: absence.last, default=None)


async def _withdrawn(tx: GroupTransaction, removed: list[tuple[int, Period]]) -> Withdrawn | None:
    if not removed:
        return None
    member_id, periods = removed[0][0], [period for _, period in removed]
    return Withdrawn(member_id, periods, await sharing.outdated(tx, member_id))
