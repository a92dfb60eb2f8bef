"""The real bot between a local Bot API server and a database, on a clock that can be moved."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, Self

from pydantic import SecretStr
from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncEngine

from bot import jobs
from bot.app import Running, running
from bot.database.connect import Database
from bot.demo.telegram.server import BotApi
from bot.demo.telegram.world import World
from bot.settings import Settings, default_settings
from domain.core.store import clock

SETTLE_WITHIN_SECONDS = 60

# Work that the bot can do now, or after the short pause that follows a failed update.
_PENDING = text("""
    SELECT EXISTS (
        SELECT FROM (
            SELECT DISTINCT ON (chat_id) not_before FROM inbox WHERE state = 'pending'
            ORDER BY chat_id, id
        ) AS first WHERE not_before <= quits_now() + interval '1 second'
    ) OR EXISTS (
        SELECT FROM (
            SELECT DISTINCT ON (chat_id) not_before FROM outbox ORDER BY chat_id, is_surplus, id
        ) AS first WHERE not_before <= quits_now()
    ) OR (:with_scans AND EXISTS (SELECT FROM scans))
""")


class LocalBot:
    settings: Settings
    bot: Running
    world_class = World
    api_class = BotApi
    # Whether `settle` waits until every picture has been read.
    waits_for_scans = True

    def __init__(self, database: Database) -> None:
        self.database = database
        self.shift = timedelta(0)
        self.world = self.world_class(now=lambda: self.now)
        self._running = AsyncExitStack()

    @classmethod
    @asynccontextmanager
    async def serving(cls, database: Database, **settings: Any) -> AsyncIterator[Self]:
        """Ignores the environment's settings, so it cannot reach a real chat or real data."""
        local = cls(database)
        async with cls.api_class(local.world).serving() as url:
            defaults = {"telegram_url": url, "rates_url": "off", "send_limits": False}
            local.settings = default_settings(
                bot_token=SecretStr(local.world.token), **defaults | settings
            )
            await local.start()
            try:
                yield local
            finally:
                await local.stop()

    @property
    def now(self) -> datetime:
        return datetime.now(UTC) + self.shift

    @property
    def engine(self) -> AsyncEngine:
        return self.bot.runtime.engine

    async def start(self) -> None:
        self.bot = await self._running.enter_async_context(running(self.settings, self.database))

    async def stop(self) -> None:
        await self._running.aclose()

    async def settle(self) -> None:
        """Return once the bot has done all that is pending."""
        async with asyncio.timeout(SETTLE_WITHIN_SECONDS):
            await self.world.updates.drained()
            while not await self._is_idle():  # noqa: ASYNC110 (no event spans the database)
                await asyncio.sleep(0.002)

    async def sweep(self) -> None:
        await jobs.sweep(self.bot.runtime)
        await self.settle()

    async def skip(self, *, sweep: bool = True, **time: float) -> None:
        """Move the clock on, by the arguments of `timedelta`."""
        async with self.engine.begin() as connection:
            self.shift = await clock.skip(connection, timedelta(**time))
        if sweep:
            await self.sweep()

    async def _is_idle(self) -> bool:
        if self._is_busy():
            return False
        async with self.engine.connect() as connection:
            is_pending = await connection.scalar(_PENDING, {"with_scans": self.waits_for_scans})
        return not is_pending and not self._is_busy()

    def _is_busy(self) -> bool:
        return self.bot.workers.is_busy or bool(self.bot.sender.in_flight)
