"""What people do in Telegram beyond the demo's page, and what privacy mode hides from the bot."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, TypedDict, Unpack

from yarl import URL

from bot.demo.telegram.chats import Chat, Message, User, status_of
from bot.demo.telegram.clients import Clients
from bot.demo.telegram.formatting import as_delivered, utf16_length
from bot.demo.telegram.protocol import Json
from bot.demo.telegram.world import World

_ANONYMOUS_ADMIN = User(1087968824, "Group", "GroupAnonymousBot", is_bot=True)
_CHANNEL_SENDER = User(136817688, "Channel", "Channel_Bot", is_bot=True)
_TELEGRAM = User(777000, "Telegram")
_CHANNEL = {"id": -1_001_000_000_001, "type": "channel", "title": "A channel"}

_MUTED_RIGHTS = dict.fromkeys(
    (
        *("can_send_messages", "can_send_audios", "can_send_documents", "can_send_photos"),
        *("can_send_videos", "can_send_video_notes", "can_send_voice_notes", "can_send_polls"),
        *("can_send_other_messages", "can_add_web_page_previews", "can_react_to_messages"),
        *("can_change_info", "can_invite_users", "can_pin_messages", "can_manage_topics"),
        "can_edit_tag",
    ),
    False,
)

# From about here a supergroup has no service messages about who comes and goes.
QUIET_FROM_MEMBERS = 50

UpgradeNotice = Literal["old", "new"]


class Manner(TypedDict, total=False):
    topic: int
    date: datetime
    forwarded_from: User
    disguise: Literal["admin", "channel", "linked channel"]


class SimulatedClients(Clients):
    def say(
        self, user, chat, text, *, reply_to=None, file=None, picks=(), **manner: Unpack[Manner]
    ):
        """`picks` are users whom the text mentions by their first names."""
        body = as_delivered(text, mentions(text, picks))
        message = Message(chat, user, self._world.timestamp(), body, file, reply_to=reply_to)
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
        return self._send(message)

    def join(self, user: User, chat: Chat) -> None:
        chat.members[user.id] = user
        self._member_changed(user, chat, "left", new_chat_members=[user.to_json()])

    def leave(self, user: User, chat: Chat) -> None:
        before = status_of(user, chat)
        del chat.members[user.id]
        chat.admin_ids.discard(user.id)
        self._member_changed(user, chat, before, left_chat_member=user.to_json())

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

    def _member_changed(self, user: User, chat: Chat, before: str, **event: object) -> None:
        if chat.bot_status == "administrator":
            change = self._change(user, chat, user, before, status_of(user, chat))
            self._world.updates.push({"chat_member": change})
        if chat.type == "group" or len(chat.members) < QUIET_FROM_MEMBERS:
            self._service(user, chat, **event)

    def _change(self, *arguments):
        change = super()._change(*arguments)
        for member in (change["old_chat_member"], change["new_chat_member"]):
            if member["status"] == "restricted":
                member |= {"is_member": True, "until_date": 0, **_MUTED_RIGHTS}
        return change

    def _deliver(self, kind: str, message: Message) -> None:
        if reaches_the_bot(self._world, message):
            message.was_delivered = True
            with_reply = shows_its_reply(self._world, message)
            self._world.updates.push({kind: message.to_json(with_reply=with_reply)})


def mentions(text: str, picks: Sequence[User]) -> list[Json]:
    entities: list[Json] = []
    position = 0
    for user in picks:
        start = text.index(user.first_name, position)
        position = start + len(user.first_name)
        place = {"offset": utf16_length(text[:start]), "length": utf16_length(user.first_name)}
        entities.append({"type": "text_mention", "user": user.to_json()} | place)
    return entities


def reaches_the_bot(world: World, message: Message) -> bool:
    """Whatever Telegram does not promise to deliver is withheld."""
    chat, body = message.chat, message.body
    if not chat.has_bot:
        return False
    if chat.type == "private" or chat.bot_status == "administrator" or not world.privacy_mode:
        return True
    if not (body.text or message.file):  # A service message.
        return True
    if message.edit_date is not None:
        return message.was_delivered
    # Only one bot in privacy mode gets a message, and the one that it replies to comes first.
    if message.reply_to and message.reply_to.sender.is_bot:
        return message.reply_to.sender is world.bot
    first = body.entities[0] if body.entities and not message.file else {}
    if (first.get("type"), first.get("offset")) != ("bot_command", 0):
        return False
    if addressee := body.covered_by(first).partition("@")[2]:
        return addressee.lower() == world.bot.username
    return chat.last_bot_to_post is world.bot


def shows_its_reply(world: World, message: Message) -> bool:
    """Only a supergroup passes on a replied-to message that the bot never got."""
    replied = message.reply_to
    if replied is None or message.chat.type != "group" or not world.privacy_mode:
        return True
    is_known = replied.was_delivered or replied.sender is world.bot
    return is_known or message.chat.bot_status == "administrator"
