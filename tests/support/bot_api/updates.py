"""Repeated updates, restarted ids, competing polls, and delivery to a webhook."""

import asyncio
from dataclasses import dataclass

import aiohttp

from bot.demo.telegram.protocol import ApiError, Json
from bot.demo.telegram.updates import UpdateQueue

# Telegram ignores an offset this far past its newest id, which lets ids restart lower.
_FUTURE_MARGIN = 10

# Telegram's pauses grow to minutes; these double the same way but suit a test.
_FIRST_PAUSE_SECONDS = 0.02
_LONGEST_PAUSE_SECONDS = 1.0


def conflict(reason: str) -> ApiError:
    return ApiError(409, f"Conflict: {reason}")


@dataclass(frozen=True)
class Webhook:
    url: str
    secret: str | None


class SimulatedUpdates(UpdateQueue):
    def __init__(self):
        super().__init__()
        self.last = {}
        self.webhook = None
        self._unseen_repeats = set()
        self._newest_poll = 0

    def push(self, content):
        update_id = self._next_id
        super().push(content)
        if self._next_id != update_id:
            self.last = self.pending[update_id]

    async def poll(self, offset, wait_seconds):
        self._refuse_under_webhook()
        self._newest_poll += 1
        batch = await super().poll(offset, wait_seconds)
        self._unseen_repeats.difference_update(update["update_id"] for update in batch)
        return batch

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

    def set_webhook(self, webhook: Webhook | None) -> None:
        self.webhook = webhook
        self._wake()

    async def next_for_webhook(self) -> tuple[Webhook, Json]:
        while not (self.webhook and self.pending):
            await self._changed.wait()
        return self.webhook, next(iter(self.pending.values()))

    def _refuse_under_webhook(self) -> None:
        if self.webhook:
            raise conflict(
                "can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first"
            )

    def _confirmed_by(self, offset):
        if offset < 0:
            return list(self.pending)[:offset]
        if offset > self._next_id + _FUTURE_MARGIN:
            return []
        return [id_ for id_ in super()._confirmed_by(offset) if id_ not in self._unseen_repeats]

    async def _wait_for_update(self):
        this_poll = self._newest_poll
        while not self.pending:
            await self._changed.wait()
            self._refuse_under_webhook()
            if this_poll != self._newest_poll:
                raise conflict(
                    "terminated by other getUpdates request; "
                    "make sure that only one bot instance is running"
                )


async def deliver_to_webhook(updates: SimulatedUpdates) -> None:
    pause_seconds = _FIRST_PAUSE_SECONDS
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=60)) as session:
        while True:
            webhook, update = await updates.next_for_webhook()
            if await _accepted(session, webhook, update):
                updates.acknowledge(update["update_id"])
                pause_seconds = _FIRST_PAUSE_SECONDS
            else:
                await asyncio.sleep(pause_seconds)
                pause_seconds = min(2 * pause_seconds, _LONGEST_PAUSE_SECONDS)


async def _accepted(session: aiohttp.ClientSession, webhook: Webhook, update: Json) -> bool:
    headers = {"X-Telegram-Bot-Api-Secret-Token": webhook.secret} if webhook.secret else {}
    try:
        async with session.post(
            webhook.url, json=update, headers=headers, allow_redirects=False
        ) as response:
            return 200 <= response.status < 300
    except (aiohttp.ClientError, TimeoutError):
        return False
