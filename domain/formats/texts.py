"""Titles, categories and the names of people."""

import unicodedata
from collections.abc import Callable, Container

from domain.model import limits
from domain.model.refusals.files import BadValue, Field, TextTooLong, TooManyPeople
from domain.model.text import one_line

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
    """The people of a file, in the order they appear. Names with one `key` are one person."""

    def __init__(self, key: Callable[[str], str] = str) -> None:
        self.names: list[str] = []
        self._key = key
        self._by_key: dict[str, int] = {}

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self._key(clean(name)) in self._by_key

    def named(self, row: int, cell: str, field: Field) -> int:
        name = name_in(row, cell, field)
        key = self._key(name)
        return self._by_key[key] if key in self._by_key else self.add(name)

    def add(self, name: str) -> int:
        """A new person, even if another has the same name."""
        if len(self.names) == limits.MEMBERS:
            raise TooManyPeople
        self._by_key.setdefault(self._key(name), len(self.names))
        self.names.append(name)
        return len(self.names) - 1


def split_names(cell: str, separator: str, known: Container[str]) -> list[str]:
    """A known name stays whole, even with the separator in it, as in `Smith, John`."""
    pieces = cell.split(separator)
    names = []
    start = 0
    while start < len(pieces):
        ends = range(min(len(pieces), start + _MOST_PIECES_IN_A_NAME), start + 1, -1)
        whole = (end for end in ends if clean(separator.join(pieces[start:end])) in known)
        end = next(whole, start + 1)
        names.append(clean(separator.join(pieces[start:end])))
        start = end
    return [name for name in names if name]


def _within(row: int, cell: str, characters: int) -> str:
    if len(text := clean(cell)) > characters:
        raise TextTooLong(row, text, characters)
    return text
