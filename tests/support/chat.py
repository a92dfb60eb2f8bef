"""Conversations with the bot, written as they would be read.

    chat = await telegram.group("Ana", "Ben")
    ana, ben = chat.people
    card = await ana.says("/paid @ben 10")
    await ben.taps(card, "Confirm")

Every action waits until the bot has done all that is pending, unless it is given `wait=False`.
"""

import base64
import copy
import json
import zlib

from bot.demo.telegram.chats import Message, User
from bot.demo.telegram.formatting import RichText
from tests.support.bot_api.clients import SimulatedClients, mentions

ONE_PIXEL_PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


class Telegram:
    def __init__(self, world, settle):
        self.world = world
        self.clients = SimulatedClients(world)
        self.settle = settle

    def user(self, name, **details):
        """One name is one user, with the same id in every group and every run."""
        user_id = 5_000_000_000 + zlib.crc32(name.encode())
        if user_id not in self.world.users:
            username = name.lower() if name.isascii() and name.isalnum() else None
            self.world.add_user(User(user_id, name, username, language_code="en"))
        user = self.world.users[user_id]
        for detail, value in details.items():
            setattr(user, detail, value)
        return user

    async def group(self, *names, title="Friends", add_bot=True, admin=True, wait=True, **kind):
        """The first person owns the group and adds the bot. `kind` goes to `World.add_group`.

        As an admin the bot hears everything. With `admin=False`, privacy mode hides much from it.
        """
        users = [self.user(name) for name in names]
        chat = Chat(self, self.world.add_group(title, users, **kind))
        chat.people = [Person(user, chat) for user in users]
        if add_bot:
            await chat.people[0].adds_bot(admin=admin, wait=wait)
        return chat


class Card:
    """A message, always as it now stands."""

    def __init__(self, world, message):
        self.world = world
        self.message = message

    def __eq__(self, other):
        return isinstance(other, Card) and self.message is other.message

    def __hash__(self):
        return hash(self.message)

    def __repr__(self):
        message = self.message
        lines = [f"{message.sender.first_name}:"]
        if message.reply_to:
            lines.append("↩ " + message.reply_to.body.text.partition("\n")[0])
        if message.file:
            lines.append(f"<{message.file.kind} {message.file.name}>")
        lines += self.text.splitlines() or [f"<{event}>" for event in message.extra]
        lines += [" ".join(f"[{button['text']}]" for button in row) for row in message.keyboard]
        return "\n    ".join(lines)

    @property
    def id(self):
        return self.message.id

    @property
    def text(self):
        return self.message.body.text

    @property
    def buttons(self):
        return [button["text"] for row in self.message.keyboard for button in row]

    @property
    def mentions(self):
        """The ids of the users it mentions, by link or by username, in order."""
        body, ids = self.message.body, []
        for entity in body.entities:
            if entity["type"] == "text_mention":
                ids.append(entity["user"]["id"])
            elif entity["type"] == "mention":
                username = body.covered_by(entity)[1:].lower()
                users = self.world.users.values()
                ids += [user.id for user in users if (user.username or "").lower() == username]
        return list(dict.fromkeys(ids))

    @property
    def is_deleted(self):
        return self.id not in self.message.chat.messages

    @property
    def document(self):
        return self._content("document")

    @property
    def photo(self):
        return self._content("photo")

    @property
    def reply_to(self):
        return self.message.reply_to and Card(self.world, self.message.reply_to)

    def button(self, label):
        """The one button with this label or, failing that, with these words in its label."""
        buttons = [button for row in self.message.keyboard for button in row]
        found = [button for button in buttons if label == button["text"]]
        found = found or [button for button in buttons if label in button["text"]]
        assert len(found) == 1, f"{len(found)} buttons match {label!r} on\n{self}"
        return found[0]

    def snapshot(self):
        """The card as someone with a bad connection keeps seeing it. It can be tapped."""
        return Card(self.world, copy.copy(self.message))

    def delete(self):
        self.world.delete(self.message)

    def _content(self, kind):
        file = self.message.file
        return file.content if file and file.kind == kind else None


