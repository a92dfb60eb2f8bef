"""The days on which members joined and left."""

from collections.abc import Collection, Iterable
from dataclasses import asdict
from datetime import date

from sqlalchemy import BigInteger, Boolean, ColumnElement, Date, Table, delete, func, insert, select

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


async def of_group(scope: Scope) -> list[MembershipChange]:
    rows = await scope.run(
        select(_COLUMNS.member_id, _COLUMNS.day, _COLUMNS.joined, _COLUMNS.is_stated)
        .where(_COLUMNS.group_id == scope.group_id)
        .order_by(_COLUMNS.id)
    )
    return [MembershipChange(*row) for row in rows]


async def latest_day(scope: Scope) -> date:
    latest = select(func.max(_COLUMNS.day)).where(_COLUMNS.group_id == scope.group_id)
    return (await scope.run(latest)).scalar() or date.min


async def record(scope: Scope, change: MembershipChange, *, may_cancel: bool = True) -> None:
    """Joining and leaving on one day cancel out."""
    opposite = (_COLUMNS.day == change.day, _COLUMNS.joined != change.joined)
    if not (may_cancel and await _remove_last(scope, change.member_id, *opposite)):
        await add_all(scope, [change])


async def restate(scope: Scope, change: MembershipChange) -> None:
    """Replace the member's last change, if it is of the same kind, and all from this day on."""
    await _remove_last(scope, change.member_id, _COLUMNS.joined == change.joined)
    await forget(scope, [change.member_id], since=change.day)
    await add_all(scope, [change])


async def forget_leaving(scope: Scope, member_id: int) -> bool:
    """Remove the member's last change if it was a leaving, and say whether it was."""
    return await _remove_last(scope, member_id, ~_COLUMNS.joined)


async def add_all(scope: Scope, changes: Iterable[MembershipChange]) -> None:
    if rows := [{"group_id": scope.group_id, **asdict(change)} for change in changes]:
        await scope.connection.execute(insert(membership_changes), rows)


async def forget(scope: Scope, member_ids: Collection[int], since: date = date.min) -> None:
    ours = delete(membership_changes).filter_by(group_id=scope.group_id)
    await scope.run(ours.where(_COLUMNS.member_id.in_(member_ids), _COLUMNS.day >= since))


async def _remove_last(scope: Scope, member_id: int, *conditions: ColumnElement[bool]) -> bool:
    last = select(func.max(_COLUMNS.id)).where(
        _COLUMNS.group_id == scope.group_id, _COLUMNS.member_id == member_id
    )
    is_last = _COLUMNS.id == last.correlate(None).scalar_subquery()
    return (await scope.run(delete(membership_changes).where(is_last, *conditions))).rowcount == 1
