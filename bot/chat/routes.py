"""The table of handlers. Each module of `bot.features` enters its own with these decorators."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from importlib import import_module
from inspect import signature
from pkgutil import walk_packages
from typing import Any

from bot.chat.runtime import Runtime
from domain.core.model.events import Event

Handle = Callable[..., Awaitable[None]]
Decorator = Callable[[Handle], Handle]


@dataclass(frozen=True, slots=True)
class Route:
    handle: Handle
    # Takes the group's lock alone, for a change to the whole group or a view of all of it.
    exclusive: bool = False
    # A group's button that also works in a private chat, even for someone who has left the group.
    anywhere: bool = False
    argument_types: tuple[type, ...] = ()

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
    event_type: type[Event]
    announce: Handle
    afterwards: bool


@dataclass
class Routes:
    """A group's handler takes a `Turn`, and a private one an `Exchange`."""

    in_group: dict[str, Route] = field(default_factory=dict)
    in_private: dict[str, Route] = field(default_factory=dict)
    announcers: list[Announcer] = field(default_factory=list)
    observers: list[Handle] = field(default_factory=list)
    sweeps: list[Callable[[Runtime], Awaitable[None]]] = field(default_factory=list)
    slow_sweeps: list[Callable[[Runtime], Awaitable[None]]] = field(default_factory=list)

    @property
    def commands(self) -> set[str]:
        return {name for name in (*self.in_group, *self.in_private) if name.startswith("/")}

    def takes_edits(self, name: str) -> bool:
        return f"edit {name}" in self.in_group

    def command(self, *names: str, private: bool = False, exclusive: bool = False) -> Decorator:
        return self._enter([f"/{name}" for name in names], private, exclusive)

    def edit(self, *names: str, exclusive: bool = False) -> Decorator:
        """For a command whose text has changed, whether or not its earlier text went through.

        A command with no such handler is run anew, unless its earlier text has changed something.
        """
        return self._enter([f"edit /{name}" for name in names], exclusive=exclusive)

    def tap(
        self, action: str, *, private: bool = False, exclusive: bool = False, anywhere: bool = False
    ) -> Decorator:
        """The handler's further parameters, each `int` or `str`, take the button's arguments."""
        return self._enter([action], private, exclusive, anywhere)

    def reply_to(
        self, subject_kind: str, *, private: bool = False, exclusive: bool = False
    ) -> Decorator:
        """For a reply to a card that is no command. The handler also takes the subject's id."""
        return self._enter([f"reply {subject_kind}"], private, exclusive)

    def other(self, name: str, *, private: bool = False) -> Decorator:
        """For a kind of message that the dispatcher names itself."""
        return self._enter([name], private)

    def announces(self, event_type: type[Event], *, afterwards: bool = False) -> Decorator:
        """The handler takes an `Occasion`, and a transaction's events of this type as a list.

        `afterwards` is for a remark that should follow the cards.
        """

        def enter(announce: Handle) -> Handle:
            self.announcers.append(Announcer(event_type, announce, afterwards))
            self.announcers.sort(key=lambda announcer: announcer.afterwards)
            return announce

        return enter

    def observes(self, observe: Handle) -> Handle:
        """Runs after a group's handler has gone through, with the `Turn`, its events and posts."""
        self.observers.append(observe)
        return observe

    def sweep(self, sweep: Handle) -> Handle:
        """For work that time makes due. It takes the `Runtime`, and must be safe to repeat."""
        self.sweeps.append(sweep)
        return sweep

    def slow_sweep(self, sweep: Handle) -> Handle:
        """A sweep that may take minutes. These run beside the others, and delay none of them."""
        self.slow_sweeps.append(sweep)
        return sweep

    def load(self) -> None:
        handlers = import_module("bot.features")
        for module in walk_packages(handlers.__path__, "bot.features."):
            import_module(module.name)

    def _enter(
        self,
        names: list[str],
        private: bool = False,
        exclusive: bool = False,
        anywhere: bool = False,
    ) -> Decorator:
        table = self.in_private if private else self.in_group

        def enter(handle: Handle) -> Handle:
            _, *parameters = signature(handle).parameters.values()
            types = tuple(parameter.annotation for parameter in parameters)
            for name in names:
                if name in table:
                    raise ValueError(f"two handlers for {name}")
                table[name] = Route(handle, exclusive, anywhere, types)
            return handle

        return enter


routes = Routes()
