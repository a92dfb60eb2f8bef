"""Showing each of a screen's hints once in a chat."""

from collections.abc import Collection
from dataclasses import replace

from markupsafe import Markup
from sqlalchemy import BigInteger, Table, Text, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.outbound.mail import Mail
from bot.delivery.outbound.screen import Screen, lines
from domain.core.store.tables import key, metadata

shown_hints = Table("shown_hints", metadata, key("chat_id", BigInteger), key("code", Text))

_TAKE = text("""
    INSERT INTO shown_hints SELECT id, unnest(CAST(:codes AS text[])) FROM chats WHERE id = :chat_id
    ON CONFLICT DO NOTHING RETURNING code
""")
_CARRY_OVER = text("""
    INSERT INTO shown_hints SELECT :new_id, code FROM shown_hints WHERE chat_id = :old_id
    ON CONFLICT DO NOTHING
""")


async def add_new(connection: AsyncConnection, mail: Mail) -> None:
    """Call it once the mail is final, so that a message which is dropped uses up no hint."""
    for place, posted in enumerate(mail.posted):
        if codes := await take(connection, posted.to.chat_id, posted.screen):
            mail.posted[place] = replace(posted, screen=showing(posted.screen, codes))


async def take(connection: AsyncConnection, chat_id: int, screen: Screen) -> set[str]:
    """The codes of the screen's hints that are new to the chat. They now count as shown."""
    if not screen.hints:
        return set()
    values = {"chat_id": chat_id, "codes": sorted(screen.hints)}
    return set((await connection.execute(_TAKE, values)).scalars())


async def carry_over(connection: AsyncConnection, old_id: int, new_id: int) -> None:
    """A group that becomes a supergroup has had its hints already."""
    await connection.execute(_CARRY_OVER, {"old_id": old_id, "new_id": new_id})


def showing(screen: Screen, codes: Collection[str]) -> Screen:
    new = (Markup("💡 ") + hint for code, hint in screen.hints.items() if code in codes)
    return replace(screen, text=lines(screen.text, *new))
