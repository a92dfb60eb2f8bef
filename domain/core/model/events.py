"""What a use case did, for the bot to announce."""

from dataclasses import dataclass

from domain.core.model.members import Member


class Event:
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class MemberJoined(Event):
    """For the first time."""

    member: Member


@dataclass(frozen=True, slots=True)
class MemberLeft(Event):
    member: Member


@dataclass(frozen=True, slots=True)
class MemberReturned(Event):
    member: Member


@dataclass(frozen=True, slots=True)
class BooksRestored(Event):
    """A card of something open may show a later state, and have lost its buttons."""
