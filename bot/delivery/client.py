"""The python-telegram-bot `Bot` that every call to Telegram goes through."""

import asyncio
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, cast
from urllib.parse import quote

import structlog
from telegram import Bot
from telegram.error import BadRequest, Forbidden, InvalidToken, TelegramError

from bot.delivery.transport import Transport, is_loopback

log = structlog.get_logger()

Json = dict[str, Any]

ALLOWED_UPDATES = ["message", "edited_message", "callback_query", "my_chat_member", "chat_member"]
# A poll is safe to repeat, so a dead connection need not be waited for as long as a send.
POLL_MARGIN_SECONDS = 20
# Where the usual Docker image of the Bot API server keeps its files.
USUAL_SERVER_DIR = Path("/var/lib/telegram-bot-api")


class FileOutOfReach(Exception):
    """A self-hosted server has the file, and this machine cannot read its folder."""


class StoredFile(NamedTuple):
    path: str
    size: int


class Client(Bot):
    """It reads only the fields that the bot needs, where the library would insist on all."""

    # Where a self-hosted server keeps its files, and what it may call this bot's folder there.
    _server_dir: Path
    _folder_names: Sequence[str]

    async def get_raw_updates(self, offset: int | None, wait_seconds: int) -> list[Json]:
        """`get_updates` would fail a whole batch on one update that it cannot parse."""
        parameters = {"offset": offset, "timeout": wait_seconds, "allowed_updates": ALLOWED_UPDATES}
        patience = wait_seconds + POLL_MARGIN_SECONDS
        updates = await self._post("getUpdates", parameters, read_timeout=patience)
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

    async def is_admin_in(self, chat_id: int) -> bool:
        """False too if the server will not say."""
        with suppress(TelegramError):
            match await self._post("getChatMember", {"chat_id": chat_id, "user_id": self.id}):
                case {"status": "administrator"}:
                    return True
        return False

    async def has_left(self, chat_id: int, user_id: int) -> bool:
        match await self._post("getChatMember", {"chat_id": chat_id, "user_id": user_id}):
            case {"status": "left" | "kicked"} | {"status": "restricted", "is_member": False}:
                return True
        return False

    async def locate_file(self, file_id: str) -> StoredFile:
        """`get_file` would read any path on this machine that a server names."""
        found = await self._post("getFile", {"file_id": file_id})
        match found:
            case {"file_path": str(path)}:
                return StoredFile(path, found.get("file_size") or 0)
        raise BadRequest("The file has no path")

    async def download(self, file: StoredFile) -> bytes:
        """A self-hosted server serves no files, so its own are read from its folder."""
        path = Path(file.path)
        # With --local its path is whole. A server on another host may name only this bot's files.
        is_ours = ".." not in path.parts and not {*self._folder_names}.isdisjoint(path.parts)
        is_trusted = path.is_absolute() and (is_ours or is_loopback(self.base_url))
        if is_trusted and (data := await _read_first([path])) is not None:
            return data
        # The library raises InvalidToken for any 404.
        with suppress(InvalidToken, Forbidden):
            return await self.request.retrieve(f"{self.base_file_url}/{quote(file.path)}")
        places = (self._server_dir.joinpath(name, *path.parts[-2:]) for name in self._folder_names)
        if (data := await _read_first(places)) is None:
            log.error("cannot read a file of the Bot API server; set QUITS_TELEGRAM_DIR")
            raise FileOutOfReach
        return data

    async def get_raw_webhook_info(self) -> Json:
        info = await self._post("getWebhookInfo")
        return info if isinstance(info, dict) else {}


def client_for(
    token: str, telegram_url: str, *, is_test: bool = False, server_dir: Path | None = None
) -> Client:
    # The library's only switch for durations as timedelta. Without it, each 429 brings a warning.
    os.environ["PTB_TIMEDELTA"] = "true"
    base, bot = telegram_url.rstrip("/"), f"bot{token}/test" if is_test else f"bot{token}"
    transport = Transport(base)
    client = Client(
        token,
        base_url=lambda _: f"{base}/{bot}",
        base_file_url=lambda _: f"{base}/file/{bot}",
        request=transport,
        get_updates_request=transport,
    )
    # The server writes ~ where its file system takes no colon.
    name = f"{token}:T" if is_test else token
    client._server_dir = server_dir or USUAL_SERVER_DIR
    client._folder_names = name, name.replace(":", "~")
    return client


async def _read_first(paths: Iterable[Path]) -> bytes | None:
    for path in paths:
        with suppress(OSError):
            return await asyncio.to_thread(path.read_bytes)
    return None
