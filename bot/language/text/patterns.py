"""The patterns of the word files, compiled and matched against a line's tokens.

A pattern is a row of elements: a word, a `<class>` of other patterns, or a `{slot}` that code
scans. `element?` may be left out. `&element` must come next, and `!element` must not; neither
is part of the match.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from bot.language.text.tokens import keys_of


class Capture(NamedTuple):
    slot: str
    start: int
    end: int
    value: object = None


class Match(NamedTuple):
    label: str
    end: int
    captures: tuple[Capture, ...]


@dataclass(slots=True, eq=False)
class PatternNode:
    """Patterns that start alike share their first nodes, and those that end alike their last."""

    words: dict[str, "PatternNode"] = field(default_factory=dict)
    references: dict[str, "PatternNode"] = field(default_factory=dict)
    # The labels of the patterns that end here.
    labels: list[str] = field(default_factory=list)
    # The references that could match, by the next token's key. "" stands for any other key.
    candidates: dict[str, tuple[str, ...]] | None = None


def compiled(patterns: Mapping[str, Iterable[str]]) -> PatternNode:
    root = PatternNode()
    for label, listed in patterns.items():
        for pattern in listed:
            _add(root, pattern.split(), label)
    return _minimized(root, {})


def words_in(pattern: str) -> Iterator[str]:
    for element in pattern.split():
        if not _is_reference(element):
            yield from _keys(element.removesuffix("?"))


def _add(node: PatternNode, elements: list[str], label: str) -> None:
    for place, element in enumerate(elements):
        if element != "?" and element.endswith("?"):
            _add(node, elements[place + 1 :], label)
            element = element[:-1]
        if _is_reference(element):
            node = node.references.setdefault(sys.intern(element), PatternNode())
        else:
            for key in _keys(element):
                node = node.words.setdefault(sys.intern(key), PatternNode())
    if label not in node.labels:
        node.labels.append(label)


def _minimized(node: PatternNode, seen: dict[object, PatternNode]) -> PatternNode:
    """The trie with its equal branches merged, which takes a fraction of its memory."""
    for edges in (node.words, node.references):
        for element, following in edges.items():
            edges[element] = _minimized(following, seen)
    shape = (*node.words.items(), *node.references.items(), *node.labels)
    return seen.setdefault(shape, node)


def _is_reference(element: str) -> bool:
    return len(element) > 2 and element[0] in "<{!&"


_keys = lru_cache(2048)(keys_of)


class Matcher:
    def __init__(
        self,
        keys: Sequence[str],
        classes: Mapping[str, PatternNode],
        scan: Callable[[str, int], Iterable[Capture]],
    ) -> None:
        self._keys = keys
        self._classes = classes
        self._scan = scan
        self._found: dict[tuple[str, int], list[Match]] = {}

    def matches(
        self, node: PatternNode, at: int, captures: tuple[Capture, ...] = ()
    ) -> list[Match]:
        """Every way in which a pattern fits the tokens from here on."""
        found = [Match(label, at, captures) for label in node.labels]
        key = self._keys[at] if at < len(self._keys) else ""
        if following := node.words.get(key):
            found += self.matches(following, at + 1, captures)
        if node.candidates is None:
            node.candidates = self._index(node)
        for reference in node.candidates.get(key) or node.candidates[""]:
            following = node.references[reference]
            for inner in self._referred(reference, at):
                found += self.matches(following, inner.end, captures + inner.captures)
        return found

    def after(self, name: str, at: int) -> int:
        """Where the longest pattern of a class ends if it starts here, else 0."""
        found = self._referred(f"<{name}>", at)
        return max(match.end for match in found) if found else 0

    def clear_cache(self) -> None:
        """Call it after any change to what a slot would match."""
        self._found.clear()

    def _index(self, node: PatternNode) -> dict[str, tuple[str, ...]]:
        firsts = {reference: self._first_keys(reference) for reference in node.references}
        keys = {key for found in firsts.values() for key in found or ()}
        return {
            key: tuple(each for each, first in firsts.items() if first is None or key in first)
            for key in (*keys, "")
        }

    def _first_keys(self, reference: str) -> set[str] | None:
        """The keys that a class can start with. None if it may start with any, as a slot may."""
        if reference[0] != "<":
            return None
        node = self._classes[reference[1:-1]]
        inner = [self._first_keys(each) for each in node.references]
        if node.labels or None in inner:
            return None
        # The space is no token's key, and keeps the set of an empty class from being false.
        return {" ", *node.words}.union(*filter(None, inner))

    def _referred(self, reference: str, at: int) -> list[Match]:
        found = self._found.get((reference, at))
        if found is None:
            name = reference[1:-1]
            if reference[0] in "&!":
                is_next = bool(self._referred(reference[1:], at))
                found = [Match("", at, ())] if is_next == (reference[0] == "&") else []
            elif reference[0] == "{":
                found = [Match("", each.end, (each,)) for each in self._scan(name, at)]
            else:
                found = self.matches(self._classes[name], at)
            self._found[reference, at] = found
        return found
