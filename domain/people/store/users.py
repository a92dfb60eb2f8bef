"""Finding members by their Telegram user id."""

from collections.abc import Mapping

from sqlalchemy import BigInteger, Table, bindparam, exists, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model.members import Member, Standing
from domain.core.store.scope import Scope
from domain.core.store.tables import accounts, key, members, metadata, required

# Guests who, by an imported file, are Telegram users that the chat has not seen yet.
awaited_users = Table(
    "awaited_users",
    metadata,
    key("group_id", BigInteger),
    key("user_id", BigInteger),
    required("member_id", BigInteger),
)

_AWAITED = (
    select(awaited_users)
    .filter_by(group_id=bindparam("group"))
    .join(members, members.c.id == awaited_users.c.member_id)
    .where(members.c.user_id.is_(None), members.c.merged_into.is_(None))
)


async def awaited_ids(scope: Scope) -> dict[int, int]:
    """User ids by member id, for those who are still guests."""
    rows = await scope.run(_AWAITED, group=scope.group_id)
    return {row.member_id: row.user_id for row in rows}


async def awaited_guest_id(scope: Scope, user_id: int) -> int | None:
    awaited = await awaited_ids(scope)
    return next((guest_id for guest_id in awaited if awaited[guest_id] == user_id), None)


async def add_awaited(scope: Scope, user_ids_by_member: Mapping[int, int]) -> None:
    rows = [
        {"group_id": scope.group_id, "user_id": user_id, "member_id": member_id}
        for member_id, user_id in user_ids_by_member.items()
    ]
    if rows:
        await scope.run(insert(awaited_users).values(rows).on_conflict_do_nothing())


async def group_ids(connection: AsyncConnection, user_id: int) -> list[int]:
    known = select(members.c.group_id).where(members.c.user_id == user_id)
    return list((await connection.execute(known)).scalars())


async def memberships(connection: AsyncConnection, user_id: int) -> list[tuple[int, Member, bool]]:
    has_net = exists().where(accounts.c.member_id == members.c.id, accounts.c.net_minor != 0)
    theirs = select(members, has_net.label("has_net")).where(members.c.user_id == user_id)
    return [
        (
            row.group_id,
            Member(row.id, row.name, standing=Standing(row.standing), has_spoken=row.has_spoken),
            row.has_net,
        )
        for row in await connection.execute(theirs.order_by(members.c.group_id.desc()))
    ]
