"""A bot cannot list a chat's members, but it can count them, and ask about those that it knows.

In a large group, Telegram tells only an admin who has left. Elsewhere the bot has to ask.
"""

import asyncio
import random
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import Any, cast

from telegram.error import RetryAfter, TelegramError

from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.membership import note_leaving
from bot.chat.runtime import Runtime
from bot.chat.sweeps import sweep_group
from bot.delivery import chats
from bot.delivery.chats import Chat
from bot.delivery.client import Client
from domain.core.model.members import Roster
from domain.core.store import groups
from domain.core.store.scope import Scope

COUNT_LASTS = timedelta(minutes=10)
# Service messages about leavers are reported to stop at about 50.
LARGE_FROM_HEADS = 40
ANSWER_SECONDS = 2
ROLL_CALL_SECONDS = 10
# Nobody is waiting for a reply to a sweep.
SWEEP_ROLL_CALL_SECONDS = 120
MOST_AT_ONCE = 8


@dataclass(frozen=True, slots=True)
class Count:
    heads: int | None
    leaver_user_ids: Sequence[int] = ()


async def count_heads(ctx: MemberContext) -> None:
    """Call it before "everyone" is charged."""
    chat, now = ctx.chat, ctx.tx.now
    if _may_miss_leavers(chat) or not chat.headcount_at or now - chat.headcount_at >= COUNT_LASTS:
        ask = partial(_count, ctx.runtime.bot, chat, ctx.tx.roster, ROLL_CALL_SECONDS)
        await _note(ctx.outside.get("headcount", ask), ctx)


async def after_counting(
    runtime: Runtime, group_id: int, charge: Callable[[], Awaitable[None]]
) -> None:
    """For a sweep. Where Telegram has to be asked first, both run apart from the other groups."""
    async with runtime.engine.connect() as connection:
        chat = await chats.of_group(connection, group_id)
    if chat and chat.reachable and not _always_hears_of_leavers(chat):
        runtime.background.start(
            group_id, partial(_count_and_charge, runtime, group_id, chat, charge)
        )
    else:
        await charge()


async def _count_and_charge(
    runtime: Runtime, group_id: int, chat: Chat, charge: Callable[[], Awaitable[None]]
) -> None:
    async with runtime.background.database_lock, runtime.engine.connect() as connection:
        group, _ = await groups.load(Scope(connection, runtime.runner.currencies, group_id))
    count = await _count(runtime.bot, chat, group.roster, SWEEP_ROLL_CALL_SECONDS)
    async with runtime.background.database_lock:
        if await sweep_group(runtime, group_id, partial(_note, count)):
            await charge()


def others_in_chat(ctx: GroupContext) -> bool:
    joined = sum(1 for member in ctx.tx.roster.active if member.user_id or member.username)
    # The bot is one of the heads.
    return (ctx.chat.headcount or 0) - 1 > joined


def _always_hears_of_leavers(chat: Chat) -> bool:
    return chat.bot_is_admin or chat.is_basic_group


def _may_miss_leavers(chat: Chat) -> bool:
    is_large = chat.headcount is None or chat.headcount >= LARGE_FROM_HEADS
    return is_large and not _always_hears_of_leavers(chat)


async def _count(bot: Client, chat: Chat, roster: Roster, seconds: float) -> Count:
    """An unchanged headcount proves nothing: Telegram need not report a newcomer either."""
    heads = chat.headcount
    with suppress(TelegramError):
        heads = await bot.get_chat_member_count(chat.id, read_timeout=ANSWER_SECONDS)
    at_its_largest = replace(chat, headcount=max(heads or 0, chat.headcount or 0))
    if not _may_miss_leavers(at_its_largest):
        return Count(heads)
    user_ids = [member.user_id for member in roster.active if member.user_id]
    return Count(heads, await _leavers_among(bot, chat.id, user_ids, seconds))


async def _leavers_among(
    bot: Client, chat_id: int, user_ids: list[int], seconds: float
) -> list[int]:
    """Whoever Telegram will not say anything of, or not in time, stays."""
    # Shuffled, so that running out of time does not always pass over the same people.
    leavers, waiting = [], random.sample(user_ids, len(user_ids))

    async def ask_in_turn() -> None:
        while waiting:
            user_id = waiting.pop()
            try:
                if await bot.has_left(chat_id, user_id):
                    leavers.append(user_id)
            except RetryAfter as flood:
                await asyncio.sleep(cast(timedelta, flood.retry_after).total_seconds())
                waiting.append(user_id)
            except TelegramError:
                continue

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await asyncio.gather(*(ask_in_turn() for _ in range(MOST_AT_ONCE)))
    return sorted(leavers)


async def _note(count: Count, ctx: GroupContext) -> None:
    facts: dict[str, Any] = {"headcount": count.heads, "headcount_at": ctx.tx.now}
    await chats.change(ctx.tx.connection, ctx.chat.id, **facts)
    ctx.chat = replace(ctx.chat, **facts)
    for user_id in count.leaver_user_ids:
        await note_leaving(ctx, user_id)
