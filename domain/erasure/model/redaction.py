"""Finding a person's name in what people have written, and taking it out."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from domain.core.model.text import folded

# No longer than any name, so a text stays within its limit.
BLANK = "…"

_WORD = re.compile(r"@?\w[\w\u0300-\u036f]*")

# A name this long is unlikely to be inside another word by chance.
_DISTINCT_LETTERS = 5

Phrase = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class NameRules:
    """How a language inflects a name, and which names are also words. Both take a folded word."""

    inflected: Callable[[str], Iterable[str]]
    is_ordinary_word: Callable[[str], bool]


@dataclass(frozen=True, slots=True)
class Redactor:
    phrases: frozenset[Phrase]
    # Also those that may be an ordinary word or someone else's.
    first_names: frozenset[Phrase] = frozenset()

    @classmethod
    def of(
        cls, names: Iterable[str], usernames: Sequence[str], others: Iterable[str], rules: NameRules
    ) -> Self:
        """The full names, each of their words and the usernames, but none that `others` have.

        Of a Bill or a May only `Bill's` counts, so that `gas bill` and `May rent` stay as they are.
        """
        theirs = [*map(_words, others)]
        taken = {*theirs, *((word,) for words in theirs for word in words)}
        phrases: set[Phrase] = {(f"@{username.lower()}",) for username in usernames}
        own = [*filter(None, map(_words, [*names, *usernames]))]
        for words in own:
            if len(words) > 1 and words not in taken:
                phrases.add(words)
            for place, word in enumerate(words):
                if (word,) in taken:
                    continue
                # A short word after the first is an initial, or a particle such as "de".
                is_short = len(word) < (3 if place else 2)
                if is_short or word.isdecimal() or rules.is_ordinary_word(word):
                    phrases.add((word, "s"))
                    continue
                phrases |= {(form,) for form in (word, *rules.inflected(word))}
                # People leave out the apostrophe of "Ben's".
                if len(word) > 2 and not (
                    (f"{word}s",) in taken or rules.is_ordinary_word(f"{word}s")
                ):
                    phrases.add((f"{word}s",))
        return cls(frozenset(phrases), frozenset(words[:1] for words in own))

    def including(self, names: Iterable[str]) -> Self:
        return replace(self, phrases=self.phrases | {*map(_words, names)})

    @property
    def first_words(self) -> set[str]:
        """A folded text that has none of these needs no closer look."""
        return {phrase[0] for phrase in self.phrases}

    def may_be_in(self, text: str, user_id: int) -> bool:
        """For what can be dropped at little cost, so any sign of the person counts."""
        eager = Redactor(self.phrases | self.first_names | {(str(user_id),)})
        return eager.redact(text) != text

    def is_in_compound(self, word: str) -> bool:
        """In a folded word such as `novaks`, `ana_and_ben` or `teamzebulon`, but not `bench`."""
        whole = {word, *re.findall(r"[^\W\d_]+", word)}
        names = {"".join(phrase) for phrase in self.phrases}
        return any(
            name in whole or (len(name) >= _DISTINCT_LETTERS and name in word) for name in names
        )

    def redact(self, text: str) -> str:
        found = list(_WORD.finditer(text))
        words = [folded(word[0]) for word in found]
        longest_first = sorted(self.phrases, key=len, reverse=True)
        pieces, kept_to = [], 0
        for place, word in enumerate(found):
            here = (p for p in longest_first if p == tuple(words[place : place + len(p)]))
            if word.start() >= kept_to and (phrase := next(here, None)):
                pieces += [text[kept_to : word.start()], BLANK]
                kept_to = found[place + len(phrase) - 1].end()
        return "".join(pieces) + text[kept_to:]

    def redact_under(self, keys: Collection[str], value: Any, key: str = "") -> Any:
        """JSON, with the texts under these keys blanked. Its codes are never touched."""
        match value:
            case dict():
                return {name: self.redact_under(keys, each, name) for name, each in value.items()}
            case list():
                return [self.redact_under(keys, each, key) for each in value]
            case str() if key in keys:
                return self.redact(value)
        return value


def _words(name: str) -> Phrase:
    return tuple(folded(word).removeprefix("@") for word in _WORD.findall(name))
