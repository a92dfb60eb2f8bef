"""A set of people, named outright or as a change to the set that there is."""

import re
from dataclasses import dataclass

from domain.core.model.events import Event
from domain.core.model.members import Member, Person, Roster
from domain.core.model.text import folded


@dataclass(frozen=True, slots=True)
class Selection:
    # Just these, in place of those who were in it.
    only: tuple[Person, ...] = ()
    everyone: bool = False
    added: tuple[Person, ...] = ()
    removed: tuple[Person, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.only or self.everyone or self.added or self.removed)

    @property
    def is_whole(self) -> bool:
        return bool(self.only or self.everyone)


MOST_NAMESAKES = 3


@dataclass(frozen=True, slots=True)
class NamesakeJoined(Event):
    """In place of `MemberJoined`, which follows once they turn out to be someone else."""

    member: Member
    guests: tuple[Member, ...]


def namesakes_of(member: Member, roster: Roster) -> tuple[Member, ...]:
    """The guests with the first name of someone who is on Telegram."""
    if member.is_guest:
        return ()
    guests = (other for other in roster if other.is_guest and other.has_joined)
    name = _first_word(member.name)
    return tuple(g for g in guests if name and _first_word(g.name) == name)[:MOST_NAMESAKES]


def _first_word(name: str) -> str:
    word = re.search(r"[^\W_]+", folded(name))
    return word[0] if word else ""
