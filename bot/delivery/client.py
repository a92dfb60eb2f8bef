"""The python-telegram-bot `Bot` that every call to Telegram goes through."""

import os
from typing import Any, cast

from telegram import Bot
from telegram.error import BadRequest, Forbidden, InvalidToken, TelegramError

from bot.delivery.transport import Transport, proxy_for

Json = dict[str, Any]

ALLOWED_UPDATES = ["message", "edited_message", "callback_query", "my_chat_member"]


class Client(Bot):
    """It reads only the fields that the bot needs, where the library would insist on all."""

    async def get_raw_updates(self, offset: int | None, wait_seconds: int) -> list[Json]:
        """`get_updates` would fail a whole batch on one update that it cannot parse."""
        parameters = {"offset": offset, "timeout": wait_seconds, "allowed_updates": ALLOWED_UPDATES}
        updates = await self._post("getUpdates", parameters, read_timeout=wait_seconds + 5)
        return cast(list[Json], updates)

    async def post(self, method: str, **parameters: Any) -> Any:
        """The answer as it came. Building a `Message` of it costs as much as a query."""
        return await self._post(method, parameters)

    async def get_admin_ids(self, chat_id: int) -> set[int]:
        """Nobody, if the server will not say. The library raises InvalidToken for any 404."""
        try:
            admins = await self._post("getChatAdministrators", {"chat_id": chat_id})
        except (BadRequest, Forbidden, InvalidToken):
            return set()
        return {admin["user"]["id"] for admin in admins} if isinstance(admins, list) else set()

    async def get_chat_member_count(self, chat_id: int | str, **options: Any) -> int:
        count = await super().get_chat_member_count(chat_id, **options)
        if isinstance(count, bool) or not isinstance(count, int):
            raise TelegramError("The answer is no headcount")
        return count

    async def get_raw_webhook_info(self) -> Json:
        info = await self._post("getWebhookInfo")
        return info if isinstance(info, dict) else {}


def client_for(token: str, telegram_url: str) -> Client:
    # The library's only switch for durations as timedelta. Without it, each 429 brings a warning.
    os.environ["PTB_TIMEDELTA"] = "true"
    base = telegram_url.rstrip("/")
    transport = Transport(proxy_for(base))
    return Client(
        token,
        base_url=f"{base}/bot",
        base_file_url=f"{base}/file/bot",
        request=transport,
        get_updates_request=transport,
    )
