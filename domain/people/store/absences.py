"""The days that members are away."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import BigInteger, Date, Table, bindparam, delete, insert, select, update

from domain.core.model.periods import Period
from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, required

absences = Table(
    "absences",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("member_id", BigInteger),
    required("first_day", Date),
    required("last_day", Date),
)

_IN_GROUP = select(absences).filter_by(group_id=bindparam("group")).order_by(absences.c.id)
_TOUCHING = _IN_GROUP.where(
    absences.c.last_day >= bindparam("first"), absences.c.first_day <= bindparam("last")
)


async def of_group(scope: Scope) -> list[tuple[int, Period]]:
    rows = await scope.run(_IN_GROUP, group=scope.group_id)
    return [(row.member_id, Period(row.first_day, row.last_day)) for row in rows]


async def during(scope: Scope, period: Period) -> dict[int, list[Period]]:
    """The absences that touch the period, by member, earliest first."""
    rows = await scope.run(_TOUCHING, group=scope.group_id, first=period.first, last=period.last)
    found = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.first_day):
        found[row.member_id].append(Period(row.first_day, row.last_day))
    return found


async def add(scope: Scope, member_id: int, period: Period) -> int:
    """The same days said twice are one absence, so that one Undo takes them back."""
    row = _row(scope, member_id, period)
    known = (await scope.run(select(absences.c.id).filter_by(**row))).scalar()
    new = insert(absences).returning(absences.c.id)
    return int(known or (await scope.run(new, **row)).scalar_one())


async def add_all(scope: Scope, added: Iterable[tuple[int, Period]]) -> None:
    if rows := [_row(scope, *absence) for absence in added]:
        await scope.connection.execute(insert(absences), rows)


async def remove(scope: Scope, absence_id: int) -> tuple[int, Period] | None:
    """Returns whose it was and when, if it was still there."""
    ours = delete(absences).filter_by(group_id=scope.group_id, id=absence_id)
    row = (await scope.run(ours.returning(absences))).first()
    return (row.member_id, Period(row.first_day, row.last_day)) if row else None


async def remove_exactly(scope: Scope, member_id: int, period: Period) -> None:
    await scope.run(delete(absences).filter_by(**_row(scope, member_id, period)))


async def hand_over(scope: Scope, guest_id: int, member_id: int) -> None:
    theirs = update(absences).filter_by(group_id=scope.group_id, member_id=guest_id)
    await scope.run(theirs.values(member_id=member_id))


def _row(scope: Scope, member_id: int, period: Period) -> dict[str, Any]:
    days = {"first_day": period.first, "last_day": period.last}
    return {"group_id": scope.group_id, "member_id": member_id, **days}
