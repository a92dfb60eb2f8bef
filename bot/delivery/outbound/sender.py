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
from bot.delivery.outbound import outbox, pacing, turns
from bot.delivery.outbound.joined import Joined, Single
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
                for claimed in await outbox.claim(connection, max(room, 0)):
                    task = asyncio.create_task(self._deliver(claimed))
                    self.in_flight[task] = time.monotonic()
                    task.add_done_callback(self._send_ended)
        except SQLAlchemyError as error:
            log.warning("the database is not answering", error=type(error).__name__)

    def _send_ended(self, task: asyncio.Task[None]) -> None:
        del self.in_flight[task]
        self.wakeup.notify()
        if not task.cancelled() and task.exception():
            # Its lease runs out, and it is sent again.
            log.error("the result of a send was not recorded", exc_info=task.exception())

    async def _deliver(self, first: ClaimedMessage) -> None:
        """The lease and the retries are those of the chat's first message, whichever is sent."""
        pace = await self._take_slot(first) if self.paced else None
        if isinstance(pace, timedelta):
            return await self._postpone(first, pace)
        load = await self._choose(first, pace)
        whole = load.whole
        try:
            async with queues.keeping_lease(self.engine, tables.outbox, first.id):
                sent = await SendAttempt(self.engine, self.bot, whole).deliver()
        except ChatMigrated as upgrade:
            return await self._follow_upgrade(first, whole, upgrade.new_chat_id)
        except TelegramError as error:
            if await self._will_retry(first, whole, error):
                return None
            await self._finish(load, Sent(), was_dropped=True)
        else:
            await self._finish(load, sent, was_failing=first.attempts > 0)
        if all(row.id != first.id for row in load.rows):
            await self._postpone(first, timedelta(0))
        return None

    async def _take_slot(self, first: ClaimedMessage) -> pacing.Pace | timedelta:
        async with self.engine.begin() as connection:
            if await outbox.has_overtaken_a_send(connection, first):
                return FIRST_PAUSE
            return await pacing.take_slot(connection, first.chat_id)

    async def _choose(self, first: ClaimedMessage, pace: pacing.Pace | None) -> Single | Joined:
        pace = pace if first.chat_id < 0 else None
        if not (pace or first.redraws_part):
            return Single(first)
        async with self._single_statements.connect() as connection:
            waiting = [first, *await outbox.behind(connection, first)]
            turn = turns.choose(waiting, pace.times(len(waiting) + 1)) if pace else [first]
            if turn[0].redraws_part:
                redraws = [each for each in waiting if each.card_message_id == turn[0].redraws]
                return await Joined.redrawn(connection, redraws)
            if len(turn) > 1:
                return await Joined.new(connection, turn)
            return Single(await outbox.with_attachment(connection, turn[0]))

    async def _postpone(self, first: ClaimedMessage, wait: timedelta) -> None:
        async with self._single_statements.connect() as connection:
            await outbox.postpone(connection, first, wait)
        self.wakeup.notify_after(wait.total_seconds())

    async def _finish(
        self,
        load: Single | Joined,
        sent: Sent,
        *,
        was_failing: bool = False,
        was_dropped: bool = False,
    ) -> None:
        otherwise = load.whole.message.otherwise if was_dropped else None
        is_simple = isinstance(load, Single) and not (sent.rest or otherwise)
        async with (self._single_statements if is_simple else self.engine).begin() as connection:
            if was_failing:
                await chats.change(connection, load.whole.chat_id, reachable=True)
            await load.finish(connection, sent)
            if otherwise:
                chat_id, message = otherwise
                await outbox.queue(connection, chat_id, OutboxMessage.from_json(message))

    async def _follow_upgrade(
        self, first: ClaimedMessage, refused: ClaimedMessage, new_id: int
    ) -> None:
        """Readdress the messages at once. A worker then moves the group to the new chat."""
        async with self.engine.begin() as connection:
            await inbox.store(connection, [upgrade_notice(first.chat_id, new_id)])
            await outbox.postpone(connection, first, timedelta(0))
            await outbox.readdress(connection, first.chat_id, new_id, refused)

    async def _will_retry(
        self, first: ClaimedMessage, refused: ClaimedMessage, error: TelegramError
    ) -> bool:
        log.warning("a message was not sent", error=type(error).__name__, reason=error.message)
        failure = failure_of(error)
        is_muted = failure in (Failure.MUTED, Failure.TOPIC_GONE)
        is_unreachable = is_muted or failure is Failure.CHAT_CLOSED
        async with self.engine.begin() as connection:
            if is_unreachable:
                await chats.change(connection, first.chat_id, reachable=False)
            if failure is Failure.TRANSIENT or (is_muted and refused.age < GIVE_UP_WHILE_MUTED):
                wait = asked_to_wait(error) or _pause_after(first)
                await outbox.postpone(connection, first, wait, failed=True)
                self.wakeup.notify_after(wait.total_seconds())
                return True
            if is_unreachable:
                await chats.note_lost_message(connection, first.chat_id)
        return False


def _pause_after(claimed: ClaimedMessage) -> timedelta:
    return min(FIRST_PAUSE * (1 << min(claimed.attempts, 10)), LONGEST_PAUSE)
