"""Asking Telegram to deliver to the webhook, and checking that it does."""

import asyncio
import hmac
from dataclasses import dataclass, field
from typing import Self

import structlog
from telegram.error import TelegramError

from bot.delivery.client import ALLOWED_UPDATES, Client
from bot.delivery.inbound.intake_health import QUIET_SECONDS, IntakeHealth
from bot.delivery.retry import with_retries
from bot.settings import Settings

log = structlog.get_logger()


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
        # The same in every process, and it gives nothing of the token away.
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
            health.confirm()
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
                health.confirm()
