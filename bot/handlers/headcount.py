"""A bot cannot list a chat's members, but it can count them, and ask about those that it knows.

In a large group, Telegram tells only an admin who has left. Elsewhere the bot has to ask.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from telegram.error import TelegramError

from bot.conversation.membership import note_leaving
from bot.conversation.routes import routes
from bot.conversation.runtime import Runtime
from bot.conversation.sweeping import sweep_group
from bot.conversation.turn import Occasion, Turn
from bot.delivery import chats
from bot.delivery.chats import Chat
from bot.delivery.client import Client
from domain.model.members import Roster
from domain.store import groups, schedules
from domain.store.scope import Scope

COUNT_LASTS = timedelta(minutes=10)
# Service messages about leavers are reported to stop at about 50.
LARGE_FROM_HEADS = 40
ANSWER_SECONDS = 2
ROLL_CALL_SECONDS = 10
MOST_AT_ONCE = 8
MOST_ALWAYS_ASKED = 24


@dataclass(frozen=True, slots=True)
class Count:
    heads: int | None
    leaver_user_ids: Sequence[int] = ()


async def count_heads(turn: Turn) -> None:
    """Call it before "everyone" is charged."""
    chat, now = turn.chat, turn.work.now
    if _may_miss_leavers(chat) or not chat.headcount_at or now - chat.headcount_at >= COUNT_LASTS:
        ask = partial(_count, turn.runtime.bot, chat, turn.work.roster, now)
        await _note(turn.outside.get("headcount", ask), turn)


@routes.sweep
async def count_before_repeating(runtime: Runtime) -> None:
    """Sweeps run in the order of their modules' names, so this is before the one that posts."""
    async with runtime.engine.connect() as connection:
        group_ids = dict.fromkeys(group_id for group_id, _ in await schedules.due(connection))
    for group_id in group_ids:
        async with runtime.engine.connect() as connection:
            chat = await chats.of_group(connection, group_id)
            if not (chat and chat.reachable and _may_miss_leavers(chat)):
                continue
            group, now = await groups.load(Scope(connection, runtime.books.currencies, group_id))
        count = await _count(runtime.bot, chat, group.roster, now)
        await sweep_group(runtime, group_id, partial(_note, count))


def others_in_chat(occasion: Occasion) -> bool:
    joined = sum(1 for member in occasion.work.roster.active if member.user_id or member.username)
    # The bot is one of the heads.
    return (occasion.chat.headcount or 0) - 1 > joined


def _may_miss_leavers(chat: Chat) -> bool:
    is_large = chat.headcount is None or chat.headcount >= LARGE_FROM_HEADS
    return is_large and not (chat.bot_is_admin or chat.is_basic_group)


async def _count(bot: Client, chat: Chat, roster: Roster, now: datetime) -> Count:
    try:
        heads = await bot.get_chat_member_count(chat.id, read_timeout=ANSWER_SECONDS)
    except TelegramError:
        return Count(chat.headcount)
    user_ids = [member.user_id for member in roster.active if member.user_id]
    # A newcomer hides a leaver from the count. So an unchanged one is trusted only for the day,
    # and only where asking about everyone would be slow.
    is_todays = chat.headcount_at is not None and chat.headcount_at.date() == now.date()
    is_trusted = is_todays and heads == chat.headcount and len(user_ids) > MOST_ALWAYS_ASKED
    at_its_largest = replace(chat, headcount=max(heads, chat.headcount or 0))
    if is_trusted or not _may_miss_leavers(at_its_largest):
        return Count(heads)
    return Count(heads, await _leavers_among(bot, chat.id, user_ids))


async def _leavers_among(bot: Client, chat_id: int, user_ids: list[int]) -> list[int]:
    """Whoever Telegram will not say anything of, or not in time, stays."""
    leavers, waiting = [], iter(user_ids)

    async def ask_in_turn() -> None:
        for user_id in waiting:
            with suppress(TelegramError):
                if await bot.has_left(chat_id, user_id):
                    leavers.append(user_id)

    with suppress(TimeoutError):
        async with asyncio.timeout(ROLL_CALL_SECONDS):
            await asyncio.gather(*(ask_in_turn() for _ in range(MOST_AT_ONCE)))
    return sorted(leavers)


async def _note(count: Count, occasion: Occasion) -> None:
    facts: dict[str, Any] = {"headcount": count.heads, "headcount_at": occasion.work.now}
    await chats.change(occasion.work.connection, occasion.chat.id, **facts)
    occasion.chat = replace(occasion.chat, **facts)
    for user_id in count.leaver_user_ids:
        await note_leaving(occasion, user_id)
