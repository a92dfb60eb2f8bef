"""Group chats that a message never reached, because the bot was muted for days or removed."""

from sqlalchemy import BigInteger, Table, text
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.store.tables import key, metadata

lost_messages = Table("lost_messages", metadata, key("chat_id", BigInteger))

_NOTE = text("""
    INSERT INTO lost_messages SELECT id FROM chats WHERE id = :chat_id AND group_id IS NOT NULL
    ON CONFLICT DO NOTHING
""")
_GROUPS_TO_TELL = text("""
    SELECT DISTINCT current.group_id FROM lost_messages JOIN chats ON chats.id = chat_id
    JOIN chats AS current ON current.group_id = chats.group_id AND current.upgraded_to IS NULL
    WHERE current.reachable
""")
_TAKE = text("DELETE FROM lost_messages USING chats WHERE id = chat_id AND group_id = :group_id")


async def note(connection: AsyncConnection, chat_id: int) -> None:
    await connection.execute(_NOTE, {"chat_id": chat_id})


async def groups_to_tell(connection: AsyncConnection) -> list[int]:
    """Those where the bot may speak again."""
    return list(await connection.scalars(_GROUPS_TO_TELL))


async def take(connection: AsyncConnection, group_id: int) -> bool:
    """False if another process has just done so."""
    return bool((await connection.execute(_TAKE, {"group_id": group_id})).rowcount)
