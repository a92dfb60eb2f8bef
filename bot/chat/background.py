"""A sweep's work in one group that has to wait for Telegram. The sweep goes on without it."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from bot import metrics
from bot.supervisor import dismiss

log = structlog.get_logger()


class GroupErrands:
    def __init__(self) -> None:
        # Held while an errand uses the database, so that many cannot take all the connections.
        self.database_lock = asyncio.Lock()
        self._tasks: dict[int, asyncio.Task[None]] = {}

    def start(self, group_id: int, errand: Callable[[], Awaitable[None]]) -> None:
        """Does nothing while the group has one running. What is left undone stays due."""
        if group_id not in self._tasks:
            self._tasks[group_id] = asyncio.create_task(self._run(group_id, errand))

    async def wait(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks.values())

    async def cancel(self) -> None:
        await dismiss(self._tasks.values())

    async def _run(self, group_id: int, errand: Callable[[], Awaitable[None]]) -> None:
        try:
            await errand()
        except Exception:
            metrics.SWEEP_FAILURES.inc()
            log.exception("a sweep failed in one group", group_id=group_id)
        finally:
            del self._tasks[group_id]
