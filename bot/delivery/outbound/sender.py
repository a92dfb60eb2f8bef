"""Sending what the outbox holds, at least once, whatever Telegram answers."""

import asyncio
import time
from dataclasses import dataclass, field
from datetime import timedelta

import structlog
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncEngine
from telegram.error import ChatMigrated, TelegramError

from bot.delivery import chats, queues, tables
from bot.delivery.client import Client
from bot.delivery.inbound import inbox
from bot.delivery.inbound.arrivals import upgrade_notice
from bot.delivery.outbound import outbox, pacing
from bot.delivery.outbound.messages import OutboxMessage
from bot.delivery.outbound.outbox import ClaimedMessage, Sent
from bot.delivery.outbound.send_fallbacks import SendAttempt
from bot.delivery.queues import Wakeup
from bot.delivery.telegram_errors import Failure, asked_to_wait, failure_of

log = structlog.get_logger()

# More at once makes the HTTP client slower, not faster.
MOST_IN_FLIGHT = 12
# A slow send frees its slot, so that slow chats do not delay the others.
SLOW_SECONDS = 0.5
MOST_SLOW = 100
# While several chats are busy, messages are claimed a batch at a time. An idle bot never waits.
GATHER_SECONDS = 0.025
FIRST_PAUSE = timedelta(milliseconds=500)
LONGEST_PAUSE = timedelta(seconds=15)
GIVE_UP_WHILE_MUTED = timedelta(days=2)


@dataclass
class Sender:
    engine: AsyncEngine
    bot: Client
    wakeup: Wakeup
    paced: bool
    # Each send, and when it began.
    in_flight: dict[asyncio.Task[None], float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._single_statements = self.engine.execution_options(isolation_level="AUTOCOMMIT")

    async def run(self, stopping: asyncio.Event) -> None:
        """Returns once `stopping` is set and nothing more can be sent right away."""
        while True:
            is_last_round = stopping.is_set() and not self.in_flight
            await self._start_some()
            if is_last_round and not self.in_flight:
                return
            if len(self.in_flight) > 1:
                await asyncio.sleep(GATHER_SECONDS)
            await self.wakeup.wait()

    async def _start_some(self) -> None:
        slow = sum(time.monotonic() - began > SLOW_SECONDS for began in self.in_flight.values())
        room = MOST_IN_FLIGHT + min(slow, MOST_SLOW) - len(self.in_flight)
        try:
            async with self._single_statements.connect() as connection:
                batch = await outbox.claim(connection, max(room, 0))
        except SQLAlchemyError as error:
            log.warning("the database is not answering", error=type(error).__name__)
            return
        for claimed in batch:
            task = asyncio.create_task(self._deliver(claimed))
            self.in_flight[task] = time.monotonic()
            task.add_done_callback(self._send_ended)

    def _send_ended(self, task: asyncio.Task[None]) -> None:
        del self.in_flight[task]
        self.wakeup.notify()
        if not task.cancelled() and task.exception():
            # Its lease runs out, and it is sent again.
            log.error("the result of a send was not recorded", exc_info=task.exception())

    async def _deliver(self, claimed: ClaimedMessage) -> None:
        if self.paced and await self._must_wait(claimed):
            return
        try:
            async with queues.keeping_lease(self.engine, tables.outbox, claimed.id):
                sent = await SendAttempt(self.engine, self.bot, claimed).deliver()
        except ChatMigrated as upgrade:
            await self._follow_upgrade(claimed, upgrade.new_chat_id)
        except TelegramError as error:
            await self._failed(claimed, error)
        else:
            await self._finish(claimed, sent)

    async def _must_wait(self, claimed: ClaimedMessage) -> bool:
        async with self.engine.begin() as connection:
            delay = await pacing.take_slot(connection, claimed.chat_id, claimed.sender_id)
        if delay:
            async with self.engine.begin() as connection:
                await outbox.postpone(connection, claimed, delay.wait)
                if delay.is_senders_own:
                    await outbox.set_aside(connection, claimed)
            self.wakeup.notify_after(delay.wait.total_seconds())
        return delay is not None

    async def _finish(self, claimed: ClaimedMessage, sent: Sent) -> None:
        async with (self.engine if sent.rest else self._single_statements).begin() as connection:
            if claimed.attempts:
                await chats.change(connection, claimed.chat_id, reachable=True)
            await outbox.finish(connection, claimed, sent)

    async def _follow_upgrade(self, claimed: ClaimedMessage, new_id: int) -> None:
        """Readdress the messages at once. A worker then moves the group to the new chat."""
        async with self.engine.begin() as connection:
            await inbox.store(connection, [upgrade_notice(claimed.chat_id, new_id)])
            await outbox.postpone(connection, claimed, timedelta(0))
            await outbox.readdress(connection, claimed.chat_id, new_id, claimed)

    async def _failed(self, claimed: ClaimedMessage, error: TelegramError) -> None:
        log.warning("a message was not sent", error=type(error).__name__, reason=error.message)
        failure = failure_of(error)
        is_muted = failure in (Failure.MUTED, Failure.TOPIC_GONE)
        async with self.engine.begin() as connection:
            if is_muted or failure is Failure.CHAT_CLOSED:
                await chats.change(connection, claimed.chat_id, reachable=False)
            if failure is Failure.TRANSIENT or (is_muted and claimed.age < GIVE_UP_WHILE_MUTED):
                wait = asked_to_wait(error) or _pause_after(claimed)
                await outbox.postpone(connection, claimed, wait, failed=True)
                self.wakeup.notify_after(wait.total_seconds())
                return
            await outbox.finish(connection, claimed, Sent())
            if is_muted or failure is Failure.CHAT_CLOSED:
                await chats.note_lost_message(connection, claimed.chat_id)
            if claimed.message.otherwise:
                chat_id, message = claimed.message.otherwise
                await outbox.queue(connection, chat_id, OutboxMessage.from_json(message))


def _pause_after(claimed: ClaimedMessage) -> timedelta:
    return min(FIRST_PAUSE * (1 << min(claimed.attempts, 10)), LONGEST_PAUSE)
