"""Answering a tap. Not through the outbox: Telegram waits for it only a few seconds."""

import asyncio
from datetime import timedelta

import structlog
from telegram import Bot
from telegram.constants import CallbackQueryLimit
from telegram.error import TelegramError

from bot.delivery.failures import Failure, asked_to_wait, failure_of
from bot.delivery.outbound.screen import plain, shortened

log = structlog.get_logger()

ATTEMPTS = 3
PAUSE = timedelta(milliseconds=200)
TOO_LATE = timedelta(seconds=10)


async def answer(bot: Bot, query_id: str, text: str | None, pop_up: bool) -> None:
    # The limit counts UTF-16 units, of which an emoji takes two.
    most = CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH
    shown = plain(text or "")
    shown = shortened(shown, most - sum(ord(letter) > 0xFFFF for letter in shown[:most]))
    for _ in range(ATTEMPTS):
        try:
            await bot.answer_callback_query(query_id, shown or None, show_alert=pop_up)
            return
        except TelegramError as error:
            log.warning("a tap was not answered", error=type(error).__name__)
            pause = asked_to_wait(error) or PAUSE
            if failure_of(error) is not Failure.PASSING or pause > TOO_LATE:
                return
        await asyncio.sleep(pause.total_seconds())
