"""The bot's queue of updates. One leaves it only when the bot has acknowledged it."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from bot.demo.telegram.protocol import Json, conflict

MAX_BATCH = 100
MAX_POLL_SECONDS = 50
_OPT_IN = {"chat_member", "message_reaction", "message_reaction_count"}
# Telegram ignores an offset this far past its newest id, which lets ids restart lower.
_FUTURE_MARGIN = 10


@dataclass(frozen=True)
class Webhook:
    url: str
    secret: str | None


class UpdateQueue:
    def __init__(self) -> None:
        self.pending: dict[int, Json] = {}
        self.last: Json = {}
        self.allowed: list[str] = []
        self.webhook: Webhook | None = None
        self._next_id = 700_000_001
        self._unseen_repeats: set[int] = set()
        self._newest_poll = 0
        self._changed = asyncio.Event()

    def push(self, content: Json) -> None:
        """Queue any update, such as `{"message": …}`, unless the bot declined its kind."""
        kind = next(iter(content))
        if kind in self.allowed if self.allowed else kind not in _OPT_IN:
            self.last = self.pending[self._next_id] = {"update_id": self._next_id} | content
            self._next_id += 1
            self._wake()

    def redeliver(self, update: Json, *, new_id: bool = False) -> None:
        if new_id:
            self.push({kind: value for kind, value in update.items() if kind != "update_id"})
        else:
            self.pending[update["update_id"]] = update
            self._unseen_repeats.add(update["update_id"])
            self._wake()

    def restart_ids(self, first_id: int) -> None:
        """As after an idle week."""
        if self.pending:
            raise ValueError("Update ids restart only while the queue is empty.")
        self._next_id = first_id

    def drop_pending(self) -> None:
        self.acknowledge(*self.pending)

    def acknowledge(self, *update_ids: int) -> None:
        for update_id in update_ids:
            self.pending.pop(update_id, None)
        self._wake()

    def set_webhook(self, webhook: Webhook | None) -> None:
        self.webhook = webhook
        self._wake()

    async def drained(self) -> None:
        """Return once the bot has acknowledged every update."""
        while self.pending:
            await self._changed.wait()

    async def poll(self, offset: int, limit: int, wait_seconds: float) -> list[Json]:
        self._refuse_under_webhook()
        self._newest_poll = this_poll = self._newest_poll + 1
        self.acknowledge(*self._confirmed_by(offset))
        with suppress(TimeoutError):
            async with asyncio.timeout(min(wait_seconds, MAX_POLL_SECONDS)):
                while not self.pending:
                    await self._changed.wait()
                    self._refuse_under_webhook()
                    if this_poll != self._newest_poll:
                        raise conflict(
                            "terminated by other getUpdates request; "
                            "make sure that only one bot instance is running"
                        )
        batch = list(islice(self.pending.values(), min(max(limit, 1), MAX_BATCH)))
        self._unseen_repeats.difference_update(update["update_id"] for update in batch)
        return batch

    async def next_for_webhook(self) -> tuple[Webhook, Json]:
        while not (self.webhook and self.pending):
            await self._changed.wait()
        return self.webhook, next(iter(self.pending.values()))

    def _confirmed_by(self, offset: int) -> list[int]:
        if offset < 0:
            return list(self.pending)[:offset]
        if offset > self._next_id + _FUTURE_MARGIN:
            return []
        return [id_ for id_ in self.pending if id_ < offset and id_ not in self._unseen_repeats]

    def _refuse_under_webhook(self) -> None:
        if self.webhook:
            raise conflict(
                "can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first"
            )

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
