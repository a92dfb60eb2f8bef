"""What someone said or tapped, in a form that can wait in a draft and be run again."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from mimetypes import guess_type
from typing import Literal

from telegram import CallbackQuery, Message, MessageEntity, User

from bot.delivery.inbound.arrivals import opening
from bot.delivery.outbound.mail import Address
from bot.language.text.typed import Pick, Typed
from domain.core.model.members import Newcomer
from domain.core.model.text import one_line
from domain.expenses.model.expenses import PRIVATE_ORIGIN

# The route of a message that starts with the bot's name, until it is known what it asks for.
MENTION = "@"


@dataclass(frozen=True, slots=True)
class Speaker:
    user_id: int
    name: str
    username: str | None = None
    language: str | None = None

    @property
    def as_newcomer(self) -> Newcomer:
        return Newcomer(self.name, self.username, self.user_id)


@dataclass(frozen=True, slots=True)
class File:
    id: str
    kind: Literal["document", "photo"]
    name: str | None = None
    size: int | None = None
    mime_type: str | None = None

    @property
    def is_picture(self) -> bool:
        """A photo, an image file or a PDF. The sender's app may give a name, a type or both."""
        types = self.mime_type, guess_type(self.name or "")[0]
        return self.kind == "photo" or any(
            each and (each.startswith("image/") or each == "application/pdf") for each in types
        )


@dataclass(frozen=True, slots=True)
class Replied:
    message_id: int
    # None for a bot, a channel or an anonymous admin.
    author: Speaker | None
    file: File | None


@dataclass(frozen=True, slots=True)
class Incoming:
    # A command such as "/add", a button's action, or "" for other text.
    route: str
    # None for a channel or an anonymous admin.
    speaker: Speaker | None
    chat_id: int
    thread_id: int | None
    message_id: int
    sent_at: datetime
    # The idempotency key.
    key: str
    # The same for a message and all its edits.
    origin: str
    typed: Typed = field(default_factory=lambda: Typed(""))
    arguments: tuple[str, ...] = ()
    replied: Replied | None = None
    file: File | None = None
    is_edit: bool = False
    answers: Mapping[str, str] = field(default_factory=dict)
    # It starts with the bot's name or is said in private, so it always gets an answer.
    names_the_bot: bool = False

    @property
    def is_message(self) -> bool:
        return self.origin.startswith("message:")

    @property
    def address(self) -> Address:
        return Address(self.chat_id, self.thread_id, self.message_id)

    def by_member(self, member_id: int) -> "Incoming":
        """For a group's books, which must not keep a private chat's id: it is its user's."""
        raw, stored = f"message:{self.chat_id}:", f"{PRIVATE_ORIGIN}{member_id}:"
        return replace(
            self, key=self.key.replace(raw, stored), origin=self.origin.replace(raw, stored)
        )

    def answering(self, question: str, answer: str) -> "Incoming":
        return replace(self, answers={**self.answers, question: answer})


def speaker_of(user: User) -> Speaker:
    name = one_line(user.full_name) or user.username or "?"
    return Speaker(user.id, name, user.username, user.language_code)


def from_message(message: Message, edit_update_id: int | None) -> Incoming:
    origin = f"message:{message.chat_id}:{message.message_id}"
    first = opening_of(message)
    typed = typed_in(message).cut(len(first))
    if first.startswith("@"):
        route, typed = MENTION, typed.cut(typed.text.startswith((",", ":")))
    else:
        route = first.partition("@")[0]
    return Incoming(
        route=route,
        speaker=_author(message),
        chat_id=message.chat_id,
        thread_id=_thread_id(message),
        message_id=message.message_id,
        sent_at=message.date,
        key=origin if edit_update_id is None else f"{origin}:{edit_update_id}",
        origin=origin,
        typed=typed,
        replied=_replied(message),
        file=_file(message),
        is_edit=edit_update_id is not None,
    )


def opening_of(message: Message) -> str:
    """The command or the bot's own name that it starts with, in lower case, or ""."""
    entities = [entity.to_dict() for entity in message.entities or message.caption_entities]
    return opening(message.text or message.caption or "", entities, message.get_bot().username)


def from_tap(query: CallbackQuery, data: str) -> Incoming:
    message = query.message
    assert message is not None, "a tap with no message reaches no handler"
    action, *arguments = data.split(":")
    return Incoming(
        route=action,
        speaker=speaker_of(query.from_user),
        chat_id=message.chat.id,
        thread_id=_thread_id(message) if isinstance(message, Message) else None,
        message_id=message.message_id,
        sent_at=message.date,
        key=f"tap:{query.id}",
        origin=f"tap:{query.id}",
        arguments=tuple(arguments),
    )


def _author(message: Message) -> Speaker | None:
    user = message.from_user
    return None if message.sender_chat or not user or user.is_bot else speaker_of(user)


def _thread_id(message: Message) -> int | None:
    return message.message_thread_id if message.is_topic_message else None


def _replied(message: Message) -> Replied | None:
    replied = message.reply_to_message
    # In a forum, every message looks like a reply to the one that opened its topic.
    if replied is None or replied.forum_topic_created:
        return None
    return Replied(replied.message_id, _author(replied), _file(replied))


def _file(message: Message) -> File | None:
    if document := message.document:
        details = document.file_name, document.file_size, document.mime_type
        return File(document.file_id, "document", *details)
    return File(message.photo[-1].file_id, "photo") if message.photo else None


def typed_in(message: Message) -> Typed:
    text = message.text or message.caption or ""

    def offset(utf16_units: int) -> int:
        return len(text.encode("utf-16-le")[: 2 * utf16_units].decode("utf-16-le"))

    picks = tuple(
        Pick(
            offset(entity.offset),
            offset(entity.offset + entity.length),
            entity.user.id,
            speaker_of(entity.user).name,
            entity.user.username,
        )
        for entity in message.entities or message.caption_entities
        if entity.type == MessageEntity.TEXT_MENTION and entity.user
    )
    return Typed(text, picks)
