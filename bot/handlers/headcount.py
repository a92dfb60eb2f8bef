"""A bot cannot list a chat's members, but it can tell that there are more than it knows."""

from dataclasses import replace
from datetime import timedelta

from telegram.error import TelegramError

from bot.conversation.turn import Occasion, Turn
from bot.delivery import chats

HEADCOUNT_LASTS = timedelta(minutes=10)


async def count_heads(turn: Turn) -> None:
    chat, now = turn.chat, turn.work.now
    if chat.headcount_at and now - chat.headcount_at < HEADCOUNT_LASTS:
        return

    async def ask_telegram() -> int | None:
        try:
            return await turn.runtime.bot.get_chat_member_count(chat.id, read_timeout=2)
        except TelegramError:
            return chat.headcount

    headcount = turn.outside.get("headcount", ask_telegram)
    await chats.change(turn.connection, chat.id, headcount=headcount, headcount_at=now)
    turn.chat = replace(chat, headcount=headcount, headcount_at=now)


def others_in_chat(occasion: Occasion) -> bool:
    joined = sum(1 for member in occasion.work.roster.active if member.user_id or member.username)
    # The bot is one of the heads.
    return (occasion.chat.headcount or 0) - 1 > joined
