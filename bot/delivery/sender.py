"""Sending what the outbox holds, at least once, whatever Telegram answers."""

import asyncio
from dataclasses import dataclass, field, replace
from datetime import timedelta

import structlog
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncEngine
from telegram import Bot
from telegram.error import BadRequest, Forbidden, RetryAfter, TelegramError

from bot.delivery import chats, leases, outbox, pacing, tables
from bot.delivery.bell import Bell
from bot.delivery.letters import Letter
from bot.delivery.outbox import Waiting

log = structlog.get_logger()

# More at once makes the HTTP client slower, not faster.
MOST_IN_FLIGHT = 12
FIRST_PAUSE = timedelta(milliseconds=500)
LONGEST_PAUSE = timedelta(seconds=30)
GIVE_UP_WHILE_MUTED = timedelta(days=2)


@dataclass
class Sender:
    engine: AsyncEngine
    bot: Bot
    bell: Bell
    paced: bool
    in_flight: set[asyncio.Task[None]] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._single_statements = self.engine.execution_options(isolation_level="AUTOCOMMIT")

    async def run(self, stopping: asyncio.Event) -> None:
        """Returns once `stopping` is set and nothing more can be sent right away."""
        while True:
            is_last_round = stopping.is_set() and not self.in_flight
            await self._start_some()
            if is_last_round and not self.in_flight:
                return
            await self.bell.wait()

    async def _start_some(self) -> None:
        try:
            async with self._single_statements.connect() as connection:
                claimed = await outbox.claim(connection, MOST_IN_FLIGHT - len(self.in_flight))
        except DBAPIError as error:
            log.warning("the database is not answering", error=type(error).__name__)
            return
        for waiting in claimed:
            task = asyncio.create_task(self._deliver(waiting))
            self.in_flight.add(task)
            task.add_done_callback(self._landed)

    def _landed(self, task: asyncio.Task[None]) -> None:
        self.in_flight.discard(task)
        self.bell.ring()
        if not task.cancelled() and task.exception():
            # Its lease runs out, and it is sent again.
            log.error("a letter's fate was not recorded", exc_info=task.exception())

    async def _deliver(self, waiting: Waiting) -> None:
        if self.paced:
            async with self.engine.begin() as connection:
                wait = await pacing.take_slot(connection, waiting.chat_id)
            if wait:
                return await self._postpone(waiting, wait)
        try:
            async with leases.renewed(self.engine, tables.outbox, waiting.id):
                message_id = await self._call(waiting)
        except TelegramError as error:
            return await self._failed(waiting, error)
        async with self._single_statements.connect() as connection:
            return await outbox.finish(connection, waiting, message_id)

    async def _call(self, waiting: Waiting) -> int | None:
        """The id of the new message, if one was made."""
        letter, chat_id = waiting.letter, waiting.chat_id
        if waiting.redraws:
            try:
                await letter.redraw(self.bot, chat_id, waiting.redraws)
            except BadRequest as error:
                if _says(error, "not modified"):
                    return None
                if not _says(error, "message to edit not found", "can't be edited"):
                    raise
            else:
                return None
        try:
            return (await letter.send(self.bot, chat_id, waiting.attachment)).message_id
        except BadRequest as error:
            if not (letter.thread_id and _says(error, "thread not found", "topic_closed")):
                raise
        in_general = replace(letter, thread_id=None, reply_to=None)
        return (await in_general.send(self.bot, chat_id, waiting.attachment)).message_id

    async def _failed(self, waiting: Waiting, error: TelegramError) -> None:
        log.warning("a letter was not sent", error=type(error).__name__, reason=error.message)
        is_muted = _says(error, "not enough rights", "topic_closed")
        if isinstance(error, RetryAfter):
            await self._postpone(waiting, error._retry_after)
        elif isinstance(error, Forbidden) or _says(error, "chat not found"):
            await self._drop(waiting, chat_is_closed=True)
        elif isinstance(error, BadRequest) and not (is_muted and waiting.age < GIVE_UP_WHILE_MUTED):
            await self._drop(waiting, chat_is_closed=False)
        else:
            pause = min(FIRST_PAUSE * 2 ** min(waiting.attempts, 10), LONGEST_PAUSE)
            await self._postpone(waiting, pause, failed=True)

    async def _postpone(self, waiting: Waiting, wait: timedelta, *, failed: bool = False) -> None:
        async with self._single_statements.connect() as connection:
            await outbox.postpone(connection, waiting, wait, failed=failed)
        self.bell.ring_after(wait.total_seconds())

    async def _drop(self, waiting: Waiting, *, chat_is_closed: bool) -> None:
        async with self.engine.begin() as connection:
            if chat_is_closed:
                await chats.change(connection, waiting.chat_id, reachable=False)
            await outbox.finish(connection, waiting)
            if waiting.letter.otherwise:
                chat_id, letter = waiting.letter.otherwise
                await outbox.queue(connection, chat_id, Letter.from_json(letter))


def _says(error: TelegramError, *phrases: str) -> bool:
    return any(phrase in error.message.lower() for phrase in phrases)
