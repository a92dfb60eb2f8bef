"""Registering chats and their speakers, and keeping what is stored of them up to date."""

from dataclasses import replace
from typing import Any

import telegram
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.chat.contexts import GroupContext
from bot.chat.incoming import Speaker
from bot.delivery import chats
from bot.delivery.chats import Chat
from bot.delivery.outbound import outbox
from bot.language.catalogs import language_for
from domain.core.model.actors import Actor
from domain.core.model.members import Member
from domain.core.model.text import one_line
from domain.people.service import membership, settings


async def register_chat(connection: AsyncConnection, seen: telegram.Chat) -> Chat:
    group_id = None if seen.type == seen.PRIVATE else await settings.start(connection)
    title, is_basic = one_line(seen.title or ""), seen.type == seen.GROUP
    return await chats.create(connection, seen.id, title, group_id, is_basic_group=is_basic)


async def register_speaker(
    ctx: GroupContext, speaker: Speaker, *, has_spoken: bool = False
) -> Member:
    """`has_spoken` says that they have addressed the bot in the group's own chat."""
    return await membership.note_user(
        ctx.tx, Actor.system(), speaker.user_id, speaker.name, speaker.username, has_spoken
    )


async def note_activity(ctx: GroupContext, seen: telegram.Chat, thread_id: int | None) -> None:
    """Someone spoke to the bot in the group's chat."""
    if seen.id == ctx.chat.id:
        ctx.chat = await _refreshed(
            ctx.tx.connection,
            ctx.chat,
            title=one_line(seen.title or ""),
            thread_id=thread_id,
            active_on=ctx.tx.now.date(),
        )


async def note_private(connection: AsyncConnection, chat: Chat, speaker: Speaker) -> Chat:
    return await _refreshed(connection, chat, language=language_for(speaker.language))


async def _refreshed(connection: AsyncConnection, chat: Chat, **facts: Any) -> Chat:
    facts["reachable"] = True
    changed = {name: fact for name, fact in facts.items() if getattr(chat, name) != fact}
    if changed:
        await chats.change(connection, chat.id, **changed)
    if not chat.reachable:
        await outbox.wake(connection, chat.id)
    return replace(chat, **changed)
