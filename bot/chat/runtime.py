"""What all handlers and sweeps of a process share."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

import structlog
from markupsafe import Markup
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot import metrics
from bot.chat.routes import Routes
from bot.delivery.client import Client
from bot.delivery.queues import Wakeup
from bot.language.catalogs import Words
from bot.settings import Settings
from bot.supervisor import cancel_and_wait
from domain.core.model.groups import Group
from domain.core.model.refusals import Refusal
from domain.core.service.runner import Runner

log = structlog.get_logger()


class BackgroundTasks:
    """A sweep's work in one group that waits for Telegram, while the sweep goes on."""

    def __init__(self) -> None:
        # Held while a task uses the database, so that many cannot take all the connections.
        self.database_lock = asyncio.Lock()
        self._tasks: dict[int, asyncio.Task[None]] = {}

    def start(self, group_id: int, work: Callable[[], Awaitable[None]]) -> None:
        """Does nothing while the group has one running. What is left undone stays due."""
        if group_id not in self._tasks:
            self._tasks[group_id] = asyncio.create_task(self._run(group_id, work))

    async def wait(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks.values())

    async def cancel(self) -> None:
        await cancel_and_wait(self._tasks.values())

    async def _run(self, group_id: int, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
        except Exception:
            metrics.SWEEP_FAILURES.inc()
            log.exception("a sweep failed in one group", group_id=group_id)
        finally:
            del self._tasks[group_id]


@dataclass(frozen=True, slots=True)
class Runtime:
    settings: Settings
    engine: AsyncEngine
    runner: Runner
    outbox_wakeup: Wakeup
    routes: Routes
    # Words a refusal of any feature.
    explain: Callable[[Words, Refusal, Group], Markup]
    # None on the command line, which only queues its messages.
    client: Client | None = None
    background: BackgroundTasks = field(default_factory=BackgroundTasks)
    scan_wakeup: Wakeup = field(default_factory=Wakeup)

    @property
    def bot(self) -> Client:
        assert self.client is not None
        return self.client

    def reading(self) -> AsyncConnection:
        """A connection for single reads, which saves the round trips of a transaction."""
        return self.engine.execution_options(isolation_level="AUTOCOMMIT").connect()
