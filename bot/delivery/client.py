"""The python-telegram-bot `Bot` that every call to Telegram goes through."""

import ssl
from functools import cache
from typing import Any, cast

import httpx
from telegram import Bot
from telegram.request import HTTPXRequest

Json = dict[str, Any]

ALLOWED_UPDATES = ["message", "edited_message", "callback_query", "my_chat_member"]


class Client(Bot):
    async def get_raw_updates(self, offset: int | None, wait_seconds: int) -> list[Json]:
        """`get_updates` would fail a whole batch on one update that it cannot parse."""
        parameters = {"offset": offset, "timeout": wait_seconds, "allowed_updates": ALLOWED_UPDATES}
        updates = await self._post("getUpdates", parameters, read_timeout=wait_seconds + 5)
        return cast(list[Json], updates)


def client_for(token: str, telegram_url: str) -> Client:
    base = telegram_url.rstrip("/")
    return Client(
        token,
        base_url=f"{base}/bot",
        base_file_url=f"{base}/file/bot",
        request=HTTPXRequest(pool_timeout=5, httpx_kwargs={"verify": _tls()}),
        get_updates_request=HTTPXRequest(httpx_kwargs={"verify": _tls()}),
    )


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
