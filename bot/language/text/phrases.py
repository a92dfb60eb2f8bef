"""Finding the phrases of ordinary talk in a line: politeness, questions and second thoughts."""

from datetime import date
from enum import StrEnum
from typing import Self

from bot.language.text.line import Line
from bot.language.text.tokens import Kind
from bot.language.text.typed import ParseContext, Typed
from domain.core.model.members import Member, Roster


class Talk(StrEnum):
    # Adds nothing to a request: `please`, `can you`.
    POLITE = "talk.polite"
    # Makes a question a request: `can you`.
    REQUESTING = "talk.requesting"
    THANKS = "talk.thanks"
    # May come before a correction, or before anything else: `sorry`, `oops`.
    CORRECTING = "talk.correcting"
    # Says that a correction follows: `it was`, `make it`.
    OPENER = "correction.opener"
    # Stands around a correction and adds nothing: `this one`, `in total`.
    FILLER = "correction.filler"
    # Opens a question that has no question mark.
    ASKING = "talk.asking"


class Phrases(Line):
    @classmethod
    def in_language(cls, typed: Typed, language: str) -> Self:
        """For text that is read before its group is opened, and so names nobody."""
        return cls(typed, ParseContext(Roster(), Member(0, ""), None, {}, language, date.min))

    def longest(self, at: int, *terms: str) -> int:
        """Where the longest of these terms ends if one starts here, else 0."""
        return max((self.after(term, at) for term in terms), default=0)

    def skip_all(self, at: int, *terms: str) -> int:
        """Past any run of these terms, punctuation and emoji."""
        while end := self.longest(at, *terms) or (self.is_decoration(at) and at + 1):
            at = end
        return at

    def has_only(self, at: int, *terms: str) -> bool:
        return self.skip_all(at, *terms) >= len(self)

    def has(self, *terms: str) -> bool:
        return any(self.longest(at, *terms) for at in range(len(self)))

    def rest(self, at: int) -> Typed:
        """The text from here on, as it was typed."""
        return self.typed.cut(self[at].start) if at < len(self) else Typed("")

    def is_question(self, start: int) -> bool:
        marked = any(self[at].key in ("?", "¿") for at in range(len(self)))
        return marked or bool(self.after(Talk.ASKING, start))

    def is_decoration(self, at: int) -> bool:
        key = self[at].key
        is_emoji = "\u2190" <= key < "\u2c00" or key >= "\U0001f000"
        return self[at].kind is Kind.MARK and (is_emoji or key in _PUNCTUATION)


_PUNCTUATION = frozenset([*".,;:!?¿¡\"'«»“”()", "..."])
