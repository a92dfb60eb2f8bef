"""The groups that know a user."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.store.tables import members


async def group_ids(connection: AsyncConnection, user_id: int) -> list[int]:
    """Ascending, which is the order in which to take several groups' locks."""
    known = select(members.c.group_id).where(members.c.user_id == user_id)
    return sorted((await connection.execute(known)).scalars())
