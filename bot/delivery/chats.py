"""Telegram chats, and the groups that they are aliases of."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import Date, bindparam, cast, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.tables import chats
from domain.store.clock import NOW

_BY_ID = select(chats).where(chats.c.id == bindparam("id"))
_OF_GROUP = select(chats).where(chats.c.group_id == bindparam("id"), chats.c.upgraded_to.is_(None))


@dataclass(frozen=True, slots=True)
class Chat:
    id: int
    group_id: int | None
    title: str
    upgraded_to: int | None
    added_by: int | None
    # A private chat's. A group keeps its own.
    language: str | None
    reachable: bool
    # The forum topic where the bot was last spoken to.
    thread_id: int | None
    headcount: int | None
    headcount_at: datetime | None
    active_on: date


async def find(connection: AsyncConnection, chat_id: int) -> Chat | None:
    """The chat, or the supergroup that it has become."""
    row = (await connection.execute(_BY_ID, {"id": chat_id})).first()
    if row and row.upgraded_to:
        return await find(connection, row.upgraded_to)
    return Chat(*row) if row else None


async def of_group(connection: AsyncConnection, group_id: int) -> Chat | None:
    row = (await connection.execute(_OF_GROUP, {"id": group_id})).first()
    return Chat(*row) if row else None


async def create(
    connection: AsyncConnection, chat_id: int, title: str, group_id: int | None
) -> Chat:
    new = insert(chats).values(
        id=chat_id, title=title, group_id=group_id, active_on=cast(NOW, Date)
    )
    return Chat(**(await connection.execute(new.returning(chats))).mappings().one())


async def change(connection: AsyncConnection, chat_id: int, **values: Any) -> None:
    await connection.execute(update(chats).where(chats.c.id == chat_id).values(**values))
