"""Following a group to the new id that it gets as a supergroup, however the bot hears of it.

The move is always made while handling an update of the new chat, so that no other update of that
chat runs meanwhile.
"""

import asyncio
import json
from functools import partial

import telegram
from sqlalchemy.ext.asyncio import AsyncEngine
from telegram.error import BadRequest, ChatMigrated, NetworkError, RetryAfter, TelegramError

from bot.chat import hints, registration
from bot.chat.contexts import GroupContext, UpdateContext
from bot.chat.groups import run_in_group
from bot.delivery import chats
from bot.delivery.chats import Chat
from bot.delivery.inbound import inbox
from bot.delivery.inbound.arrivals import upgrade_notice
from bot.delivery.inbound.workers import Fetcher
from bot.delivery.outbound import outbox
from domain.core.model.events import Event
from domain.core.model.text import one_line

MOST_PROBES = 8
PROBE_SECONDS = 2
NOTICE_SECONDS = 3
BACKLOG_SECONDS = 20
LOOK_AGAIN_SECONDS = 0.05


class ChatUpgraded(Event):
    """Open payments and questions should be posted again in the new chat."""

    old_id: int


class YoungGroupFound(Event):
    """The new chat had begun a group of its own, which is to be adopted."""

    group_id: int
    fetcher: Fetcher


async def forward_notice(ctx: UpdateContext, old_id: int, new_id: int) -> None:
    """Hand the old chat's notice to the new chat."""
    await inbox.store(ctx.connection, [upgrade_notice(old_id, new_id)])


async def earlier_id(ctx: UpdateContext, seen: telegram.Chat, user_id: int | None) -> int | None:
    """The group that an unknown supergroup used to be, if that can be found out by now."""
    for payload in await inbox.waiting_upgrade_notices(ctx.connection):
        match json.loads(payload).get("message"):
            case {"chat": {"id": int(old_id)}, "migrate_to_chat_id": new_id} | {
                "chat": {"id": new_id},
                "migrate_from_chat_id": int(old_id),
            } if new_id == seen.id:
                return old_id
    title = one_line(seen.title or "")
    candidates = await chats.basic_groups_like(ctx.connection, title, user_id, MOST_PROBES)
    if not candidates:
        return None
    probe = partial(_probe, ctx.runtime.bot, candidates, seen.id)
    found, is_sure = ctx.fetcher.get("earlier id", probe)
    allowed = ctx.runtime.settings.allowed_chats
    if found is None and (not is_sure or (allowed and seen.id not in allowed)):
        ctx.fetcher.get("notice", _wait_for_notice)
    return found


async def follow(ctx: UpdateContext, old_id: int, seen: telegram.Chat) -> None:
    connection, allowed = ctx.connection, ctx.runtime.settings.allowed_chats
    if allowed and not allowed & {old_id, seen.id}:
        return
    old, new = await chats.find(connection, old_id), await chats.find(connection, seen.id)
    if old and old.id != old_id:
        return
    if await inbox.has_backlog(connection, old_id, ctx.claimed.id):
        wait = partial(_wait_for_backlog, ctx.runtime.engine, old_id, ctx.claimed.id)
        ctx.fetcher.get("backlog", wait)
    if old:
        await _move(ctx, old, seen.id, new)
    else:
        new = new or await registration.register_chat(connection, seen)
        await chats.create(connection, old_id, new.title, new.group_id, upgraded_to=new.id)
        await chats.change(connection, new.id, upgraded_from=old_id)


async def _move(ctx: UpdateContext, old: Chat, new_id: int, young: Chat | None) -> None:
    connection = ctx.connection

    async def readdress(group_ctx: GroupContext) -> Chat:
        await chats.change(connection, old.id, upgraded_to=new_id)
        if young is None:
            await chats.create(connection, new_id, old.title, old.group_id)
        await chats.change(
            connection,
            new_id,
            group_id=old.group_id,
            upgraded_from=old.id,
            added_by=old.added_by or (young and young.added_by),
            bot_is_admin=old.bot_is_admin or (young is not None and young.bot_is_admin),
            adopted_group_id=young and young.group_id,
        )
        await outbox.readdress(connection, old.id, new_id)
        await hints.carry_over(connection, old.id, new_id)
        moved = await chats.find(connection, new_id)
        assert moved is not None
        group_ctx.chat = moved
        group_ctx.tx.events.append(ChatUpgraded(old.id))
        return moved

    async def adopt(young_id: int, group_ctx: GroupContext) -> None:
        group_ctx.tx.events.append(YoungGroupFound(young_id, ctx.fetcher))

    moved = await run_in_group(ctx.runtime, connection, old, readdress, exclusive=True)
    if moved.adopted_group_id:
        adopt_it = partial(adopt, moved.adopted_group_id)
        await run_in_group(ctx.runtime, connection, moved, adopt_it, exclusive=True)


async def _probe(bot: telegram.Bot, old_ids: list[int], new_id: int) -> tuple[int | None, bool]:
    """Asking for an upgraded group's headcount fails, with an error that names its new id.

    Also returns whether Telegram has answered about every one.
    """

    async def has_become_it(old_id: int) -> bool | None:
        try:
            await bot.get_chat_member_count(old_id, read_timeout=PROBE_SECONDS)
        except ChatMigrated as error:
            return error.new_chat_id == new_id
        except TelegramError as error:
            is_transient = isinstance(error, NetworkError | RetryAfter)
            return None if is_transient and not isinstance(error, BadRequest) else False
        return False

    answers = await asyncio.gather(*map(has_become_it, old_ids))
    return old_ids[answers.index(True)] if any(answers) else None, None not in answers


async def _wait_for_notice() -> None:
    """The notice is given time to arrive, before the chat gets new books or is turned away."""
    await asyncio.sleep(NOTICE_SECONDS)


async def _wait_for_backlog(engine: AsyncEngine, chat_id: int, before_id: int) -> None:
    """What was said before the upgrade is handled first. Another process may be doing that."""
    loop = asyncio.get_running_loop()
    deadline = loop.time() + BACKLOG_SECONDS
    while loop.time() < deadline:
        async with engine.connect() as connection:
            if not await inbox.has_backlog(connection, chat_id, before_id):
                return
        await asyncio.sleep(LOOK_AGAIN_SECONDS)
