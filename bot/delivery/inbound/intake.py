"""Taking updates from Telegram. Nothing is acknowledged before it is committed to the inbox."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import structlog
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncEngine
from telegram.error import Conflict, TelegramError

from bot.delivery.client import Client, Json
from bot.delivery.inbound import inbox
from bot.delivery.inbound.arrivals import Arrival, arrival_of
from bot.delivery.inbound.intake_health import QUIET_SECONDS, IntakeHealth
from bot.delivery.peers import Peers
from bot.delivery.retry import pause_after

log = structlog.get_logger()

_CHAT_IDS = range(-(2**63), 2**63)


@dataclass
class Intake:
    engine: AsyncEngine
    bot: Client
    peers: Peers
    health: IntakeHealth

    def __post_init__(self) -> None:
        self._single_statements = self.engine.execution_options(isolation_level="AUTOCOMMIT")

    async def store(self, updates: Sequence[Json]) -> None:
        if arrivals := [arrival for update in updates if (arrival := self._arrival_of(update))]:
            chat_count = len({arrival.chat_id for arrival in arrivals})
            async with self._single_statements.begin() as connection:
                await inbox.store(connection, arrivals, self.peers.news_of(chat_count))
            self.peers.inbox_wakeup.notify(chat_count)
        self.health.confirm()

    async def poll_forever(self) -> None:
        try:
            while True:
                # If a webhook is still set, the poll's conflict leads back here.
                with suppress(TelegramError):
                    await self.bot.delete_webhook()
                await self._poll_until_conflict()
        finally:
            self.health.lose()

    async def _poll_until_conflict(self) -> None:
        offset, wait_seconds, failures = None, 0, 0
        while True:
            try:
                updates = await self.bot.get_raw_updates(offset, wait_seconds)
                await self.store(updates)
            except (TelegramError, SQLAlchemyError) as error:
                self.health.lose()
                await pause_after(error, "take updates", failures)
                if isinstance(error, Conflict):
                    return
                offset, wait_seconds, failures = None, 0, failures + 1
            else:
                # An offset would discard ids that restart lower, so the long wait has none.
                offset = updates[-1]["update_id"] + 1 if updates else None
                wait_seconds, failures = 0 if updates else QUIET_SECONDS, 0

    def _arrival_of(self, update: Json) -> Arrival | None:
        try:
            arrival = arrival_of(update, self.bot.id, self.bot.username)
        except Exception:
            # Telegram would send it again for a day, and every other update would wait behind it.
            log.exception("an update of no known shape is dropped")
            return None
        return arrival if arrival and arrival.chat_id in _CHAT_IDS else None
