"""The workers that handle the inbox's updates, each update in one transaction."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Protocol, TypeVar, cast

import structlog
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot import metrics
from bot.delivery import database_errors, queues, tables
from bot.delivery.inbound import inbox
from bot.delivery.inbound.inbox import ClaimedUpdate
from bot.delivery.queues import Wakeup
from bot.supervisor import cancel_and_wait

log = structlog.get_logger()

WORKERS = 4
MOST_ATTEMPTS = 4
# More, since a process that is killed for another reason counts against the update in hand too.
MOST_STARTS = 8
RETRY_PAUSE = timedelta(milliseconds=400)
# A worker gives up on a lock after this, so that a locked group cannot take all the workers.
LOCK_WAIT = timedelta(milliseconds=25)
LONGEST_PAUSE = timedelta(seconds=3)
# The event loop's timers count whole milliseconds, and may fire early.
TIMER_MARGIN_SECONDS = 0.002

AfterCommit = Callable[[], Awaitable[None]]

Value = TypeVar("Value")


@dataclass(eq=False)
class NeedsFetching(Exception):
    name: str
    fetch: Callable[[], Awaitable[Any]]


@dataclass
class Fetcher:
    """Runs a handler's slow work outside its transaction.

    A handler asks for a value by name. The first time, its transaction is rolled back, the value
    is fetched, and the handler runs again from the start.
    """

    results: dict[str, Any] = field(default_factory=dict)

    def get(self, name: str, fetch: Callable[[], Awaitable[Value]]) -> Value:
        if name not in self.results:
            raise NeedsFetching(name, fetch)
        return cast(Value, self.results[name])


@dataclass(frozen=True, slots=True)
class Apology:
    after_commit: AfterCommit | None = None


class Handler(Protocol):
    async def handle(
        self, connection: AsyncConnection, claimed: ClaimedUpdate, fetcher: Fetcher
    ) -> AfterCommit | None: ...

    async def apologise(
        self, connection: AsyncConnection, claimed: ClaimedUpdate
    ) -> Apology | None:
        """Tell the sender of an update that has been parked. None if nobody can send it again."""


class _Suspect(Exception):
    """Rolls a claim back, so that the start can be counted first."""


@dataclass
class Workers:
    engine: AsyncEngine
    handler: Handler
    inbox_wakeup: Wakeup
    outbox_wakeup: Wakeup
    hold: timedelta
    # Slow work and answers to taps, which must not keep a worker from other chats.
    background_tasks: set[asyncio.Future[None]] = field(default_factory=set)
    _attempts: int = 0
    # Suspects run one at a time, so that one which kills the process takes no other with it.
    _one_suspect: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def is_busy(self) -> bool:
        return bool(self._attempts or self.background_tasks)

    async def run(self, stopping: asyncio.Event) -> None:
        """Returns once `stopping` is set and the current updates are finished."""
        with _surviving_database_errors():
            async with self.engine.begin() as connection:
                await inbox.suspect_unfinished(connection)
        loops = [asyncio.create_task(self._work(stopping)) for _ in range(WORKERS)]
        try:
            await asyncio.gather(*loops)
        finally:
            await cancel_and_wait(loops)
        while self.background_tasks:
            await asyncio.wait(self.background_tasks)

    async def _work(self, stopping: asyncio.Event) -> None:
        while not stopping.is_set():
            with _surviving_database_errors():
                # One connection serves a whole backlog, since taking one costs as much as a query.
                async with self.engine.connect() as connection:
                    while not stopping.is_set() and await self._attempt(connection, Fetcher()):
                        pass
            await self.inbox_wakeup.wait()

    async def _attempt(
        self, connection: AsyncConnection, fetcher: Fetcher, leased_id: int | None = None
    ) -> bool:
        """Handle one update, if there is one. False if the worker should pause."""
        claimed = None
        # A resumed update blocks no worker, and giving up would lose what it has fetched.
        lock_wait = None if fetcher.results else LOCK_WAIT
        self._attempts += 1
        try:
            async with connection.begin():
                claimed = await inbox.claim(connection, self.hold, leased_id, lock_wait)
                if claimed is None:
                    return False
                if claimed.is_suspect and leased_id is None:
                    raise _Suspect
                claimed_at = time.monotonic()
                after_commit = await self.handler.handle(connection, claimed, fetcher)
            metrics.UPDATE_SECONDS.observe(time.monotonic() - claimed_at)
            self._committed(after_commit)
            # The sender goes before the next claim, since someone is waiting for the answer.
            await asyncio.sleep(0)
        except _Suspect:
            assert claimed is not None
            await self._attempt_suspect(connection, claimed)
        except NeedsFetching as needed:
            assert claimed is not None
            await self._fetch_and_retry(
                connection, claimed, fetcher, needed, is_leased=leased_id is not None
            )
        except Exception as error:
            if claimed is None:
                _log_fault(error)
                return False
            await self._failed(connection, claimed, error)
        finally:
            self._attempts -= 1
        return not connection.invalidated

    async def _attempt_suspect(self, connection: AsyncConnection, claimed: ClaimedUpdate) -> None:
        """Count the start first, since an attempt that kills the process could not do so after."""
        async with self._one_suspect:
            async with connection.begin():
                starts = await inbox.count_start(connection, claimed)
            if starts is None:
                return
            # The start before the first crash was not counted.
            if starts < MOST_STARTS:
                await self._attempt(connection, Fetcher(), claimed.id)
                return
        log.error("an update keeps ending the process", inbox_id=claimed.id)
        await self._count_failure(connection, claimed, most_attempts=0)

    async def _fetch_and_retry(
        self,
        connection: AsyncConnection,
        claimed: ClaimedUpdate,
        fetcher: Fetcher,
        needed: NeedsFetching,
        *,
        is_leased: bool,
    ) -> None:
        """Fetch in the background. The rollback freed the row, so another worker may have it."""
        name, fetch = needed.name, needed.fetch

        async def fetch_and_resume() -> None:
            with _surviving_database_errors():
                try:
                    async with queues.keeping_lease(self.engine, tables.inbox, claimed.id):
                        fetcher.results[name] = await fetch()
                except Exception as error:
                    async with self.engine.connect() as resumed:
                        await self._failed(resumed, claimed, error)
                else:
                    async with self.engine.connect() as resumed:
                        await self._attempt(resumed, fetcher, claimed.id)
            self.inbox_wakeup.notify()

        async with self._begin_again(connection) as live:
            is_ours = await inbox.lease(live, claimed, is_renewal=is_leased)
        self._committed(fetch_and_resume if is_ours else None)

    async def _failed(
        self, connection: AsyncConnection, claimed: ClaimedUpdate, error: Exception
    ) -> None:
        if database_errors.is_transient(error):
            return await self._postpone(connection, claimed, error)
        log.exception("an update failed", inbox_id=claimed.id, chat_id=claimed.chat_id)
        metrics.UPDATE_FAILURES.inc()
        return await self._count_failure(connection, claimed, MOST_ATTEMPTS)

    async def _postpone(
        self, connection: AsyncConnection, claimed: ClaimedUpdate, fault: Exception
    ) -> None:
        """The update is not to blame, so retry it for as long as the database error lasts."""
        least = LOCK_WAIT
        if not database_errors.is_contention(fault):
            _log_fault(fault)
            least = RETRY_PAUSE
        async with self._begin_again(connection) as live:
            pause = await inbox.postpone(live, claimed, least, LONGEST_PAUSE)
        self.inbox_wakeup.notify_after(pause.total_seconds() + TIMER_MARGIN_SECONDS)

    async def _count_failure(
        self, connection: AsyncConnection, claimed: ClaimedUpdate, most_attempts: int
    ) -> None:
        apology = None
        async with self._begin_again(connection) as live:
            if await inbox.fail(live, claimed, most_attempts, RETRY_PAUSE):
                log.error("an update is parked", inbox_id=claimed.id, chat_id=claimed.chat_id)
                apology = await self._apologise(live, claimed)
        self._committed(apology.after_commit if apology else None)
        self.inbox_wakeup.notify_after(RETRY_PAUSE.total_seconds())

    async def _apologise(
        self, connection: AsyncConnection, claimed: ClaimedUpdate
    ) -> Apology | None:
        """Whatever broke the update may break this too, and the chat must still go on."""
        try:
            async with connection.begin_nested():
                if apology := await self.handler.apologise(connection, claimed):
                    await inbox.note_told(connection, claimed)
                return apology
        except Exception as error:
            if database_errors.is_transient(error):
                raise
            log.exception("the sender of a parked update was not told", inbox_id=claimed.id)
            return None

    @asynccontextmanager
    async def _begin_again(self, connection: AsyncConnection) -> AsyncIterator[AsyncConnection]:
        """On the attempt's own connection, unless that is lost and has freed its place in the pool.

        Updates that each held one and waited for a second could empty the pool.
        """
        if connection.invalidated:
            async with self.engine.begin() as another:
                yield another
        else:
            async with connection.begin():
                yield connection

    def _committed(self, after_commit: AfterCommit | None) -> None:
        self.outbox_wakeup.notify()
        if after_commit:
            task = asyncio.ensure_future(after_commit())
            self.background_tasks.add(task)
            task.add_done_callback(self._background_task_ended)

    def _background_task_ended(self, task: asyncio.Future[None]) -> None:
        self.background_tasks.discard(task)
        if not task.cancelled() and task.exception():
            log.error("a background task failed", exc_info=task.exception())


@contextmanager
def _surviving_database_errors() -> Iterator[None]:
    try:
        yield
    except SQLAlchemyError as error:
        _log_fault(error)


def _log_fault(error: Exception) -> None:
    cause = getattr(error, "orig", None) or error
    log.warning("cannot work on the inbox", error=type(cause).__name__)
