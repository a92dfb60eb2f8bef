"""What people do in their Telegram apps, and the updates that the bot gets for it."""

import secrets
from collections.abc import Sequence

from bot.demo.telegram.chats import (
    BotStatus,
    Chat,
    File,
    Message,
    Tap,
    User,
    chat_member,
)
from bot.demo.telegram.formatting import as_delivered
from bot.demo.telegram.protocol import Json
from bot.demo.telegram.world import World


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
    ) -> Message:
        """Send text, or a file with a caption."""
        body = as_delivered(text)
        return self._send(
            Message(chat, user, self._world.timestamp(), body, file, reply_to=reply_to)
        )

    def edit(self, message: Message, text: str, entities: Sequence[Json] = ()) -> None:
        message.body = as_delivered(text, entities)
        message.edit_date = self._world.timestamp()
        self._world.announce(message)
        self._deliver("edited_message", message)

    def tap(self, user: User, message: Message, data: str) -> Tap:
        """Telegram does not check `data` against the message's buttons."""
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

    def set_bot_status(self, user: User, chat: Chat, status: BotStatus) -> None:
        """Add, promote, mute, kick or block the bot."""
        bot, had_bot = self._world.bot, chat.has_bot
        change = self._change(user, chat, bot, chat.bot_status, status)
        chat.bot_status = status
        self._world.updates.push({"my_chat_member": change})
        if chat.type != "private" and chat.has_bot and not had_bot:
            self._service(user, chat, new_chat_members=[bot.to_json()])

    def _service(self, user: User, chat: Chat, **event: object) -> None:
        message = self._world.post(Message(chat, user, self._world.timestamp(), extra=event))
        self._deliver("message", message)

    def _send(self, message: Message) -> Message:
        if message.chat.type == "private" and message.chat.bot_status == "left":
            message.chat.bot_status = "member"
        self._deliver("message", self._world.post(message))
        return message

    def _change(self, by: User, chat: Chat, user: User, before: str, after: str) -> Json:
        return {
            "chat": chat.to_json(),
            "from": by.to_json(),
            "date": self._world.timestamp(),
            "old_chat_member": chat_member(user, before),
            "new_chat_member": chat_member(user, after),
        }

    def _deliver(self, kind: str, message: Message) -> None:
        self._world.updates.push({kind: message.to_json()})
