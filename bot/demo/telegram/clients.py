"""What people do in their Telegram apps, and the updates that the bot gets for it."""

import secrets
from collections.abc import Sequence
from datetime import datetime
from typing import Literal, TypedDict, Unpack

from yarl import URL

from bot.demo.telegram import privacy
from bot.demo.telegram.chats import (
    BotStatus,
    Chat,
    File,
    Message,
    Tap,
    User,
    chat_member,
    status_of,
)
from bot.demo.telegram.formatting import RichText, as_delivered, utf16_length
from bot.demo.telegram.protocol import Json
from bot.demo.telegram.world import World

_ANONYMOUS_ADMIN = User(1087968824, "Group", "GroupAnonymousBot", is_bot=True)
_CHANNEL_SENDER = User(136817688, "Channel", "Channel_Bot", is_bot=True)
_TELEGRAM = User(777000, "Telegram")
_CHANNEL = {"id": -1_001_000_000_001, "type": "channel", "title": "A channel"}

# From about here a supergroup has no service messages about who comes and goes.
QUIET_FROM_MEMBERS = 50

UpgradeNotice = Literal["old", "new"]


class Manner(TypedDict, total=False):
    topic: int
    date: datetime
    forwarded_from: User
    disguise: Literal["admin", "channel", "linked channel"]


class Clients:
    def __init__(self, world: World) -> None:
        self._world = world

    def say(
        self,
        user: User,
        chat: Chat,
        text: str,
        *,
        reply_to: Message | None = None,
        file: File | None = None,
        picks: Sequence[User] = (),
        **manner: Unpack[Manner],
    ) -> Message:
        """Send text, or a file with a caption. `picks` are mentioned by their first names in it."""
        message = Message(chat, user, self._world.timestamp(), _typed(text, picks), file)
        message.reply_to = reply_to
        message.topic = manner.get("topic", reply_to.topic if reply_to else None)
        if date := manner.get("date"):
            message.date = int(date.timestamp())
        if author := manner.get("forwarded_from"):
            origin = {"type": "user", "sender_user": author.to_json(), "date": message.date}
            message.extra["forward_origin"] = origin
        match manner.get("disguise"):
            case "admin":
                message.sender, message.extra["sender_chat"] = _ANONYMOUS_ADMIN, chat.to_json()
            case "channel":
                message.sender, message.extra["sender_chat"] = _CHANNEL_SENDER, _CHANNEL
            case "linked channel":
                message.sender = _TELEGRAM
                message.extra |= {"sender_chat": _CHANNEL, "is_automatic_forward": True}
        if chat.type == "private" and chat.bot_status == "left":
            chat.bot_status = "member"
        self._deliver("message", self._world.post(message))
        return message

    def edit(self, message: Message, text: str, *, picks: Sequence[User] = ()) -> None:
        message.body = _typed(text, picks)
        message.edit_date = self._world.timestamp()
        self._world.announce(message)
        self._deliver("edited_message", message)

    def tap(self, user: User, message: Message, data: str) -> Tap:
        """Any data will do: Telegram does not check it against the message's buttons."""
        tap = Tap(str(secrets.randbits(63)))
        self._world.open_taps[tap.id] = tap
        inaccessible = {"chat": message.chat.to_json(), "message_id": message.id, "date": 0}
        query = {
            "id": tap.id,
            "from": user.to_json(),
            "chat_instance": str(message.chat.id),
            "message": inaccessible if message.deleted else message.to_json(),
            "data": data,
        }
        self._world.updates.push({"callback_query": query})
        return tap

    def join(self, user: User, chat: Chat) -> None:
        chat.members[user.id] = user
        self._member_changed(user, chat, "left", new_chat_members=[user.to_json()])

    def leave(self, user: User, chat: Chat) -> None:
        before = status_of(user, chat)
        del chat.members[user.id]
        chat.admin_ids.discard(user.id)
        self._member_changed(user, chat, before, left_chat_member=user.to_json())

    def set_bot_status(self, user: User, chat: Chat, status: BotStatus) -> None:
        """Add, promote, mute, kick or block the bot."""
        bot, had_bot = self._world.bot, chat.has_bot
        change = self._change(user, chat, bot, chat.bot_status, status)
        chat.bot_status = status
        self._world.updates.push({"my_chat_member": change})
        if chat.type != "private" and chat.has_bot and not had_bot:
            self._service(user, chat, new_chat_members=[bot.to_json()])

    def follow_add_link(self, user: User, chat: Chat, link: str) -> None:
        """The app adds the bot, promotes it if the link asks and the user may, and starts it."""
        query = URL(link).query
        if not chat.has_bot:
            self.set_bot_status(user, chat, "member")
        if "admin" in query and user.id in chat.admin_ids:
            self.set_bot_status(user, chat, "administrator")
        if payload := query["startgroup"]:
            self.say(user, chat, f"/start@{self._world.bot.username} {payload}")

    def open_topic(self, user: User, chat: Chat, name: str) -> int:
        topic = chat.last_message_id + 1
        created = {"forum_topic_created": {"name": name, "icon_color": 0x6FB9F0}}
        first = Message(chat, user, self._world.timestamp(), topic=topic, extra=created)
        chat.topics[topic] = self._world.post(first)
        self._deliver("message", first)
        return topic

    def upgrade(self, old: Chat, notices: Sequence[UpgradeNotice] = ("old", "new")) -> Chat:
        """Make a supergroup of a group, and send the service messages named, in that order."""
        new = self._world.add_group(old.title, [old.owner], supergroup=True)
        new.members, new.admin_ids, new.bot_status = old.members, old.admin_ids, old.bot_status
        old.upgraded_to, new.last_bot_to_post = new, old.last_bot_to_post
        for notice in notices:
            self.notify_upgrade(old, new, notice)
        return new

    def notify_upgrade(self, old: Chat, new: Chat, notice: UpgradeNotice) -> None:
        if notice == "old":
            self._service(old.owner, old, migrate_to_chat_id=new.id)
        else:
            self._service(
                _ANONYMOUS_ADMIN, new, migrate_from_chat_id=old.id, sender_chat=new.to_json()
            )

    def _service(self, user: User, chat: Chat, **event: object) -> None:
        message = self._world.post(Message(chat, user, self._world.timestamp(), extra=event))
        self._deliver("message", message)

    def _member_changed(self, user: User, chat: Chat, before: str, **event: object) -> None:
        if chat.bot_status == "administrator":
            change = self._change(user, chat, user, before, status_of(user, chat))
            self._world.updates.push({"chat_member": change})
        if chat.type == "group" or len(chat.members) < QUIET_FROM_MEMBERS:
            self._service(user, chat, **event)

    def _change(self, by: User, chat: Chat, user: User, before: str, after: str) -> Json:
        return {
            "chat": chat.to_json(),
            "from": by.to_json(),
            "date": self._world.timestamp(),
            "old_chat_member": chat_member(user, before),
            "new_chat_member": chat_member(user, after),
        }

    def _deliver(self, kind: str, message: Message) -> None:
        if privacy.reaches_the_bot(self._world, message):
            message.was_delivered = True
            with_reply = privacy.shows_its_reply(self._world, message)
            self._world.updates.push({kind: message.to_json(with_reply=with_reply)})


def _typed(text: str, picks: Sequence[User]) -> RichText:
    entities: list[Json] = []
    position = 0
    for user in picks:
        start = text.index(user.first_name, position)
        position = start + len(user.first_name)
        place = {"offset": utf16_length(text[:start]), "length": utf16_length(user.first_name)}
        entities.append({"type": "text_mention", "user": user.to_json()} | place)
    return as_delivered(text, entities)
