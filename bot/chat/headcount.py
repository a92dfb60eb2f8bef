"""Counting a chat's members, and finding those who have left it.

A bot cannot list members. In a large group Telegram reports leavers only to an admin, so a bot
that is no admin has to ask about each member that it knows.
"""

import asyncio
import random
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import cast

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

# A reported arrival or departure ends a count at once. This is for reports that were lost.
COUNT_VALID_FOR = timedelta(days=30)
# For a count that failed, and for a chat that can grow without a report.
UNSURE_COUNT_VALID_FOR = timedelta(minutes=10)
# Service messages about leavers are reported to stop at about 50.
LARGE_CHAT_MEMBERS = 40
READ_TIMEOUT_SECONDS = 2
CHECK_SECONDS = 10
# Nobody is waiting for a reply to a sweep.
SWEEP_CHECK_SECONDS = 120
CONCURRENT_CHECKS = 8


@dataclass(frozen=True, slots=True)
class Headcount:
    total: int | None
    # Otherwise the next command counts again.
    is_current: bool
    leaver_user_ids: Sequence[int] = ()


async def count_heads(ctx: MemberContext) -> None:
    """Call it before "everyone" is charged."""
    chat, now = ctx.chat, ctx.tx.now
    is_sure = chat.headcount and _gets_leaver_updates(chat)
    valid_for = COUNT_VALID_FOR if is_sure else UNSURE_COUNT_VALID_FOR
    if _may_miss_leavers(chat) or not chat.headcount_at or now - chat.headcount_at >= valid_for:
        ask = partial(_count, ctx.runtime.bot, chat, ctx.tx.roster, CHECK_SECONDS)
        await _save(ctx.fetcher.get("headcount", ask), ctx)


async def after_counting(
    runtime: Runtime, group_id: int, charge: Callable[[], Awaitable[None]]
) -> None:
    """For a sweep. If Telegram must be asked first, both steps run in the background."""
    async with runtime.reading() as connection:
        chat = await chats.of_group(connection, group_id)
    if chat and chat.reachable and not _gets_leaver_updates(chat):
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
    count = await _count(runtime.bot, chat, group.roster, SWEEP_CHECK_SECONDS)
    # The chat's updates have gone on meanwhile, and one may have reported an arrival.
    count = replace(count, is_current=False)
    async with runtime.background.database_lock:
        if await sweep_group(runtime, group_id, partial(_save, count)):
            await charge()


def others_in_chat(ctx: GroupContext) -> bool:
    joined = sum(1 for member in ctx.tx.roster.active if member.user_id or member.username)
    # The count includes the bot.
    return (ctx.chat.headcount or 0) - 1 > joined


def _gets_leaver_updates(chat: Chat) -> bool:
    return chat.bot_is_admin or chat.is_basic_group


def _may_miss_leavers(chat: Chat) -> bool:
    is_large = chat.headcount is None or chat.headcount >= LARGE_CHAT_MEMBERS
    return is_large and not _gets_leaver_updates(chat)


async def _count(bot: Client, chat: Chat, roster: Roster, seconds: float) -> Headcount:
    """An unchanged count proves nothing, since an unreported newcomer may hide a leaver."""
    # A missing count is soon asked for again. An old count must not pass for a new one.
    heads, is_current = chat.headcount, not chat.headcount
    with suppress(TelegramError):
        heads = await bot.get_chat_member_count(chat.id, read_timeout=READ_TIMEOUT_SECONDS)
        is_current = True
    largest = replace(chat, headcount=max(heads or 0, chat.headcount or 0))
    if not _may_miss_leavers(largest):
        return Headcount(heads, is_current)
    user_ids = [member.user_id for member in roster.active if member.user_id]
    return Headcount(heads, is_current, await _leavers_among(bot, chat.id, user_ids, seconds))


async def _leavers_among(
    bot: Client, chat_id: int, user_ids: list[int], seconds: float
) -> list[int]:
    """A member stays if Telegram gives an error or does not answer in time."""
    # Shuffled, so that running out of time does not always pass over the same people.
    leavers, waiting = [], random.sample(user_ids, len(user_ids))

    async def worker() -> None:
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
            await asyncio.gather(*(worker() for _ in range(CONCURRENT_CHECKS)))
    return sorted(leavers)


async def _save(count: Headcount, ctx: GroupContext) -> None:
    counted_at = ctx.tx.now if count.is_current else None
    await ctx.change_chat(headcount=count.total, headcount_at=counted_at)
    for user_id in count.leaver_user_ids:
        await note_leaving(ctx, user_id)
