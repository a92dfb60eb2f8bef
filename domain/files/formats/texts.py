"""Titles, categories and the names of people."""

import unicodedata
from collections.abc import Callable, Container, Iterator

from domain.core.model import limits
from domain.core.model.text import folded, one_line
from domain.files.model.refusals import BadValue, Field, TextTooLong, TooManyPeople

_MOST_PIECES_IN_A_NAME = 4


def title_in(row: int, cell: str) -> str:
    return _within(row, cell, limits.TITLE_CHARACTERS)


def name_in(row: int, cell: str, field: Field) -> str:
    if name := _within(row, cell, limits.NAME_CHARACTERS):
        return name
    raise BadValue(row, field, "")


def category_in(cell: str) -> str | None:
    """An app's own label, which its user cannot always change, so a long one is cut."""
    return clean(cell)[: limits.CATEGORY_CHARACTERS].rstrip() or None


def clean(cell: str) -> str:
    return unicodedata.normalize("NFC", one_line(cell))


class People:
    """The people of a file, in the order they appear.

    Where names are `typed` row by row, `josé` is the `José` of an earlier row. An app's export
    spells each person one way, so there they are two people.
    """

    def __init__(self, *, typed: bool = False) -> None:
        self.names: list[str] = []
        self._typed = typed
        self._by_spelling: dict[str, int] = {}
        self._by_loose_name: dict[str, int] = {}

    def __contains__(self, cell: object) -> bool:
        return isinstance(cell, str) and self._find(cell) is not None

    def named(self, row: int, cell: str, field: Field) -> int:
        person = self._find(cell)
        return self.add(name_in(row, cell, field)) if person is None else person

    def add(self, name: str) -> int:
        """A new person, even if another has the same name."""
        person = len(self.names)
        if person == limits.MEMBERS:
            raise TooManyPeople
        self.names.append(name)
        self._by_spelling.setdefault(_spelling(name), person)
        self._by_loose_name.setdefault(_loose(name), person)
        return person

    def _find(self, cell: str) -> int | None:
        person = self._by_spelling.get(cell)
        if person is None:
            person = self._by_spelling.get(_spelling(cell))
        if person is None and self._typed:
            person = self._by_loose_name.get(_loose(cell))
        return person


def split_names(cell: str, separator: str, known: Container[str]) -> list[str]:
    """A known name stays whole, even with the separator in it, as in `Smith, John`."""
    runs = longest_runs(cell.split(separator), separator, lambda run: clean(run) in known)
    return list(filter(None, map(clean, runs)))


def longest_runs(pieces: list[str], glue: str, is_name: Callable[[str], bool]) -> Iterator[str]:
    """The pieces, with those that make up one name joined."""
    start = 0
    while start < len(pieces):
        ends = range(min(len(pieces), start + _MOST_PIECES_IN_A_NAME), start + 1, -1)
        end = next((end for end in ends if is_name(glue.join(pieces[start:end]))), start + 1)
        yield glue.join(pieces[start:end])
        start = end


def _within(row: int, cell: str, characters: int) -> str:
    if len(text := clean(cell)) > characters:
        raise TextTooLong(row, text, characters)
    return text


def _spelling(name: str) -> str:
    """Editors curl an apostrophe as it is typed."""
    return clean(name).replace("’", "'")


def _loose(name: str) -> str:
    return folded(_spelling(name)).removeprefix("@").rstrip(".")
