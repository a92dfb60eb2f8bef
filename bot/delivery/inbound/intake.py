"""Receiving updates, by polling or webhook. None is acknowledged before the inbox has it."""

import asyncio
import hmac
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Self

import structlog
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncEngine
from telegram.error import Conflict, TelegramError

from bot.delivery.client import ALLOWED_UPDATES, Client, Json
from bot.delivery.inbound import inbox
from bot.delivery.inbound.arrivals import Arrival, arrival_of
from bot.delivery.peers import Peers
from bot.delivery.telegram_errors import pause_after, with_retries
from bot.settings import Settings

log = structlog.get_logger()

_CHAT_IDS = range(-(2**63), 2**63)

# How long Telegram may stay silent while all is well: the length of a long poll.
QUIET_SECONDS = 25
MARGIN_SECONDS = 5


class IntakeHealth:
    """Whether updates are reaching this process."""

    def __init__(self) -> None:
        self._good_until = 0.0
        self._confirmed = asyncio.Event()

    def mark_up(self) -> None:
        self._good_until = time.monotonic() + QUIET_SECONDS + MARGIN_SECONDS
        self._confirmed.set()

    def mark_down(self) -> None:
        self._good_until = 0.0

    async def wait(self) -> None:
        """Returns at once while updates can reach us."""
        while time.monotonic() >= self._good_until:
            self._confirmed.clear()
            await self._confirmed.wait()


@dataclass
class Intake:
    engine: AsyncEngine
    bot: Client
    peers: Peers
    health: IntakeHealth

    async def store(self, updates: Sequence[Json]) -> None:
        if arrivals := [arrival for update in updates if (arrival := self._arrival_of(update))]:
            chat_count = len({arrival.chat_id for arrival in arrivals})
            notification = self.peers.notification(chat_count)
            wake_workers = partial(self.peers.inbox_wakeup.notify, chat_count)
            async with self.engine.connect() as connection:
                await inbox.store_durably(connection, arrivals, notification, wake_workers)
        self.health.mark_up()

    async def poll_forever(self) -> None:
        try:
            while True:
                # If a webhook is still set, the poll's conflict leads back here.
                with suppress(TelegramError):
                    await self.bot.delete_webhook()
                await self._poll_until_conflict()
        finally:
            self.health.mark_down()

    async def _poll_until_conflict(self) -> None:
        offset, wait_seconds, failures = None, 0, 0
        while True:
            try:
                updates = await self.bot.get_raw_updates(offset, wait_seconds)
                await self.store(updates)
            except (TelegramError, SQLAlchemyError) as error:
                self.health.mark_down()
                await pause_after(error, "take updates", failures)
                if isinstance(error, Conflict):
                    return
                offset, wait_seconds, failures = None, 0, failures + 1
            else:
                # An offset would discard ids that restart lower, so the long wait has none.
                offset = updates[-1]["update_id"] + 1 if updates else None
                wait_seconds, failures = 0 if updates else QUIET_SECONDS, 0

    def _arrival_of(self, update: Json) -> Arrival | None:
        try:
            arrival = arrival_of(update, self.bot.id, self.bot.username)
        except Exception:
            # Telegram would send it again for a day, and every other update would wait behind it.
            log.exception("an update of no known shape is dropped")
            return None
        return arrival if arrival and arrival.chat_id in _CHAT_IDS else None


@dataclass(frozen=True, slots=True)
class Webhook:
    url: str
    secret: str = field(repr=False)

    @classmethod
    def of(cls, settings: Settings, token: str) -> Self | None:
        if settings.webhook_url is None:
            return None
        if settings.webhook_secret:
            return cls(settings.webhook_url, settings.webhook_secret.get_secret_value())
        # The same in every process, and it does not reveal the token.
        return cls(settings.webhook_url, hmac.digest(token.encode(), b"webhook", "sha256").hex())

    def accepts(self, secret: str) -> bool:
        return secret.isascii() and hmac.compare_digest(secret, self.secret)

    async def keep_registered(self, bot: Client, health: IntakeHealth) -> None:
        async def register() -> None:
            await bot.set_webhook(
                self.url, allowed_updates=ALLOWED_UPDATES, secret_token=self.secret
            )

        while True:
            await with_retries("use QUITS_WEBHOOK_URL", register)
            health.mark_up()
            await self._watch(bot, health)

    async def _watch(self, bot: Client, health: IntakeHealth) -> None:
        """Silence may be a quiet day or a broken proxy. Returns when it is time to register."""
        while True:
            await asyncio.sleep(QUIET_SECONDS)
            try:
                info = await bot.get_raw_webhook_info()
            except TelegramError as error:
                log.warning("cannot check the webhook", error=type(error).__name__)
                return
            if info.get("url") != self.url:
                return
            if info.get("pending_update_count") and info.get("last_error_date"):
                log.warning("Telegram cannot deliver", reason=info.get("last_error_message"))
            else:
                health.mark_up()
