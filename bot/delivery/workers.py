"""Working through the inbox: one transaction an update."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Protocol

import structlog
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.delivery import inbox, leases, tables
from bot.delivery.bell import Bell
from bot.delivery.inbox import Claimed
from bot.delivery.outside import NeedsFetching, Outside

log = structlog.get_logger()

WORKERS = 4
MOST_ATTEMPTS = 4
RETRY_PAUSE = timedelta(milliseconds=400)

_CLAIMED = text("SAVEPOINT claimed")
_BACK_TO_CLAIMED = text("ROLLBACK TO claimed")

AfterCommit = Callable[[], Awaitable[None]]


class Handler(Protocol):
    async def handle(
        self, connection: AsyncConnection, claimed: Claimed, outside: Outside
    ) -> AfterCommit | None: ...

    async def apologise(self, connection: AsyncConnection, claimed: Claimed) -> AfterCommit | None:
        """Tell the sender of an update that has been parked."""


@dataclass
class Workers:
    engine: AsyncEngine
    handler: Handler
    inbox_bell: Bell
    outbox_bell: Bell
    # Slow work and answers to taps, which must not keep a worker from other chats.
    errands: set[asyncio.Future[None]] = field(default_factory=set)

    async def run(self, stopping: asyncio.Event) -> None:
        """Returns once `stopping` is set and the work in hand is finished."""
        await asyncio.gather(*(self._work(stopping) for _ in range(WORKERS)))
        while self.errands:
            await asyncio.wait(self.errands)

    async def _work(self, stopping: asyncio.Event) -> None:
        while not stopping.is_set():
            if not await self._attempt(Outside()):
                await self.inbox_bell.wait()

    async def _attempt(self, outside: Outside, leased_id: int | None = None) -> bool:
        """Handle one update, if there is one."""
        claimed = None
        try:
            async with self.engine.begin() as connection:
                if (claimed := await inbox.claim(connection, leased_id)) is None:
                    return False
                after_commit = await self._handle(connection, claimed, outside)
            self._committed(after_commit)
        except Exception as error:
            if claimed is None or (isinstance(error, DBAPIError) and error.connection_invalidated):
                log.warning("the database is not answering", error=type(error).__name__)
                return False
            await self._failed(claimed)
        return True

    async def _handle(
        self, connection: AsyncConnection, claimed: Claimed, outside: Outside
    ) -> AfterCommit | None:
        await connection.execute(_CLAIMED)
        try:
            return await self.handler.handle(connection, claimed, outside)
        except NeedsFetching as needed:
            await connection.execute(_BACK_TO_CLAIMED)
            await inbox.lease(connection, claimed)
            name, fetch = needed.name, needed.fetch

        async def fetch_and_resume() -> None:
            try:
                async with leases.renewed(self.engine, tables.inbox, claimed.id):
                    outside.fetched[name] = await fetch()
            except Exception:
                await self._failed(claimed)
            else:
                await self._attempt(outside, claimed.id)
            self.inbox_bell.ring()

        return fetch_and_resume

    async def _failed(self, claimed: Claimed) -> None:
        log.exception("an update failed", inbox_id=claimed.id)
        after_commit = None
        try:
            async with self.engine.begin() as connection:
                if await inbox.fail(connection, claimed, MOST_ATTEMPTS, RETRY_PAUSE):
                    log.error("an update is parked", inbox_id=claimed.id)
                    after_commit = await self.handler.apologise(connection, claimed)
        except DBAPIError as error:
            log.warning("the database is not answering", error=type(error).__name__)
        self._committed(after_commit)
        self.inbox_bell.ring_after(RETRY_PAUSE.total_seconds())

    def _committed(self, after_commit: AfterCommit | None) -> None:
        if after_commit:
            errand = asyncio.ensure_future(after_commit())
            self.errands.add(errand)
            errand.add_done_callback(self.errands.discard)
        self.outbox_bell.ring()
