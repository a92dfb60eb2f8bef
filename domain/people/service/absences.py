"""Marking days away, and taking them back. Recorded expenses stay until they are shared again."""

from datetime import date, timedelta
from typing import NamedTuple

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.periods import Period
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.people.store import absences


class Marked(NamedTuple):
    absence_id: int
    period: Period


async def since(tx: GroupTransaction, day: date) -> dict[int, list[Period]]:
    """The absences that end on that day or later, by member."""
    return await absences.during(tx, Period(day, date.max))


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


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def come_back(
    tx: GroupTransaction, actor: Actor, member_id: int, day: date
) -> Marked | list[Period]:
    """End the absence that covers `day`, and return the parts of it that were removed.

    If none does and the day is still to come, the member is marked away until then.
    """
    covering = (await absences.during(tx, Period(day, day))).get(member_id, ())
    if not covering and day > tx.today:
        period = Period(tx.today, day - timedelta(days=1))
        return Marked(await mark(tx, actor, member_id, period), period)
    last = max((absence.last for absence in covering), default=day)
    return await withdraw_days(tx, actor, member_id, Period(day, last))
