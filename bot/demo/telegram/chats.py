"""Users, chats and messages, and their JSON in the Bot API."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, field
from typing import Literal

from bot.demo.telegram.formatting import Keyboard, RichText
from bot.demo.telegram.protocol import Json

# "restricted" is a muted bot. In a private chat "left" is not started yet and "kicked" is blocked.
BotStatus = Literal["member", "administrator", "restricted", "left", "kicked"]
FileKind = Literal["photo", "document"]

_ADMIN_RIGHTS = dict.fromkeys(
    (
        *("can_manage_chat", "can_delete_messages", "can_manage_video_chats", "can_change_info"),
        *("can_restrict_members", "can_promote_members", "can_invite_users"),
        *("can_post_stories", "can_edit_stories", "can_delete_stories"),
    ),
    True,
)
_DETAILS: dict[str, Json] = {
    "creator": {"is_anonymous": False},
    "administrator": {"is_anonymous": False, "can_be_edited": False, **_ADMIN_RIGHTS},
    "kicked": {"until_date": 0},
}


def _present(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}


@dataclass(eq=False)
class User:
    id: int
    first_name: str
    username: str | None = None
    last_name: str | None = None
    language_code: str | None = None
    is_bot: bool = False

    def to_json(self) -> Json:
        return {"id": self.id, "is_bot": self.is_bot, "first_name": self.first_name} | _present(
            username=self.username, last_name=self.last_name, language_code=self.language_code
        )


@dataclass(frozen=True)
class File:
    id: str
    kind: FileKind
    name: str
    mime_type: str
    content: bytes = field(repr=False)

    def to_json(self) -> Json:
        return {"file_id": self.id, "file_unique_id": f"u{self.id}", "file_size": len(self.content)}

    def attachment(self) -> Json:
        if self.kind == "photo":
            # Pictures are never decoded here, so every one claims the same size.
            return {"photo": [self.to_json() | {"width": 1280, "height": 960}]}
        return {"document": self.to_json() | {"file_name": self.name, "mime_type": self.mime_type}}


@dataclass(frozen=True)
class Call:
    """A send or an edit that took effect."""

    method: str
    message_id: int


@dataclass(eq=False)
class Chat:
    id: int
    type: Literal["private", "group", "supergroup"]
    title: str
    owner: User
    members: dict[int, User]
    admin_ids: set[int] = field(default_factory=set)
    bot_status: BotStatus = "left"
    is_forum: bool = False
    topics: dict[int, Message] = field(default_factory=dict, repr=False)
    closed_topics: set[int] = field(default_factory=set)
    upgraded_to: Chat | None = None
    messages: dict[int, Message] = field(default_factory=dict, repr=False)
    last_message_id: int = 0
    last_bot_to_post: User | None = None
    calls: list[Call] = field(default_factory=list, repr=False)

    @property
    def has_bot(self) -> bool:
        return self.bot_status not in ("left", "kicked")

    def to_json(self) -> Json:
        if self.type == "private":
            names = _present(first_name=self.owner.first_name, username=self.owner.username)
        else:
            names = _present(title=self.title, is_forum=self.is_forum)
        return {"id": self.id, "type": self.type} | names


@dataclass(eq=False)
class Message:
    chat: Chat = field(repr=False)
    sender: User
    date: int
    body: RichText = field(default_factory=RichText)
    file: File | None = None
    keyboard: Keyboard = field(default_factory=list)
    force_reply: Json | None = None
    reply_to: Message | None = field(default=None, repr=False)
    topic: int | None = None
    # Fields that are copied into the JSON: a service event, a forward's origin, a sender chat.
    extra: Json = field(default_factory=dict)
    id: int = 0
    edit_date: int | None = None
    was_delivered: bool = False

    @property
    def deleted(self) -> bool:
        return self.id not in self.chat.messages

    @property
    def mentioned(self) -> list[User]:
        """The chat's members whom it mentions, by link or by username."""
        body, entities = self.body, self.body.entities
        ids = {entity["user"]["id"] for entity in entities if entity["type"] == "text_mention"}
        handles = {body.covered_by(entity) for entity in entities if entity["type"] == "mention"}
        members = self.chat.members.values()
        return [user for user in members if user.id in ids or f"@{user.username}" in handles]

    def to_json(self, *, with_reply: bool = True) -> Json:
        fields: Json = {
            "message_id": self.id,
            "date": self.date,
            "chat": self.chat.to_json(),
            "from": self.sender.to_json(),
            **_present(edit_date=self.edit_date, message_thread_id=self.topic),
            **_present(is_topic_message=self.topic is not None),
            **self.extra,
        }
        if self.file:
            fields |= self.file.attachment()
            fields |= _present(caption=self.body.text, caption_entities=self.body.entities)
        else:
            fields |= _present(text=self.body.text, entities=self.body.entities)
        if self.keyboard:
            fields["reply_markup"] = {"inline_keyboard": self.keyboard}
        # A message in a topic that replies to nothing appears to reply to the topic's first.
        replied = self.reply_to or self.chat.topics.get(self.topic or 0)
        if with_reply and replied and replied is not self and not replied.deleted:
            fields["reply_to_message"] = replied.to_json(with_reply=False)
        return fields


@dataclass(eq=False)
class Tap:
    """A callback query and, once `answered` is set, the bot's answer."""

    id: str
    text: str = ""
    show_alert: bool = False
    answered: asyncio.Event = field(default_factory=asyncio.Event, repr=False)


def chat_member(user: User, status: str) -> Json:
    return {"user": user.to_json(), "status": status} | _DETAILS.get(status, {})


def status_of(user: User, chat: Chat) -> str:
    if user.id not in chat.members:
        return "left"
    if user.id not in chat.admin_ids:
        return "member"
    return "creator" if user is chat.owner else "administrator"
