"""A message as the outbox stores it, the calls that deliver it, and the answer to a tap."""

import asyncio
import json
import re
from dataclasses import dataclass, replace
from datetime import timedelta
from html import unescape
from typing import Any, Literal, Self

import structlog
from telegram import Bot, InputFile
from telegram.constants import CallbackQueryLimit, MessageLimit, ParseMode
from telegram.error import TelegramError

from bot.delivery.client import Client, Json
from bot.delivery.outbound.screen import plain, shortened, utf16_units
from bot.delivery.telegram_errors import Failure, asked_to_wait, failure_of

_NO_PREVIEW: Json = {"link_preview_options": {"is_disabled": True}}

_TOKEN = re.compile(r"</(?P<closes>)[^>]*>|<(?P<opens>[\w-]+)[^>]*>|&#?\w+;|.", re.DOTALL)

log = structlog.get_logger()

TAP_ATTEMPTS = 3
TAP_RETRY_PAUSE = timedelta(milliseconds=200)
TAP_LONGEST_PAUSE = timedelta(seconds=10)


@dataclass(frozen=True, slots=True)
class Attachment:
    """A file to upload or, with no content, one that Telegram already has under the id `name`."""

    kind: Literal["document", "photo"]
    name: str
    content: bytes | None = None


@dataclass(frozen=True)
class OutboxMessage:
    text: str
    markup: Json | None = None
    thread_id: int | None = None
    reply_to: int | None = None
    # The id of a message to edit, if that is not a card.
    edits: int | None = None
    file_kind: Literal["document", "photo"] | None = None
    file_name: str | None = None
    silent: bool = False
    # It deletes the message that it would redraw.
    removes: bool = False
    # Whoever caused it sees no other sign that they were heard, such as a toast.
    is_awaited: bool = False
    # Who typed what it replies to. A joined message is no reply, so it names them.
    asker: str | None = None
    # A joined message has shown its text, and it is yet to be sent with its buttons or its file.
    was_previewed: bool = False
    # It may go as a part of a joined message.
    joins: bool = False
    # The JSON of what then stands for it.
    brief: str | None = None
    # As a section, what tells its buttons from those of another.
    label: str | None = None
    # A chat id and a message's JSON, to send instead if this chat is closed to the bot.
    otherwise: tuple[int, str] | None = None

    def to_json(self) -> str:
        return json.dumps({name: value for name, value in vars(self).items() if value})

    @classmethod
    def from_json(cls, stored: str) -> Self:
        return cls(**json.loads(stored))

    def split(self) -> tuple[Self, "OutboxMessage | None"]:
        """As much as one message holds, with the buttons, and then the rest if there is any."""
        most = MessageLimit.CAPTION_LENGTH if self.file_name else MessageLimit.MAX_TEXT_LENGTH
        first, rest = split_html(self.text, most)
        remainder = (
            OutboxMessage(rest, thread_id=self.thread_id, silent=self.silent) if rest else None
        )
        return replace(self, text=first), remainder

    async def send(self, bot: Client, chat_id: int, attachment: bytes | None) -> int:
        """Returns the new message's id."""
        options: dict[str, Any] = {
            **self._common_options(chat_id),
            "message_thread_id": self.thread_id,
            "disable_notification": self.silent or None,
        }
        if self.reply_to:
            options["reply_parameters"] = {
                "message_id": self.reply_to,
                "allow_sending_without_reply": True,
            }
        if self.file_name is None:
            sent = await bot.call("sendMessage", text=self.text, **_NO_PREVIEW, **options)
            return int(sent["message_id"])
        file = self.file_name if attachment is None else InputFile(attachment, self.file_name)
        options["caption"] = self.text
        if self.file_kind == "photo":
            return (await bot.send_photo(photo=file, **options)).message_id
        return (await bot.send_document(document=file, **options)).message_id

    async def redraw(self, bot: Client, chat_id: int, message_id: int) -> None:
        options = self._common_options(chat_id) | _NO_PREVIEW
        await bot.call("editMessageText", message_id=message_id, text=self.text, **options)

    def _common_options(self, chat_id: int) -> dict[str, Any]:
        return {"chat_id": chat_id, "parse_mode": ParseMode.HTML, "reply_markup": self.markup}


def split_html(text: str, most_units: int) -> tuple[str, str]:
    """What fits, and the rest. Cuts at a line's end if it can, and keeps the tags balanced."""
    if utf16_units(text) <= most_units:
        return text, ""
    units = 0
    open_tags: tuple[re.Match[str], ...] = ()
    line_end = None
    for token in _TOKEN.finditer(text):
        if token["opens"]:
            open_tags = (*open_tags, token)
        elif token["closes"] is not None:
            open_tags = open_tags[:-1]
        else:
            if token[0] == "\n" and units > most_units // 2:
                line_end = token.start(), open_tags
            units += utf16_units(unescape(token[0]))
            if units > most_units:
                cut, tags = line_end or (token.start(), open_tags)
                closing = "".join(f"</{tag['opens']}>" for tag in reversed(tags))
                opening = "".join(tag[0] for tag in tags)
                return text[:cut] + closing, opening + text[cut:].lstrip("\n")
    return text, ""


async def answer_tap(bot: Bot, query_id: str, text: str | None, pop_up: bool) -> None:
    """This bypasses the outbox, since Telegram waits only a few seconds for the answer."""
    # The limit counts UTF-16 units, of which an emoji takes two.
    most = CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH
    shown = plain(text or "")
    shown = shortened(shown, most - sum(ord(char) > 0xFFFF for char in shown[:most]))
    for _ in range(TAP_ATTEMPTS):
        try:
            await bot.answer_callback_query(query_id, shown or None, show_alert=pop_up)
            return
        except TelegramError as error:
            log.warning("a tap was not answered", error=type(error).__name__)
            pause = asked_to_wait(error) or TAP_RETRY_PAUSE
            if failure_of(error) is not Failure.TRANSIENT or pause > TAP_LONGEST_PAUSE:
                return
        await asyncio.sleep(pause.total_seconds())
