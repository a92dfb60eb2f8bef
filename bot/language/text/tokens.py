"""Cutting text into words, numbers, mentions and marks."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from bot.language.text.typed import Pick, Typed
from domain.core.model.text import folded


class TokenKind(Enum):
    WORD = auto()
    NUMBER = auto()
    MENTION = auto()
    TAG = auto()
    MARK = auto()  # any other single character
    GAP = auto()  # past either end of the line, or already taken


class Token(NamedTuple):
    kind: TokenKind
    # The form to compare: lower case, no accents, ASCII digits and marks.
    key: str
    start: int
    end: int
    # No space stands between this token and the one before it.
    glued: bool = False
    pick: Pick | None = None

    @property
    def is_word(self) -> bool:
        return self.kind is TokenKind.WORD

    @property
    def is_number(self) -> bool:
        return self.kind is TokenKind.NUMBER

    @property
    def is_emoji(self) -> bool:
        is_in_range = "\u2190" <= self.key < "\u2c00" or self.key >= "\U0001f000"
        return self.kind is TokenKind.MARK and is_in_range


GAP = Token(TokenKind.GAP, "", 0, 0)

_LOOKALIKES = {
    **dict.fromkeys("−‐‑‒–—﹣➖", "-"),
    **dict.fromkeys("’‘ʼ`´٬", "'"),
    **dict.fromkeys("×✕✖∗", "*"),
    **dict.fromkeys("،、", ","),
    "٫": ".", "÷": "/", "٪": "%", "➕": "+",
}  # fmt: skip
# Matched against `_shape`: `a` is an ASCII letter, `b` any other, and \0\1… a picked mention.
_TOKEN = re.compile(
    r"""(?P<MENTION>\x00\x01*|(?<![ab9_])@[ab][ab9_]*|@a[a9_]*+(?!\.a))
      | (?P<TAG>(?<![ab9])\#[9_]{0,8}[ab][ab9_]*(?:-[ab9_]+)*)
      | (?P<NUMBER>(?:(?<![ab9.,\x00\x01])[.,])?9+(?:[.,']9+)*)
      | (?P<WORD>[ab]+(?:'[ab]+)*)
      | (?P<MARK>[^ ~])""",
    re.VERBOSE,
)


# Several readers look at one message in turn.
@lru_cache(maxsize=8)
def tokens_of(typed: Typed) -> tuple[Token, ...]:
    text = typed.text
    shape = "".join(map(_shape, text))
    picks = {pick.start: pick for pick in typed.picks if 0 <= pick.start < pick.end <= len(text)}
    for pick in picks.values():
        shape = shape[: pick.start] + "\0".ljust(pick.end - pick.start, "\1") + shape[pick.end :]

    tokens = []
    previous_end = -1
    for found in _TOKEN.finditer(shape):
        start, end = found.span()
        glued = previous_end >= 0 and " " not in shape[previous_end:start]
        kind = TokenKind[found.lastgroup or ""]
        # A picked mention is always a person, even if its text is a word such as May.
        key = "@" if start in picks else _key(text[start:end])
        tokens.append(Token(kind, key, start, end, glued, picks.get(start)))
        previous_end = end
    return tuple(tokens)


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(token.key for token in tokens_of(Typed(text)))


def _key(text: str) -> str:
    return text.lower() if text.isascii() and "`" not in text else "".join(map(_plain, text))


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    return _LOOKALIKES.get(character) or folded(character).lower()


@lru_cache(maxsize=4096)
def _shape(character: str) -> str:
    """The character's class as one character, so offsets hold. `~` is invisible, `?` a symbol."""
    category = unicodedata.category(character)
    if category[0] == "Z" or category in ("Cc", "Cs") or character == "\u200b":
        return " "
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return "~"
    if category == "Nd":
        return "9"
    plain = _plain(character)
    if plain in tuple("@#_.,'-"):
        return plain
    # Chinese and Japanese put no space around a number, so each character stands alone.
    if category[0] in "LM" and unicodedata.east_asian_width(character) != "W":
        return "a" if character.isascii() else "b"
    # `½` joins the number before it, so that `1½` is refused and not read as 1.
    return "b" if category == "No" else "?"
