"""Working through the inbox: one transaction an update."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Protocol

import structlog
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot import metrics
from bot.crew import dismiss
from bot.delivery import inbox, leases, tables
from bot.delivery.bell import Bell
from bot.delivery.inbox import Claimed
from bot.delivery.outside import NeedsFetching, Outside

log = structlog.get_logger()

WORKERS = 4
MOST_ATTEMPTS = 4
RETRY_PAUSE = timedelta(milliseconds=400)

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
    hold: timedelta
    # Slow work and answers to taps, which must not keep a worker from other chats.
    errands: set[asyncio.Future[None]] = field(default_factory=set)
    _attempts: int = 0

    @property
    def is_busy(self) -> bool:
        return bool(self._attempts or self.errands)

    async def run(self, stopping: asyncio.Event) -> None:
        """Returns once `stopping` is set and the work in hand is finished."""
        loops = [asyncio.create_task(self._work(stopping)) for _ in range(WORKERS)]
        try:
            await asyncio.gather(*loops)
        finally:
            await dismiss(loops)
        while self.errands:
            await asyncio.wait(self.errands)

    async def _work(self, stopping: asyncio.Event) -> None:
        while not stopping.is_set():
            if not await self._attempt(Outside()):
                await self.inbox_bell.wait()

    async def _attempt(self, outside: Outside, leased_id: int | None = None) -> bool:
        """Handle one update, if there is one."""
        claimed = None
        self._attempts += 1
        try:
            async with self.engine.begin() as connection:
                if (claimed := await inbox.claim(connection, self.hold, leased_id)) is None:
                    return False
                claimed_at = time.monotonic()
                after_commit = await self.handler.handle(connection, claimed, outside)
            metrics.UPDATE_SECONDS.observe(time.monotonic() - claimed_at)
            self._committed(after_commit)
        except NeedsFetching as needed:
            assert claimed is not None
            await self._set_aside(claimed, outside, needed, is_leased=leased_id is not None)
        except Exception as error:
            # Not the update's fault, so it costs the update no attempt.
            if claimed is None or (isinstance(error, DBAPIError) and error.connection_invalidated):
                log.warning("cannot work on the inbox", error=type(error).__name__)
                return False
            await self._failed(claimed)
        finally:
            self._attempts -= 1
        return True

    async def _set_aside(
        self, claimed: Claimed, outside: Outside, needed: NeedsFetching, *, is_leased: bool
    ) -> None:
        """The rollback has freed the row, so another worker may have come to do this first."""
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

        try:
            async with self.engine.begin() as connection:
                is_ours = await inbox.lease(connection, claimed, is_renewal=is_leased)
        except SQLAlchemyError as error:
            log.warning("cannot work on the inbox", error=type(error).__name__)
        else:
            self._committed(fetch_and_resume if is_ours else None)

    async def _failed(self, claimed: Claimed) -> None:
        log.exception("an update failed", inbox_id=claimed.id, chat_id=claimed.chat_id)
        metrics.UPDATE_FAILURES.inc()
        after_commit = None
        try:
            async with self.engine.begin() as connection:
                if await inbox.fail(connection, claimed, MOST_ATTEMPTS, RETRY_PAUSE):
                    log.error("an update is parked", inbox_id=claimed.id, chat_id=claimed.chat_id)
                    after_commit = await self._apologise(connection, claimed)
        except SQLAlchemyError as error:
            log.warning("cannot work on the inbox", error=type(error).__name__)
        self._committed(after_commit)
        self.inbox_bell.ring_after(RETRY_PAUSE.total_seconds())

    async def _apologise(self, connection: AsyncConnection, claimed: Claimed) -> AfterCommit | None:
        """Whatever broke the update may break this too, and the chat must still go on."""
        try:
            async with connection.begin_nested():
                return await self.handler.apologise(connection, claimed)
        except Exception:
            log.exception("the sender of a parked update was not told", inbox_id=claimed.id)
            return None

    def _committed(self, after_commit: AfterCommit | None) -> None:
        if after_commit:
            errand = asyncio.ensure_future(after_commit())
            self.errands.add(errand)
            errand.add_done_callback(self._errand_ended)
        self.outbox_bell.ring()

    def _errand_ended(self, errand: asyncio.Future[None]) -> None:
        self.errands.discard(errand)
        if not errand.cancelled() and errand.exception():
            log.error("an errand failed", exc_info=errand.exception())
