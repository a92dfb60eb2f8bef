"""Matching clauses against patterns such as `take {people} off`, which each language lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from bot.language.text.line import Phrases
from bot.language.text.tokens import Kind, keys_of
from bot.language.text.word_files import ENGLISH, table
from bot.language.values.amounts import Amount, scan_amount
from bot.language.values.currencies import Sign, scan_sign
from bot.language.values.directory import Directory, Named

# What may stand before a name, as in `o Ben` and `a Ben`.
ARTICLE = "talk.article"

_SLOT = re.compile(r"(\{\w+\})")
_SLOTS = ("{people}", "{others}", "{amount}", "{old}", "{percent}", "{currency}", "{text}")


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
    # One of its names is only close to a member's.
    has_typo: bool = False


@dataclass
class _Node:
    """A tree of patterns, so that a slot is filled once for all the patterns that share it."""

    # By the next word or slot.
    following: dict[str, "_Node"] = field(default_factory=dict)
    # Of the patterns that end here.
    kinds: list[str] = field(default_factory=list)


class Matcher:
    def __init__(self, line: Phrases, directory: Directory, table_name: str) -> None:
        self._line = line
        self._directory = directory
        self._kinds = [*table(table_name, ENGLISH, line.context.language)]
        self._root = _patterns(table_name, line.context.language)
        self._found: dict[int, list[Clause]] = {}

    def clauses_at(self, start: int) -> list[Clause]:
        """Every match that starts here: the longest first, and then in the table's order."""
        if start not in self._found:
            found = self._matches(self._root, Clause("", start, start), follows_slot=False)
            self._found[start] = sorted(found, key=lambda c: (-c.end, self._kinds.index(c.kind)))
        return self._found[start]

    def _matches(self, node: _Node, so_far: Clause, *, follows_slot: bool) -> Iterator[Clause]:
        yield from (replace(so_far, kind=kind) for kind in node.kinds)
        line, at = self._line, so_far.end
        # A comma may follow a slot, as in `not 30, but 45`. After a word it ends it: `no, 45`.
        is_pause = line[at].key in (":", "=") or (follows_slot and line[at].key == ",")
        at += is_pause and at > so_far.start
        if after_word := node.following.get(_bare(line[at].key)):
            yield from self._matches(after_word, replace(so_far, end=at + 1), follows_slot=False)
        for slot in _SLOTS:
            for filled in self._fillings(slot, at, so_far) if slot in node.following else ():
                yield from self._matches(node.following[slot], filled, follows_slot=True)

    def _fillings(self, slot: str, at: int, so_far: Clause) -> Iterator[Clause]:
        line = self._line
        match slot:
            case "{people}":
                yield from (replace(so_far, people=n, end=n[-1].end) for n in self._lists(at))
                if at > so_far.start and (near := self._misspelt(at)):
                    yield replace(so_far, people=(near,), end=near.end, has_typo=True)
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

    def _misspelt(self, at: int) -> Named | None:
        """A word of the grammar is never a slip."""
        line, directory = self._line, self._directory
        at = line.skip(ARTICLE, at)
        is_unknown = line[at].kind is Kind.WORD and line[at].key not in line.vocabulary.phrases
        similar = directory.similar(at) if is_unknown and not directory.scan(at) else ()
        return Named(at, at + 1, similar) if similar else None

    def _lists(self, at: int) -> Iterator[tuple[Named, ...]]:
        """The first name alone, then with the second, and so on: a list may end at any of them."""
        directory, names = self._directory, []
        while named := directory.scan(at) or directory.scan(self._line.skip(ARTICLE, at)):
            names.append(named)
            yield tuple(names)
            at = directory.after_separators(named.end)


@cache
def _patterns(table_name: str, language: str) -> _Node:
    root = _Node()
    for kind, listed in table(table_name, ENGLISH, language).items():
        for written in dict.fromkeys(listed):
            node = root
            for part in _SLOT.split(written):
                for key in [part] if part in _SLOTS else map(_bare, keys_of(part)):
                    node = node.following.setdefault(key, _Node())
            node.kinds.append(kind)
    return root


def _bare(key: str) -> str:
    """People leave the apostrophe out of `wasn't`."""
    return key.replace("'", "")
