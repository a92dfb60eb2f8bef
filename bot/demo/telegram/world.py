"""The state of the local Telegram: its users, chats, files and updates."""

import mimetypes
import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import count
from typing import Literal

from bot.demo.telegram.chats import Call, Chat, File, Message, Tap, User
from bot.demo.telegram.protocol import Json
from bot.demo.telegram.updates import UpdateQueue

BOT_ID = 7_000_000_001


class World:
    def __init__(self, now: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.now = now
        self.token = f"{BOT_ID}:{secrets.token_urlsafe(26)}"
        self.bot = User(BOT_ID, "Quits", "quits_bot", is_bot=True)
        # On for every new bot, until its owner turns it off with @BotFather.
        self.privacy_mode = True
        self.users: dict[int, User] = {BOT_ID: self.bot}
        self.chats: dict[int, Chat] = {}
        self.files: dict[str, File] = {}
        self.open_taps: dict[str, Tap] = {}
        # By the scope's type, its chat and the language; "" is every language.
        self.commands: dict[tuple[str, int | None, str], list[Json]] = {}
        self.updates = UpdateQueue()
        # Each is called with every message that is posted or changed.
        self.watchers: list[Callable[[Message], None]] = []
        self._serials = count(1)

    def timestamp(self) -> int:
        return int(self.now().timestamp())

    def serial(self) -> int:
        return next(self._serials)

    def add_user(self, user: User) -> User:
        self.users[user.id] = user
        self.chats[user.id] = Chat(user.id, "private", user.first_name, user, {user.id: user})
        return user

    def add_group(
        self,
        title: str,
        members: list[User],
        *,
        supergroup: bool = False,
        forum: bool = False,
        chat_id: int | None = None,
    ) -> Chat:
        """A group that its first member owns. The bot is not in it yet."""
        supergroup = supergroup or forum
        chat = Chat(
            id=chat_id or (-1_002_000_000_000 if supergroup else -4_000_000_000) - self.serial(),
            type="supergroup" if supergroup else "group",
            title=title,
            owner=members[0],
            members={member.id: member for member in members},
            admin_ids={members[0].id},
            is_forum=forum,
        )
        self.chats[chat.id] = chat
        return chat

    def add_file(self, kind: Literal["photo", "document"], name: str, content: bytes) -> File:
        mime_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
        file = File(f"{kind}-{self.serial()}", kind, name, mime_type, content)
        self.files[file.id] = file
        return file

    def post(self, message: Message) -> Message:
        chat = message.chat
        message.id = chat.last_message_id = chat.last_message_id + 1
        chat.messages[message.id] = message
        self.announce(message)
        return message

    def admit(self, chat: Chat, call: Call) -> None:
        """Called just before a send or an edit of the bot's takes effect."""
        chat.calls.append(call)

    def announce(self, message: Message) -> None:
        for watcher in self.watchers:
            watcher(message)

    def menu(self, chat: Chat, user: User) -> list[Json]:
        """The commands that this user is offered here: the narrowest scope that has any."""
        scopes: list[tuple[str, int | None]] = [("chat", chat.id)]
        if chat.type == "private":
            scopes.append(("all_private_chats", None))
        elif user.id in chat.admin_ids:
            scopes.insert(0, ("chat_administrators", chat.id))
            scopes += [("all_chat_administrators", None), ("all_group_chats", None)]
        else:
            scopes.append(("all_group_chats", None))
        for scope, chat_id in [*scopes, ("default", None)]:
            for language in ((user.language_code or "")[:2], ""):
                if commands := self.commands.get((scope, chat_id, language)):
                    return commands
        return []
