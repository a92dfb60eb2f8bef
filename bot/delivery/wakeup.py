"""Wakes loops that wait for rows, so that no work waits for a timer."""

import asyncio
from contextlib import suppress

# For rows that another process wrote, and leases that ran out.
LOOK_ANYWAY_SECONDS = 1


class Wakeup:
    def __init__(self, listeners: int = 1) -> None:
        self._signals: asyncio.Queue[None] = asyncio.Queue(listeners)

    def notify(self, listeners: int = 1) -> None:
        with suppress(asyncio.QueueFull):
            for _ in range(listeners):
                self._signals.put_nowait(None)

    def notify_after(self, seconds: float) -> None:
        asyncio.get_running_loop().call_later(seconds, self.notify)

    async def wait(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(LOOK_ANYWAY_SECONDS):
                await self._signals.get()
