"""Whether updates are reaching this process."""

import asyncio
import time

# How long Telegram may stay silent while all is well: the length of a long poll.
QUIET_SECONDS = 25
MARGIN_SECONDS = 5


class IntakeHealth:
    def __init__(self) -> None:
        self._good_until = 0.0
        self._news = asyncio.Event()

    def confirm(self) -> None:
        self._good_until = time.monotonic() + QUIET_SECONDS + MARGIN_SECONDS
        self._news.set()

    def lose(self) -> None:
        self._good_until = 0.0

    async def wait(self) -> None:
        """Returns at once while Telegram is heard."""
        while time.monotonic() >= self._good_until:
            self._news.clear()
            await self._news.wait()
