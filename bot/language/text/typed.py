"""A parser's input: the typed text, and the facts about the group that it needs."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from domain.core.model.members import Member, Roster
from domain.core.model.money import Currencies, Currency
from domain.core.model.periods import Period


@dataclass(frozen=True, slots=True)
class Pick:
    """A mention picked from Telegram's list. Offsets count Python characters."""

    start: int
    end: int
    user_id: int
    name: str
    username: str | None = None


@dataclass(frozen=True, slots=True)
class Typed:
    text: str
    picks: tuple[Pick, ...] = ()

    def cut(self, start: int, end: int | None = None) -> "Typed":
        """The text between two offsets, stripped, with the picks that lie in it."""
        part = self.text[start:end]
        text = part.strip()
        start += len(part) - len(part.lstrip())
        end = start + len(text)
        picks = tuple(
            replace(pick, start=max(pick.start, start) - start, end=min(pick.end, end) - start)
            for pick in self.picks
            if pick.start < end and pick.end > start
        )
        return Typed(text, picks)

    def replacing(self, start: int, end: int, words: str) -> "Typed":
        """With other words between two offsets. The picks after them move along."""
        shift = len(words) - (end - start)
        picks = (
            replace(pick, start=pick.start + shift, end=pick.end + shift)
            if pick.start >= end
            else pick
            for pick in self.picks
        )
        return Typed(self.text[:start] + words + self.text[end:], tuple(picks)).cut(0)

    def first_word(self) -> tuple[str, "Typed"]:
        """The first word, or "" if there is none, and what follows it."""
        word = re.search(r"\S+", self.text)
        return (word[0], self.cut(word.end())) if word else ("", Typed(""))

    def lines(self) -> list["Typed"]:
        """The lines that are not blank."""
        return [self.cut(*line.span()) for line in re.finditer("\\S[^\n\r\u2028]*", self.text)]


@dataclass(frozen=True, slots=True)
class ParseContext:
    roster: Roster
    me: Member
    # The default currency: the trip's, else the group's.
    currency: Currency | None
    currencies: Currencies
    # The language of the words.
    language: str
    today: date
    # Member ids by folded team name.
    teams: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    # What was tapped so far, by the key of each question.
    answers: Mapping[str, str] = field(default_factory=dict)
    group_currency: Currency | None = None
    # In private, the words may be in the speaker's own language and not the group's.
    group_language: str | None = None
    # A mention of the bot is skipped, since it only gets the bot's attention.
    bot_username: str = ""
    # People claim a bill's items by tapping, so an item that names nobody is not for everyone.
    sharers_tap: bool = False
    # Those whom the running trip leaves out of "everyone".
    stays_home: frozenset[int] = frozenset()
    # The days on which someone was away. A month is a bill's period only if it has such a day.
    absences: tuple[Period, ...] = ()
    # Gives the answer to a question that has none yet. Without it, the question is raised.
    assume: Callable[[Any], str] | None = None

    @property
    def money_language(self) -> str:
        """Marks and currency signs follow the group, so an amount is the same from anyone."""
        return self.group_language or self.language

    @property
    def everyone(self) -> list[Member]:
        """Includes the speaker, since adding an expense makes them a member."""
        members = dict.fromkeys((*self.roster.active, self.me))
        return [member for member in members if member.id not in self.stays_home]


def prefixed(words: str, typed: Typed) -> Typed:
    shift = len(words) + 1
    picks = (replace(pick, start=pick.start + shift, end=pick.end + shift) for pick in typed.picks)
    return Typed(f"{words} {typed.text}", tuple(picks))
