"""Telegram chats, the groups that they belong to, and the messages that never reached them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
    Date,
    Select,
    Table,
    bindparam,
    cast,
    func,
    insert,
    or_,
    select,
    text,
    update,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.tables import chats
from domain.core.store.clock import NOW
from domain.core.store.pipeline import defer
from domain.core.store.tables import groups, key, members, metadata

_BY_ID = select(chats).where(chats.c.id == bindparam("id"))
_OF_GROUP = select(chats).where(chats.c.group_id == bindparam("id"), chats.c.upgraded_to.is_(None))

lost_messages = Table("lost_messages", metadata, key("chat_id", BigInteger))

_NOTE_LOST = text("""
    INSERT INTO lost_messages SELECT id FROM chats WHERE id = :chat_id AND group_id IS NOT NULL
    ON CONFLICT DO NOTHING
""")
_GROUPS_WITH_LOST = text("""
    SELECT DISTINCT current.group_id FROM lost_messages JOIN chats ON chats.id = chat_id
    JOIN chats AS current ON current.group_id = chats.group_id AND current.upgraded_to IS NULL
    WHERE current.reachable
""")
_CLEAR_LOST = text(
    "DELETE FROM lost_messages USING chats WHERE id = chat_id AND group_id = :group_id"
)

_LANGUAGE = (
    select(func.coalesce(groups.c.language, chats.c.language))
    .select_from(chats.outerjoin(groups, groups.c.id == chats.c.group_id))
    .where(chats.c.id == bindparam("id"))
)
_INSERT = insert(chats).values(active_on=cast(NOW, Date)).returning(chats)
_UPDATE = update(chats).where(chats.c.id == bindparam("chat"))


@dataclass(frozen=True, slots=True)
class Chat:
    id: int
    group_id: int | None
    title: str
    upgraded_to: int | None
    added_by: int | None
    # Only for a private chat. A group's language is in its settings.
    language: str | None
    # False while the bot is blocked, kicked or muted there.
    reachable: bool
    # The forum topic where the bot was last spoken to.
    thread_id: int | None
    headcount: int | None
    headcount_at: datetime | None
    active_on: date
    # Only such a group can be upgraded, which gives it a new id.
    is_basic_group: bool
    bot_is_admin: bool
    upgraded_from: int | None
    # The group that was created for this chat before it was known to be an upgrade.
    adopted_group_id: int | None
    # Its earlier messages may be missing from the message log.
    logged_since: datetime

    def is_allowed(self, allowed_ids: Collection[int]) -> bool:
        """An empty list allows all. Either id of an upgraded group allows it."""
        return not allowed_ids or self.id in allowed_ids or self.upgraded_from in allowed_ids


async def find(connection: AsyncConnection, chat_id: int) -> Chat | None:
    """The chat, or the supergroup that it has become."""
    row = (await connection.execute(_BY_ID, {"id": chat_id})).first()
    if row and row.upgraded_to:
        return await find(connection, row.upgraded_to)
    return Chat(*row) if row else None


async def of_group(connection: AsyncConnection, group_id: int) -> Chat | None:
    row = (await connection.execute(_OF_GROUP, {"id": group_id})).first()
    return Chat(*row) if row else None


async def of_adopted(connection: AsyncConnection, group_id: int) -> Chat | None:
    """The chat as it was before this group was merged into the upgraded one."""
    its_chat = select(chats).where(chats.c.adopted_group_id == group_id)
    row = (await connection.execute(its_chat)).first()
    return replace(Chat(*row), group_id=group_id) if row else None


async def of_member(connection: AsyncConnection, group_id: int, user_id: int) -> Chat | None:
    """The group's chat, if the group knows this user."""
    theirs = _OF_GROUP.where(chats.c.group_id.in_(_groups_of(user_id)))
    row = (await connection.execute(theirs, {"id": group_id})).first()
    return Chat(*row) if row else None


async def language_of(connection: AsyncConnection, chat_id: int) -> str | None:
    return (await connection.execute(_LANGUAGE, {"id": chat_id})).scalar()


async def active_since(connection: AsyncConnection, day: date) -> Sequence[Any]:
    """The reachable group chats that have been used since, with their language and time zone."""
    columns = *chats.c["id", "group_id", "thread_id"], *groups.c["language", "timezone"]
    active = select(*columns).join(groups, groups.c.id == chats.c.group_id)
    is_current = chats.c.upgraded_to.is_(None), chats.c.reachable
    return (await connection.execute(active.where(*is_current, chats.c.active_on >= day))).all()


async def basic_groups_like(
    connection: AsyncConnection, title: str, user_id: int | None, count: int
) -> list[int]:
    """The chats that a supergroup may have been, likeliest first. An upgrade keeps the title."""
    same_title, knows_user = chats.c.title == title, chats.c.group_id.in_(_groups_of(user_id or 0))
    likeliest = (
        select(chats.c.id)
        .where(chats.c.is_basic_group, chats.c.upgraded_to.is_(None))
        .where(or_(same_title, knows_user))
        .order_by(knows_user.desc(), same_title.desc(), chats.c.active_on.desc())
    )
    return list((await connection.execute(likeliest.limit(count))).scalars())


async def is_known_in(connection: AsyncConnection, user_id: int, chat_ids: Collection[int]) -> bool:
    theirs = select(chats).where(
        chats.c.id.in_(chat_ids), chats.c.group_id.in_(_groups_of(user_id))
    )
    return (await connection.execute(theirs.limit(1))).first() is not None


async def create(
    connection: AsyncConnection, chat_id: int, title: str, group_id: int | None, **facts: Any
) -> Chat:
    row = {"id": chat_id, "title": title, "group_id": group_id, **facts}
    return Chat(**(await connection.execute(_INSERT, row)).mappings().one())


async def change(connection: AsyncConnection, chat_id: int, **values: Any) -> None:
    await defer(connection, _UPDATE, {"chat": chat_id, **values})


async def expire_headcounts(connection: AsyncConnection) -> None:
    """For when reports of arrivals and departures have been lost."""
    counted = update(chats).where(chats.c.headcount_at.is_not(None))
    await connection.execute(counted.values(headcount_at=None))


async def note_lost_message(connection: AsyncConnection, chat_id: int) -> None:
    """A message was dropped because the bot was muted for days, or removed."""
    await connection.execute(_NOTE_LOST, {"chat_id": chat_id})


async def groups_with_lost_messages(connection: AsyncConnection) -> list[int]:
    """Only those where the bot can post again."""
    return list(await connection.scalars(_GROUPS_WITH_LOST))


async def clear_lost_messages(connection: AsyncConnection, group_id: int) -> bool:
    """False if another process has just done so."""
    return bool((await connection.execute(_CLEAR_LOST, {"group_id": group_id})).rowcount)


def _groups_of(user_id: int) -> Select[int]:
    return select(members.c.group_id).where(members.c.user_id == user_id)
