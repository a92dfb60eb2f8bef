"""Marking days away, and taking them back. Recorded expenses stay until they are shared again."""

from datetime import date

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.periods import Period
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.people.store import absences


async def since(tx: GroupTransaction, day: date) -> dict[int, list[Period]]:
    """The absences that end on that day or later, by member."""
    return await absences.during(tx, Period(day, date.max))


async def days_left(tx: GroupTransaction, member_id: int, day: date) -> Period | None:
    """From that day to the end of the member's absence, if they are away on it."""
    found = (await absences.during(tx, Period(day, day))).get(member_id)
    return Period(day, max(absence.last for absence in found)) if found else None


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def mark(tx: GroupTransaction, actor: Actor, member_id: int, period: Period) -> int:
    return await absences.add(tx, member_id, period)


@use_case(rights.SET_UP_GROUP)
async def withdraw(
    tx: GroupTransaction, actor: Actor, absence_id: int
) -> tuple[int, Period] | None:
    """Returns whose it was and when, or None if it was gone already."""
    return await absences.remove(tx, absence_id)


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def withdraw_days(
    tx: GroupTransaction, actor: Actor, member_id: int, days: Period | None
) -> list[Period]:
    """With no days given, all from today on. Returns the parts of absences that it removed."""
    days = days or Period(tx.today, date.max)
    overlapping = (await absences.during(tx, days)).get(member_id, [])
    for absence in overlapping:
        await absences.remove_exactly(tx, member_id, absence)
        for rest in absence.outside(days):
            await absences.add(tx, member_id, rest)
    return [absence.within(days) for absence in overlapping]
