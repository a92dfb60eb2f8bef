"""The state of the local Telegram: its users, chats, files and updates."""

import mimetypes
import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import count

from bot.demo.telegram.chats import Call, Chat, File, FileKind, Message, Tap, User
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
        # By language; "" is every other language.
        self.commands: dict[str, list[Json]] = {}
        self.updates = UpdateQueue()
        # Each is called with every message that is posted, changed or deleted.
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

    def add_group(self, title: str, members: list[User], chat_id: int | None = None) -> Chat:
        """A group that its first member owns. The bot is not in it yet."""
        chat_id = chat_id or -4_000_000_000 - self.serial()
        owner, by_id = members[0], {member.id: member for member in members}
        self.chats[chat_id] = Chat(chat_id, "group", title, owner, by_id, admin_ids={owner.id})
        return self.chats[chat_id]

    def add_file(self, kind: FileKind, name: str, content: bytes) -> File:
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

    def delete(self, message: Message) -> None:
        """Telegram never tells a bot of this."""
        del message.chat.messages[message.id]
        self.announce(message)

    def admit(self, chat: Chat, call: Call) -> None:
        """Called just before a send or an edit of the bot's takes effect."""
        chat.calls.append(call)

    def announce(self, message: Message) -> None:
        for watcher in self.watchers:
            watcher(message)

    def menu(self, user: User) -> list[Json]:
        return self.commands.get((user.language_code or "")[:2]) or self.commands.get("", [])
