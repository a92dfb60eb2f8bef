"""The python-telegram-bot `Bot` that every call to Telegram goes through."""

import asyncio
import os
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import structlog
from telegram import Bot
from telegram.error import BadRequest, EndPointNotFound, Forbidden, InvalidToken, TelegramError
from telegram.warnings import PTBUserWarning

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
    """Reads only the fields that the bot needs, where the library would require all of them."""

    def __init__(
        self,
        token: str,
        telegram_url: str,
        *,
        is_test: bool = False,
        server_dir: Path | None = None,
    ) -> None:
        # The library's only switch for durations as timedelta. Without it, every 429 warns.
        os.environ["PTB_TIMEDELTA"] = "true"
        # `do_api_request` recommends the typed method wherever there is one.
        warnings.filterwarnings("ignore", r"Please use 'Bot\.", PTBUserWarning)
        base, bot = telegram_url.rstrip("/"), f"bot{token}/test" if is_test else f"bot{token}"
        transport = Transport(base)
        super().__init__(
            token,
            base_url=lambda _: f"{base}/{bot}",
            base_file_url=lambda _: f"{base}/file/{bot}",
            request=transport,
            get_updates_request=transport,
        )
        self._server_dir = server_dir or USUAL_SERVER_DIR
        # A self-hosted server names this bot's folder by its token, with ~ if colons are illegal.
        name = f"{token}:T" if is_test else token
        self._folder_names = name, name.replace(":", "~")

    async def call(
        self, method: str, *, read_timeout: float | None = None, **parameters: Any
    ) -> Any:
        """Return the raw result, since building a `Message` from it costs as much as a query."""
        try:
            return await self.do_api_request(method, parameters, read_timeout=read_timeout)
        except EndPointNotFound as error:
            # The library reports a revoked token this way too. Its typed methods raise this.
            raise InvalidToken from error

    async def get_raw_updates(self, offset: int | None, wait_seconds: int) -> list[Json]:
        """`get_updates` would fail a whole batch on one update that it cannot parse."""
        updates: list[Json] = await self.call(
            "getUpdates",
            offset=offset,
            timeout=wait_seconds,
            allowed_updates=ALLOWED_UPDATES,
            read_timeout=wait_seconds + POLL_MARGIN_SECONDS,
        )
        return updates

    async def get_admin_ids(self, chat_id: int) -> set[int]:
        """Empty if the server refuses. The library raises InvalidToken for any 404."""
        try:
            admins = await self.call("getChatAdministrators", chat_id=chat_id)
        except (BadRequest, Forbidden, InvalidToken):
            return set()
        return {admin["user"]["id"] for admin in admins} if isinstance(admins, list) else set()

    async def get_chat_member_count(self, chat_id: int | str, **options: Any) -> int:
        count = await super().get_chat_member_count(chat_id, **options)
        if isinstance(count, bool) or not isinstance(count, int):
            raise TelegramError("The member count is not a number")
        return count

    async def is_admin_in(self, chat_id: int) -> bool:
        """False also if the call fails."""
        with suppress(TelegramError):
            match await self.call("getChatMember", chat_id=chat_id, user_id=self.id):
                case {"status": "administrator"}:
                    return True
        return False

    async def is_muted_in(self, chat_id: int) -> bool:
        match await self.call("getChatMember", chat_id=chat_id, user_id=self.id):
            case {"status": "restricted"} as member:
                return not member.get("can_send_messages")
        return False

    async def has_left(self, chat_id: int, user_id: int) -> bool:
        match await self.call("getChatMember", chat_id=chat_id, user_id=user_id):
            case {"status": "left" | "kicked"} | {"status": "restricted", "is_member": False}:
                return True
        return False

    async def locate_file(self, file_id: str) -> StoredFile:
        """`get_file` would read any path on this machine that a server names."""
        found = await self.call("getFile", file_id=file_id)
        match found:
            case {"file_path": str(path)}:
                return StoredFile(path, found.get("file_size") or 0)
        raise BadRequest("The file has no path")

    async def download(self, file: StoredFile) -> bytes:
        """A self-hosted server serves no files, so its own are read from its folder."""
        path = Path(file.path)
        # With --local the path is absolute. A remote server may name only this bot's files.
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
        info = await self.call("getWebhookInfo")
        return info if isinstance(info, dict) else {}


async def _read_first(paths: Iterable[Path]) -> bytes | None:
    for path in paths:
        with suppress(OSError):
            return await asyncio.to_thread(path.read_bytes)
    return None
