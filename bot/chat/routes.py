"""The table of handlers, and the kinds of entry that each feature lists in its `routes.py`."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from typing import Any

from bot.chat.incoming import Incoming
from bot.chat.views.help import Help, Text
from domain.core.model.events import Event

Handle = Callable[..., Awaitable[Any]]

# The private route that takes every command which has only a group's handler.
GROUP_COMMAND = "a command for a group"


@dataclass(frozen=True)
class Route:
    """A group's handler takes a `MemberContext`, and a private one a `ChatContext`.

    No user can type or tap a name with a space in it. Only code reaches such a route, which lets
    a feature call one that it may not import.

    A group's route also works in the private chat of a current member; see `bot.chat.private`.
    """

    name: str
    handle: Handle
    # For a private chat and not a group, or for both.
    private: bool = False
    also_private: bool = False
    # A command's other names, without the slash.
    aliases: tuple[str, ...] = ()
    # It changes nothing, so its replies can be skipped in a flood.
    read_only: bool = False
    # An edit of the command may run it again, since nothing of the earlier text would count twice.
    repeatable: bool = False
    # A group's button that works in private even for someone who has left, or while the bot cannot
    # post in the group.
    anywhere: bool = False
    # Someone who has left may use it in private. Its handler must heed `ctx.sees_all`.
    shows_own_part: bool = False
    # It changes the whole group's books, so it is refused in private.
    group_only: bool = False
    # For a button that /undo may press: the name of the change that it takes back.
    undoes: Text | None = None
    # A command that may only ask or show a preview, so /undo counts it only if it emits an event.
    indirect: bool = False
    # A button that carries out a preview. /undo looks for its Undo button on the redrawn card too.
    confirms: bool = False
    # It revises expenses as part of a larger change, so /undo must not revert those alone.
    irreversible: bool = False

    @property
    def command(self) -> str:
        """The command that it is, or that its button is named after."""
        return "/" + self.name.removeprefix("/")

    @cached_property
    def argument_types(self) -> list[type]:
        _, *parameters = signature(self.handle).parameters.values()
        return [parameter.annotation for parameter in parameters]

    def arguments(self, given: tuple[str, ...]) -> list[Any] | None:
        """A tap's arguments, or None if they do not fit: callback data can be anything."""
        if len(given) != len(self.argument_types):
            return None
        typed = list(zip(self.argument_types, given, strict=True))
        if any(kind is int and not re.fullmatch("-?[0-9]{1,18}", text) for kind, text in typed):
            return None
        return [kind(text) for kind, text in typed]


@dataclass(frozen=True, slots=True)
class Announcer:
    """It takes a `GroupContext`, and a transaction's events of one type as a list."""

    event_type: type[Event]
    announce: Handle
    # Runs after the others, for a remark that should follow the cards.
    afterwards: bool = False
    # For a message that should come before the cards of what it has caused.
    beforehand: bool = False


@dataclass(frozen=True, slots=True)
class Observer:
    """It runs after a group's handler has succeeded, with the context, its events and its posts."""

    observe: Handle


Entry = Route | Announcer | Observer | Help


def command(name: str, handle: Handle, **options: Any) -> Route:
    return Route(f"/{name}", handle, **options)


def edit(name: str, handle: Handle, **options: Any) -> Route:
    """For a command whose text has changed, whether or not its earlier text went through.

    A command with no such handler is run anew, unless its earlier text has changed something.
    """
    return Route(f"edit /{name}", handle, **options)


def tap(action: str, handle: Handle, **options: Any) -> Route:
    """The handler's further parameters, each `int` or `str`, take the button's arguments."""
    return Route(action, handle, **options)


def reply_to(subject_kind: str, handle: Handle, **options: Any) -> Route:
    """For a reply to a card that is no command. The handler also takes the subject's id."""
    return Route(f"reply {subject_kind}", handle, **options)


def reply_to_question(key: str, handle: Handle) -> Route:
    """For a question that a reply can change. The handler also takes the draft's id."""
    return Route(f"question {key}", handle)


class Routes:
    def __init__(self, *entries: Entry) -> None:
        self.in_group: dict[str, Route] = {}
        self.in_private: dict[str, Route] = {}
        for route in (each for each in entries if isinstance(each, Route)):
            own = self.in_private if route.private else self.in_group
            for table in (own, self.in_private) if route.also_private else (own,):
                if table.setdefault(route.name, route) is not route:
                    raise ValueError(f"two handlers for {route.name}")
        self._by_name = self.in_private | self.in_group
        self.commands = {name for name in self._by_name if name.startswith("/")}
        replies = (name.partition(" ") for name in self._by_name)
        self.replied_kinds = {kind for first, _, kind in replies if first == "reply"}
        self._private_only = {name for name, each in self.in_private.items() if each.private}
        for name in self.commands - self.in_private.keys():
            if not self.in_group[name].group_only:
                self.in_private[name] = self.in_private[GROUP_COMMAND]
        self.aliases = {
            f"/{alias}": route.name for route in self._by_name.values() for alias in route.aliases
        }
        announcers = (each for each in entries if isinstance(each, Announcer))
        self.announcers = sorted(announcers, key=lambda each: each.afterwards - each.beforehand)
        self.observers = [each.observe for each in entries if isinstance(each, Observer)]
        help_lines = (each for each in entries if isinstance(each, Help))
        self.help = sorted(help_lines, key=lambda each: each.position)

    def find(self, incoming: Incoming, *, in_group: bool) -> Route | None:
        table, name = self.in_group if in_group else self.in_private, incoming.route
        return (incoming.is_edit and table.get(f"edit {name}")) or table.get(name)

    def is_about_no_group(self, name: str) -> bool:
        """In private, it has a handler of its own."""
        return name in self._private_only

    def for_question(self, key: str) -> Route | None:
        return self.in_group.get(f"question {key}")

    def takes_edits(self, name: str) -> bool:
        return f"edit {name}" in self.in_group

    def is_read_only(self, name: str) -> bool:
        return name in self._by_name and self._by_name[name].read_only

    def changes_something(self, incoming: Incoming) -> bool:
        """Whether a message that its handler accepts has changed anything.

        A command with no arguments only lists or asks. Routes with a space in their name are the
        dispatcher's own, and leave any change to a command.
        """
        given = incoming.typed.text or incoming.answers or incoming.replied or incoming.arguments
        return bool(given) and not (" " in incoming.route or self.is_read_only(incoming.route))

    def cannot_run_again(self, incoming: Incoming) -> bool:
        route = self._by_name.get(incoming.route)
        is_repeatable = route is not None and route.repeatable
        return incoming.is_message and self.changes_something(incoming) and not is_repeatable
