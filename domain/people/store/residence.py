"""The days on which members joined and left."""

from collections.abc import Collection, Iterable
from dataclasses import asdict
from datetime import date

from sqlalchemy import BigInteger, Boolean, Date, Table, bindparam, delete, func, insert, select

from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, required
from domain.people.model.residence import MembershipChange

membership_changes = Table(
    "membership_changes",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("member_id", BigInteger),
    required("day", Date),
    required("joined", Boolean),
    required("is_stated", Boolean),
)

_COLUMNS = membership_changes.c

_IS_OURS = _COLUMNS.group_id == bindparam("group")
_IN_GROUP = (
    select(*_COLUMNS["member_id", "day", "joined", "is_stated"])
    .where(_IS_OURS)
    .order_by(_COLUMNS.id)
)
_LATEST_DAY = select(func.max(_COLUMNS.day)).where(_IS_OURS)
_INSERT = insert(membership_changes)
_LAST_ID = select(func.max(_COLUMNS.id)).where(_IS_OURS, _COLUMNS.member_id == bindparam("member"))
_REMOVE_LAST = delete(membership_changes).where(
    _COLUMNS.id == _LAST_ID.correlate(None).scalar_subquery(), _COLUMNS.joined == bindparam("kind")
)
_REMOVE_LAST_ON_DAY = _REMOVE_LAST.where(_COLUMNS.day == bindparam("on"))


async def of_group(scope: Scope) -> list[MembershipChange]:
    rows = await scope.run(_IN_GROUP, group=scope.group_id)
    return [MembershipChange(*row) for row in rows]


async def latest_day(scope: Scope) -> date:
    return (await scope.run(_LATEST_DAY, group=scope.group_id)).scalar() or date.min


async def record(scope: Scope, change: MembershipChange, *, may_cancel: bool = True) -> None:
    """Joining and leaving on one day cancel out."""
    if not (
        may_cancel
        and await _remove_last(scope, change.member_id, joined=not change.joined, day=change.day)
    ):
        await scope.run(_INSERT, group_id=scope.group_id, **asdict(change))


async def restate(scope: Scope, change: MembershipChange) -> None:
    """Replace the member's last change, if it is of the same kind, and all from this day on."""
    await _remove_last(scope, change.member_id, joined=change.joined)
    await forget(scope, [change.member_id], since=change.day)
    await add_all(scope, [change])


async def forget_leaving(scope: Scope, member_id: int) -> bool:
    """Remove the member's last change if it was a leaving, and say whether it was."""
    return await _remove_last(scope, member_id, joined=False)


async def add_all(scope: Scope, changes: Iterable[MembershipChange]) -> None:
    if rows := [{"group_id": scope.group_id, **asdict(change)} for change in changes]:
        await scope.connection.execute(_INSERT, rows)


async def forget(scope: Scope, member_ids: Collection[int], since: date = date.min) -> None:
    ours = delete(membership_changes).filter_by(group_id=scope.group_id)
    await scope.run(ours.where(_COLUMNS.member_id.in_(member_ids), _COLUMNS.day >= since))


async def _remove_last(
    scope: Scope, member_id: int, *, joined: bool, day: date | None = None
) -> bool:
    """Only if the member's last change is of this kind and, if one is given, of this day."""
    remove = _REMOVE_LAST_ON_DAY if day else _REMOVE_LAST
    removed = await scope.run(remove, group=scope.group_id, member=member_id, kind=joined, on=day)
    return removed.rowcount == 1
