"""A process's background tasks. If one fails, the process fails."""

import asyncio
from collections.abc import Collection, Coroutine
from typing import Any, Self

Task = asyncio.Future[Any]

CANCEL_AGAIN_SECONDS = 0.2


class Supervisor:
    """Unlike a TaskGroup, it leaves the others running, so that they can finish their work."""

    def __init__(self) -> None:
        self._tasks: list[Task] = []
        self._failures: list[BaseException] = []
        self._has_failed = asyncio.Event()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await cancel_and_wait(self._tasks)
        if self._failures:
            raise self._failures[0]

    def start(self, work: Coroutine[Any, Any, object]) -> Task:
        task = asyncio.create_task(work)
        task.add_done_callback(self._ended)
        self._tasks.append(task)
        return task

    async def failure(self) -> None:
        """Returns once a task has failed. Leaving the supervisor raises its error."""
        await self._has_failed.wait()

    def _ended(self, task: Task) -> None:
        if not task.cancelled() and (error := task.exception()):
            self._failures.append(error)
            self._has_failed.set()


async def cancel_and_wait(tasks: Collection[Task]) -> None:
    """Cancel repeatedly, since psycopg answers the first cancellation by waiting for its server."""
    waiting = set(tasks)
    while waiting:
        for task in waiting:
            task.cancel()
        _, waiting = await asyncio.wait(waiting, timeout=CANCEL_AGAIN_SECONDS)
