"""Taking updates from Telegram. Nothing is acknowledged before it is committed to the inbox."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

import structlog
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncEngine
from telegram.error import TelegramError

from bot.delivery import inbox
from bot.delivery.arrivals import arrival_of
from bot.delivery.bell import Bell
from bot.delivery.client import Client, Json

log = structlog.get_logger()

LONG_POLL_SECONDS = 25
RETRY_SECONDS = 1


@dataclass
class Intake:
    engine: AsyncEngine
    bot: Client
    inbox_bell: Bell

    async def store(self, updates: Sequence[Json]) -> None:
        found = (arrival_of(update, self.bot.id, self.bot.username) for update in updates)
        if arrivals := [arrival for arrival in found if arrival]:
            async with self.engine.begin() as connection:
                await inbox.store(connection, arrivals)
            self.inbox_bell.ring(len({arrival.chat_id for arrival in arrivals}))

    async def poll_forever(self) -> None:
        while True:
            try:
                await self.bot.delete_webhook()
                await self._poll()
            except (TelegramError, DBAPIError) as error:
                log.warning("polling failed", error=type(error).__name__)
                await asyncio.sleep(RETRY_SECONDS)

    async def _poll(self) -> None:
        # An offset would discard ids that restart lower, so the long wait is made without one.
        offset = None
        while True:
            wait_seconds = LONG_POLL_SECONDS if offset is None else 0
            updates = await self.bot.get_raw_updates(offset, wait_seconds)
            await self.store(updates)
            offset = updates[-1]["update_id"] + 1 if updates else None
