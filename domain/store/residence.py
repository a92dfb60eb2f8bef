"""The days on which members joined and left."""

from collections.abc import Collection, Iterable
from dataclasses import asdict

from sqlalchemy import BigInteger, Boolean, ColumnElement, Date, Table, delete, func, insert, select

from domain.model.residence import MembershipChange
from domain.store.scope import Scope
from domain.store.tables import key, metadata, required

membership_changes = Table(
    "membership_changes",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("member_id", BigInteger),
    required("day", Date),
    required("joined", Boolean),
)

_COLUMNS = membership_changes.c


async def of_group(scope: Scope) -> list[MembershipChange]:
    rows = await scope.run(
        select(_COLUMNS.member_id, _COLUMNS.day, _COLUMNS.joined)
        .where(_COLUMNS.group_id == scope.group_id)
        .order_by(_COLUMNS.id)
    )
    return [MembershipChange(*row) for row in rows]


async def record(scope: Scope, change: MembershipChange) -> None:
    """Joining and leaving on one day cancel out."""
    opposite = (_COLUMNS.day == change.day, _COLUMNS.joined != change.joined)
    if not await _remove_last(scope, change.member_id, *opposite):
        await add_all(scope, [change])


async def forget_leaving(scope: Scope, member_id: int) -> bool:
    """False if the member's last change was no leaving."""
    return await _remove_last(scope, member_id, ~_COLUMNS.joined)


async def add_all(scope: Scope, changes: Iterable[MembershipChange]) -> None:
    if rows := [{"group_id": scope.group_id, **asdict(change)} for change in changes]:
        await scope.connection.execute(insert(membership_changes), rows)


async def forget(scope: Scope, member_ids: Collection[int]) -> None:
    await scope.run(
        delete(membership_changes).where(
            _COLUMNS.group_id == scope.group_id, _COLUMNS.member_id.in_(member_ids)
        )
    )


async def _remove_last(scope: Scope, member_id: int, *conditions: ColumnElement[bool]) -> bool:
    last = select(func.max(_COLUMNS.id)).where(
        _COLUMNS.group_id == scope.group_id, _COLUMNS.member_id == member_id
    )
    is_last = _COLUMNS.id == last.correlate(None).scalar_subquery()
    return (await scope.run(delete(membership_changes).where(is_last, *conditions))).rowcount == 1
