"""A line of tokens, with the look-ups that every parser needs."""

from collections.abc import Iterable
from copy import copy as shallow_copy
from datetime import date
from typing import Self

from bot.language.text.tokens import GAP, Token, TokenKind, tokens_of
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Talk, vocabulary_of
from domain.core.model.members import Member, Roster
from domain.core.model.text import one_line

_PUNCTUATION = frozenset(".,;:!?")
_DECORATIONS = frozenset([*".,;:!?¿¡\"'«»“”()", "..."])
_ALPHANUMERIC = (TokenKind.WORD, TokenKind.NUMBER)


class TokenLine:
    """A `scan_…` function returns what starts at a position, and its end. `take` removes it."""

    def __init__(self, typed: Typed, context: ParseContext, language: str | None = None) -> None:
        self.typed = typed
        self.context = context
        # The language of its words. Decimal marks always follow the group's language.
        self.language = language or context.language
        self.vocabulary = vocabulary_of(self.language)
        own_name = f"@{context.bot_username.lower()}" if context.bot_username else None
        self._original = [token for token in tokens_of(typed) if token.key != own_name]
        self._tokens = dict(enumerate(self._original))

    @classmethod
    def in_language(cls, typed: Typed, language: str) -> Self:
        """For text that is read before its group is loaded, so no name in it is recognised."""
        return cls(typed, ParseContext(Roster(), Member(0, ""), None, {}, language, date.min))

    def __len__(self) -> int:
        return len(self._original)

    def __str__(self) -> str:
        return one_line(self.typed.text)

    def __getitem__(self, at: int) -> Token:
        return self._tokens.get(at, GAP)

    def take(self, start: int, end: int) -> None:
        for at in range(start, end):
            self._tokens.pop(at, None)

    def separate(self, at: int) -> None:
        """Treats this token as if a space stood before it."""
        if at in self._tokens:
            self._tokens[at] = self._tokens[at]._replace(glued=False)

    def copy(self, context: ParseContext | None = None) -> "TokenLine":
        """Taking tokens from the copy does not affect this line."""
        copy: TokenLine = shallow_copy(self)
        copy._tokens, copy.context = dict(self._tokens), context or self.context
        return copy

    def untaken(self) -> list[int]:
        return list(self._tokens)

    def keys(self, start: int = 0, end: int | None = None) -> tuple[str, ...]:
        return tuple(self[at].key for at in range(start, len(self) if end is None else end))

    def quote(self, start: int, end: int) -> str:
        """These tokens as they were typed."""
        tokens = self._original[start:end]
        return one_line(self.typed.text[tokens[0].start : tokens[-1].end]) if tokens else ""

    def after(self, term: str, at: int) -> int:
        """Where the term ends if it starts here, else 0."""
        phrases = self.vocabulary.phrases.get(self[at].key)
        for phrase in phrases.get(term, ()) if phrases else ():
            end = at + len(phrase)
            if self.keys(at, end) == phrase and not (phrase[-1].isalpha() and self.continues(end)):
                return end
        return 0

    def skip(self, term: str, at: int) -> int:
        return self.after(term, at) or at

    def continues(self, at: int) -> bool:
        """Whether this token goes on with the word before it, as in `A1`, `7-eleven`, `10:30`."""
        token, before = self[at], self[at - 1]
        if not token.glued:
            return False
        if token.kind in _ALPHANUMERIC:
            return before.kind in _ALPHANUMERIC or self._links(at - 1)
        return self._links(at)

    def end_of_word(self, at: int) -> int:
        end = at + 1
        while self.continues(end):
            end += 1
        return end

    def ends_by(self, at: int) -> bool:
        """Whether nothing but punctuation is left from here on."""
        return all(self[place].key in _PUNCTUATION for place in range(at, len(self)))

    def longest(self, at: int, *terms: str) -> int:
        """Where the longest of these terms ends if one starts here, else 0."""
        return max((self.after(term, at) for term in terms), default=0)

    def scan_any(self, at: int, *terms: str) -> tuple[str | None, int]:
        """The term with the longest phrase here, and where that ends. Without one, it ends here."""
        term = max(terms, key=lambda each: self.after(each, at))
        return (term, end) if (end := self.after(term, at)) else (None, at)

    def skip_all(self, at: int, *terms: str) -> int:
        """Past any run of these terms, punctuation and emoji."""
        while end := self.longest(at, *terms) or (self.is_decoration(at) and at + 1):
            at = end
        return at

    def has_only(self, at: int, *terms: str) -> bool:
        return self.skip_all(at, *terms) >= len(self)

    def has(self, *terms: str, among: Iterable[int] | None = None) -> bool:
        places = range(len(self)) if among is None else among
        return any(self.longest(at, *terms) for at in places)

    def rest(self, at: int) -> Typed:
        """The text from here on, as it was typed."""
        return self.typed.cut(self[at].start) if at < len(self) else Typed("")

    def is_question(self, start: int) -> bool:
        return bool({"?", "¿"} & {*self.keys()} or self.after(Talk.ASKING, start))

    def is_decoration(self, at: int) -> bool:
        return self[at].is_emoji or self[at].key in _DECORATIONS

    def _links(self, at: int) -> bool:
        before, link, following = self[at - 1], self[at], self[at + 1]
        if not (link.glued and following.glued and before.kind in _ALPHANUMERIC):
            return False
        if link.key == ":":
            return before.kind is following.kind is TokenKind.NUMBER
        return link.key in ("-", "_", "'", "@") and following.kind in _ALPHANUMERIC
