"""A message as the outbox stores it, and the call that delivers it."""

import json
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from telegram import InputFile
from telegram.constants import MessageLimit, ParseMode

from bot.delivery.client import Client, Json
from bot.delivery.outbound.splitting import split_html

_NO_PREVIEW: Json = {"link_preview_options": {"is_disabled": True}}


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
    # Redraws this message, where it is not a card.
    edits: int | None = None
    file_kind: Literal["document", "photo"] | None = None
    file_name: str | None = None
    silent: bool = False
    # A chat id and a letter, for when this letter's chat is closed to the bot.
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
        sequel = OutboxMessage(rest, thread_id=self.thread_id, silent=self.silent) if rest else None
        return replace(self, text=first), sequel

    async def send(self, bot: Client, chat_id: int, attachment: bytes | None) -> int:
        """Returns the new message's id."""
        options: dict[str, Any] = {
            **self._look(chat_id),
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
        options = self._look(chat_id) | _NO_PREVIEW
        await bot.call("editMessageText", message_id=message_id, text=self.text, **options)

    def _look(self, chat_id: int) -> dict[str, Any]:
        return {"chat_id": chat_id, "parse_mode": ParseMode.HTML, "reply_markup": self.markup}
