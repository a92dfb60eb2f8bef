"""What a use case did, for the bot to announce."""

from dataclasses import dataclass
from typing import dataclass_transform

from domain.core.model.members import Member


@dataclass_transform(frozen_default=True)
class Event:
    """Each subclass is a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


class MemberJoined(Event):
    """For the first time."""

    member: Member


class MemberLeft(Event):
    member: Member


class MemberReturned(Event):
    member: Member


class BooksRestored(Event):
    """A card of something open may show a later state, and have lost its buttons."""
