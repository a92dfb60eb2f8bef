"""Matching clauses against patterns such as `take {people} off`, which each language lists."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

from bot.parsing.amounts import Amount, scan_amount
from bot.parsing.currencies import Sign, scan_sign
from bot.parsing.directory import Directory, Named
from bot.parsing.phrases import Phrases
from bot.parsing.tokens import Kind, keys_of
from bot.parsing.word_files import ENGLISH, table

# What may stand before a name, as in `o Ben` and `a Ben`.
ARTICLE = "talk.article"

_SLOT = re.compile(r"(\{\w+\})")

Pattern = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Clause:
    """The tokens from `start` to `end`, and what they put into the pattern's slots."""

    kind: str
    start: int
    end: int
    people: tuple[Named, ...] = ()
    others: tuple[Named, ...] = ()
    amount: Amount | None = None
    # The number before a `%`, as typed.
    percent: str = ""
    currency: Sign | None = None
    text: str = ""


class Matcher:
    def __init__(self, line: Phrases, directory: Directory, table_name: str) -> None:
        self._line = line
        self._directory = directory
        self._patterns = _patterns(table_name, line.context.language)

    def clauses_at(self, start: int) -> list[Clause]:
        """Every match that starts here, the longest first."""
        found: list[Clause] = []
        for first in (_bare(self._line[start].key), ""):
            for kind, pattern in self._patterns.get(first, ()):
                found += self._matches(pattern, Clause(kind, start, start))
        return sorted(found, key=lambda clause: -clause.end)

    def _matches(
        self, pattern: Pattern, so_far: Clause, *, follows_slot: bool = False
    ) -> Iterator[Clause]:
        if not pattern:
            yield so_far
            return
        line, at = self._line, so_far.end
        # A comma may follow a slot, as in `not 30, but 45`. After a word it ends it: `no, 45`.
        at += at > so_far.start and line[at].key in (":", "=", "," if follows_slot else ":")
        if pattern[0].startswith("{"):
            for filled in self._fillings(pattern[0], at, so_far):
                yield from self._matches(pattern[1:], filled, follows_slot=True)
        elif _bare(line[at].key) == pattern[0]:
            yield from self._matches(pattern[1:], replace(so_far, end=at + 1))

    def _fillings(self, slot: str, at: int, so_far: Clause) -> Iterator[Clause]:
        line = self._line
        match slot:
            case "{people}":
                yield from (replace(so_far, people=n, end=n[-1].end) for n in self._lists(at))
            case "{others}":
                yield from (replace(so_far, others=n, end=n[-1].end) for n in self._lists(at))
            case "{amount}" if amount := scan_amount(line, at):
                yield replace(so_far, amount=amount, end=amount.end)
            case "{old}" if amount := scan_amount(line, at):
                yield replace(so_far, end=amount.end)
            case "{percent}" if line[at].kind is Kind.NUMBER and line[at + 1].key == "%":
                yield replace(so_far, percent=line[at].key, end=at + 2)
            case "{currency}" if (sign := scan_sign(line, at)) and not sign[0].may_be_text:
                yield replace(so_far, currency=sign[0], end=sign[1])
            case "{text}" if text := line.rest(at).text.strip(' :="“”«»'):
                yield replace(so_far, text=text, end=len(line))

    def _lists(self, at: int) -> Iterator[tuple[Named, ...]]:
        """The first name alone, then with the second, and so on: a list may end at any of them."""
        directory, names = self._directory, []
        while named := directory.scan(at) or directory.scan(self._line.skip(ARTICLE, at)):
            names.append(named)
            yield tuple(names)
            at = directory.after_separators(named.end)


@cache
def _patterns(table_name: str, language: str) -> Mapping[str, list[tuple[str, Pattern]]]:
    """By their first word. Those that start with a slot are under ""."""
    indexed: dict[str, list[tuple[str, Pattern]]] = {}
    for kind, listed in table(table_name, ENGLISH, language).items():
        for written in dict.fromkeys(listed):
            pattern = tuple(
                key
                for part in _SLOT.split(written)
                for key in ([part] if part.startswith("{") else map(_bare, keys_of(part)))
            )
            first = "" if pattern[0].startswith("{") else pattern[0]
            indexed.setdefault(first, []).append((kind, pattern))
    return indexed


def _bare(key: str) -> str:
    """People leave the apostrophe out of `wasn't`."""
    return key.replace("'", "") or "'"
