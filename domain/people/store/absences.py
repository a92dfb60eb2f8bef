"""The days that members are away."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import ColumnElement, delete, insert, select, update

from domain.core.model.periods import Period
from domain.core.store.scope import Scope
from domain.core.store.tables import absences


async def of_group(scope: Scope) -> list[tuple[int, Period]]:
    rows = await scope.run(
        select(absences).where(absences.c.group_id == scope.group_id).order_by(absences.c.id)
    )
    return [(row.member_id, Period(row.first_day, row.last_day)) for row in rows]


async def during(scope: Scope, period: Period) -> dict[int, list[Period]]:
    """The absences that touch the period, by member."""
    rows = await scope.run(
        select(absences)
        .where(
            absences.c.group_id == scope.group_id,
            absences.c.last_day >= period.first,
            absences.c.first_day <= period.last,
        )
        .order_by(absences.c.first_day)
    )
    found = defaultdict(list)
    for row in rows:
        found[row.member_id].append(Period(row.first_day, row.last_day))
    return found


async def add(scope: Scope, member_id: int, period: Period) -> int:
    """The same days said twice are one absence, so that one Undo takes them back."""
    row = {
        "group_id": scope.group_id,
        "member_id": member_id,
        "first_day": period.first,
        "last_day": period.last,
    }
    known: int | None = (await scope.run(select(absences.c.id).filter_by(**row))).scalar()
    if known:
        return known
    added = await scope.run(insert(absences).returning(absences.c.id), **row)
    absence_id: int = added.scalar_one()
    return absence_id


async def add_all(scope: Scope, added: Iterable[tuple[int, Period]]) -> None:
    rows = [
        {"group_id": scope.group_id, "member_id": who, "first_day": p.first, "last_day": p.last}
        for who, p in added
    ]
    if rows:
        await scope.connection.execute(insert(absences), rows)


async def remove(scope: Scope, absence_id: int) -> list[tuple[int, Period]]:
    """Whose it was and when, if it was still there."""
    return await _remove_where(scope, absences.c.id == absence_id)


async def remove_exactly(scope: Scope, member_id: int, period: Period) -> None:
    days = absences.c.first_day == period.first, absences.c.last_day == period.last
    await _remove_where(scope, absences.c.member_id == member_id, *days)


async def hand_over(scope: Scope, guest_id: int, member_id: int) -> None:
    await scope.run(
        update(absences)
        .where(absences.c.group_id == scope.group_id, absences.c.member_id == guest_id)
        .values(member_id=member_id)
    )


async def _remove_where(scope: Scope, *conditions: ColumnElement[bool]) -> list[tuple[int, Period]]:
    rows = await scope.run(
        delete(absences)
        .where(absences.c.group_id == scope.group_id, *conditions)
        .returning(absences)
    )
    return [(row.member_id, Period(row.first_day, row.last_day)) for row in rows]
