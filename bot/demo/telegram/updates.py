"""The bot's queue of updates, which keeps each until the bot acknowledges it."""

import asyncio
from contextlib import suppress
from itertools import islice

from bot.demo.telegram.protocol import Json

MAX_BATCH = 100
MAX_POLL_SECONDS = 50
_OPT_IN = {"chat_member", "message_reaction", "message_reaction_count"}


class UpdateQueue:
    def __init__(self) -> None:
        self.pending: dict[int, Json] = {}
        self.allowed: list[str] = []
        self._next_id = 700_000_001
        self._changed = asyncio.Event()

    def push(self, content: Json) -> None:
        """Queue any update, such as `{"message": …}`, unless the bot declined its kind."""
        kind = next(iter(content))
        if kind in self.allowed if self.allowed else kind not in _OPT_IN:
            self.pending[self._next_id] = {"update_id": self._next_id} | content
            self._next_id += 1
            self._wake()

    def acknowledge(self, *update_ids: int) -> None:
        for update_id in update_ids:
            self.pending.pop(update_id, None)
        self._wake()

    async def drained(self) -> None:
        """Return once the bot has acknowledged every update."""
        while self.pending:
            await self._changed.wait()

    async def poll(self, offset: int, wait_seconds: float) -> list[Json]:
        self.acknowledge(*self._confirmed_by(offset))
        with suppress(TimeoutError):
            async with asyncio.timeout(min(wait_seconds, MAX_POLL_SECONDS)):
                await self._wait_for_update()
        return list(islice(self.pending.values(), MAX_BATCH))

    def _confirmed_by(self, offset: int) -> list[int]:
        return [update_id for update_id in self.pending if update_id < offset]

    async def _wait_for_update(self) -> None:
        while not self.pending:
            await self._changed.wait()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
