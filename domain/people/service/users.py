"""One Telegram user across their groups."""

from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model.members import Member
from domain.people.store import users


async def memberships(connection: AsyncConnection, user_id: int) -> list[tuple[int, Member, bool]]:
    """Each group's id, the newest first, their standing there, and whether they have a net."""
    return await users.memberships(connection, user_id)