class Chat:
    def __init__(self, telegram, room):
        self.telegram = telegram
        # The server's chats: one, or two after an upgrade.
        self.rooms = [room]
        self.people = []

    @property
    def room(self):
        return self.rooms[-1]

    @property
    def id(self):
        return self.room.id

    @property
    def messages(self):
        world = self.telegram.world
        return [Card(world, message) for room in self.rooms for message in room.messages.values()]

    @property
    def bot_messages(self):
        return [card for card in self.messages if card.message.sender is self.telegram.world.bot]

    @property
    def last(self):
        """The bot's newest message."""
        return next(filter(None, map(self._newest_from_bot, reversed(self.rooms))), None)

    @property
    def calls(self):
        """The bot's sends and edits, each with its `method` and `message_id`."""
        return [call for room in self.rooms for call in room.calls]

    def transcript(self):
        return "\n".join(map(repr, self.messages))

    async def enters(self, name, *, wait=True, **details):
        person = Person(self.telegram.user(name, **details), self)
        self.people.append(person)
        await self.perform(lambda: self.telegram.clients.join(person.user, self.room), wait)
        return person

    def another_bot_posts(self):
        world = self.telegram.world
        other = User(7_000_000_002, "Weather", "weather_bot", is_bot=True)
        said = Message(self.room, other, world.timestamp(), RichText("Sunny"))
        return Card(world, world.post(said))

    async def upgrades(self, notices=("old", "new"), *, wait=True):
        """Become a supergroup. The bot hears of it from the chats named, in that order."""
        self.rooms.append(self.telegram.clients.upgrade(self.room, notices))
        if wait:
            await self.telegram.settle()

    async def export(self):
        reply = await self.people[0].says("/export json")
        assert reply is not None, "The bot did not answer /export json"
        assert reply.document, f"The export came with no document:\n{reply}"
        return json.loads(reply.document)

    async def nets(self, currency):
        export = await self.export()
        names = {member["id"]: member["name"] for member in export["members"]}
        return {
            names[balance["member"]]: balance["amount_minor"]
            for balance in export["balances"]
            if balance["currency"] == currency and balance["amount_minor"]
        }

    async def perform(self, action, wait):
        """Do it, and return the last message that the bot has sent here since, if any."""
        last_id = self.room.last_message_id
        action()
        if wait:
            await self.telegram.settle()
        return self._newest_from_bot(self.room, after_id=last_id)

    def _newest_from_bot(self, room, after_id=0):
        world = self.telegram.world
        for message in reversed(room.messages.values()):
            if message.id <= after_id:
                break
            if message.sender is world.bot:
                return Card(world, message)
        return None


class Person:
    """A user in one chat."""

    def __init__(self, user, chat):
        self.user = user
        self.chat = chat
        self.last_message = None
        self._telegram = chat.telegram
        self._clients = chat.telegram.clients
        self._private = None

    def __repr__(self):
        return self.name

    @property
    def id(self):
        return self.user.id

    @property
    def name(self):
        return self.user.first_name

    @property
    def private(self):
        """The same person in their own chat with the bot."""
        if self._private is None:
            chat = Chat(self._telegram, self._telegram.world.chats[self.id])
            self._private = Person(self.user, chat)
            chat.people = [self._private]
        return self._private

    async def says(self, text, *, reply_to=None, picks=(), wait=True, **manner):
        """`picks` are mentioned by first name; `manner` is that of `SimulatedClients.say`."""
        if author := manner.get("forwarded_from"):
            manner["forwarded_from"] = author.user

        def say():
            message = self._clients.say(
                self.user,
                self.chat.room,
                text,
                reply_to=reply_to and reply_to.message,
                picks=[person.user for person in picks],
                **manner,
            )
            self.last_message = Card(self._telegram.world, message)

        return await self.chat.perform(say, wait)

    async def sends_file(self, name, content, *, caption="", **options):
        file = self._telegram.world.add_file("document", name, content)
        return await self.says(caption, file=file, **options)

    async def sends_photo(self, content=ONE_PIXEL_PNG, *, caption="", **options):
        file = self._telegram.world.add_file("photo", "photo.png", content)
        return await self.says(caption, file=file, **options)

    async def edits(self, card, text, *, picks=(), wait=True):
        users = [person.user for person in picks]
        return await self.chat.perform(
            lambda: self._clients.edit(card.message, text, mentions(text, users)), wait
        )

    async def taps(self, card, label=None, *, data=None, wait=True):
        """Tap a button, or send made-up `data`. Returns the answer: `text` and `show_alert`."""
        if data is None:
            data = card.button(label)["callback_data"]
        # Telegram sends the message as it stands, whatever the tapper saw.
        message = card.message.chat.messages.get(card.id, card.message)
        tap = self._clients.tap(self.user, message, data)
        if wait:
            await self._telegram.settle()
            assert tap.answered.is_set(), f"{self}'s tap on {label or data!r} was never answered"
        return tap

    async def leaves(self, *, wait=True):
        self.chat.people.remove(self)
        return await self.chat.perform(lambda: self._clients.leave(self.user, self.chat.room), wait)

    async def opens_topic(self, name):
        topic = self._clients.open_topic(self.user, self.chat.room, name)
        await self._telegram.settle()
        return topic

    async def adds_bot(self, *, admin=True, wait=True):
        """Also promotes, demotes or unmutes it, and unblocks it in a private chat."""
        is_admin = admin and self.chat.room.type != "private"
        return await self._makes_bot("administrator" if is_admin else "member", wait)

    async def follows_add_link(self, link, *, wait=True):
        room = self.chat.room
        return await self.chat.perform(
            lambda: self._clients.follow_add_link(self.user, room, link), wait
        )

    async def mutes_bot(self, *, wait=True):
        return await self._makes_bot("restricted", wait)

    async def kicks_bot(self, *, wait=True):
        """In a private chat, blocks it."""
        return await self._makes_bot("kicked", wait)

    def becomes(self, **details):
        """Change `first_name`, `last_name`, `username` or `language_code`. The bot is not told."""
        for detail, value in details.items():
            setattr(self.user, detail, value)

    def becomes_admin(self):
        self.chat.room.admin_ids.add(self.id)

    async def _makes_bot(self, status, wait):
        room = self.chat.room
        return await self.chat.perform(
            lambda: self._clients.set_bot_status(self.user, room, status), wait
        )
