"""The page's state, and the JSON of it that the browser draws."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.demo.page.tour import Tour
from bot.demo.telegram.chats import Chat, Message, User
from bot.demo.telegram.protocol import Json
from bot.demo.telegram.world import World


@dataclass(frozen=True)
class PageState:
    world: World
    # The tour is about the first. All have the same members, and a visitor can be any of them.
    groups: list[Chat]
    tour: Tour
    skip_day: Callable[[], Awaitable[None]]

    @property
    def friends(self) -> list[User]:
        return list(self.groups[0].members.values())


def snapshot(state: PageState) -> Json:
    world, friends, tour = state.world, state.friends, state.tour
    chats = [*state.groups, *(world.chats[friend.id] for friend in friends)]
    return {
        "now": world.timestamp(),
        "bot": world.bot.to_json(),
        "friends": [friend.to_json() for friend in friends],
        "groups": [{"id": group.id, "title": group.title} for group in state.groups],
        "chats": {chat.id: _chat(world, chat) for chat in chats},
        "tour": {
            "position": tour.position,
            "steps": [vars(step) | {"actor": step.actor.id} for step in tour.steps],
        },
    }


def _chat(world: World, chat: Chat) -> Json:
    return {
        "messages": [_message(message) for message in chat.messages.values()],
        "menus": {user.id: world.menu(user) for user in chat.members.values()},
    }


def _message(message: Message) -> Json:
    file, replied = message.file, message.reply_to
    return {
        "id": message.id,
        "from": message.sender.id,
        "date": message.date,
        "edited": message.edit_date is not None,
        "text": message.body.text,
        "entities": message.body.entities,
        "keyboard": message.keyboard,
        "joined": [user["first_name"] for user in message.extra.get("new_chat_members", [])],
        "replyTo": replied and replied.id,
        "asks": _asked_to_reply(message),
        "file": file
        and {"id": file.id, "kind": file.kind, "name": file.name, "size": len(file.content)},
    }


def _asked_to_reply(message: Message) -> list[int]:
    """The users whose app opens the reply field for this message."""
    if not message.force_reply:
        return []
    members = message.chat.members.values()
    if not message.force_reply.get("selective"):
        return [user.id for user in members]
    replied = message.reply_to and message.reply_to.sender
    return [user.id for user in members if user in message.mentioned or user is replied]
