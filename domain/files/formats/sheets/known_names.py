"""The names in a sheet's unambiguous cells, which help to split its other cells into names."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from domain.core.model import limits
from domain.files.formats.sheets import words
from domain.files.formats.sheets.cells import PersonPart, part_in
from domain.files.formats.texts import People, clean
from domain.files.model.history import ReadContext

# Beside a name, a whole number up to this may as well be a weight as an amount.
SMALL = 9
REMARK = re.compile(r"(.+?) ?[(（]([^\d()]+)[)）]")

# A comma or a slash between digits belongs to a number.
_SEPARATOR = re.compile(
    r"[;&+|\n，、；／＆＋،]|(?<!\d)[,/]|[,/](?!\d)| (?:and|AND|y|e|и|und|et) | [-–] (?=[^\W\d])"
)
_FIGURE = r"(?:[x×*] ?|[^\w\s=:()-] ?)?-?\d[\d.,/]*(?: \d{3}(?:[.,]\d+)?)*(?: ?[^\d\s()]{1,7})?"
# In scripts that have no spaces, the figure follows the name at once.
_NAME_FIRST = re.compile(
    rf"(?P<name>.+?)(?P<mark> ?[=:：] ?| ?[(（] ?| [-–] | |(?=[×*])|(?<=[^\x00-\u2fff]))"
    rf"(?P<figure>{_FIGURE})[)）]?"
)
_FIGURE_FIRST = re.compile(r"(?P<figure>[^\w\s]?\d[\d.,/]*[^\s]?)(?P<mark> )(?P<name>\D+)")
_NOT_A_NAME = re.compile(r"[=%:>→]|\d[.,]\d|[x×*(] ?\d|^[\W\d]*\d[\W\d]*$|^[-?]+$", re.IGNORECASE)
_NOT_PEOPLE = words.EVERYONE | words.OWN | words.NOBODY | words.OTHERS | words.SAME
_WORD = re.compile(r"[^\W\d][\w'’]*")


class NameWithFigure(NamedTuple):
    name: str
    part: PersonPart
    # Only a whole number after the name, which could be part of it.
    is_bare: bool


class KnownNames:
    def __init__(
        self,
        context: ReadContext,
        headings: Iterable[str],
        payers: Iterable[str],
        sharers: Iterable[str],
    ) -> None:
        self._context = context
        self._people = People(typed=True)
        # `room`, where a payer is called `Room 1`.
        self.numbered: set[str] = set()
        self.has_long_names = self.has_separators = False
        self._couples: set[str] = set()
        # Those who have a column or have paid, and so are surely people.
        self.certain = People(typed=True)
        for name in headings:
            self._learn(name, is_certain=True)
        # Single words go first, since they show that `Ana Ben` and `Ana 60` are no names.
        lone = [cell for cell in payers if not self._may_be_couple(cell)]
        for cell in (cell for cell in lone if _is_one_word(cell)):
            # `Even` says how a row is split, unless he has paid for one.
            if cell == "Even":
                self._people.add(cell)
            self._learn(cell, is_certain=True)
        for pieces in (pieces_of(cell) for cell in sharers if cell not in self._couples):
            self.has_separators |= len(pieces) > 1
            for piece in pieces:
                if _is_one_word(piece) and not (has_digit(piece) or self.initials_in(piece)):
                    self._learn(piece)
        for cell in lone:
            if len(pieces_of(cell)) == 1 and not self._holds_more_than_a_name(cell):
                self._learn(cell, is_certain=True)
        self._couples = {
            c for c in self._couples if not any(p in self._people for p in pieces_of(c))
        }

    @property
    def names(self) -> list[str]:
        return self._people.names

    def knows(self, name: str) -> bool:
        return name in self._people or name in self._couples

    def is_name(self, name: str) -> bool:
        remark = REMARK.fullmatch(name)
        is_odd = _NOT_A_NAME.search(name) or (
            remark and words.word_of(remark[2]) in words.SHARE_WORDS
        )
        return self.knows(name) or not (is_odd or words.word_of(name) in _NOT_PEOPLE)

    def with_figure(self, piece: str) -> NameWithFigure | None:
        if self.knows(piece) or len(piece) > 2 * limits.NAME_CHARACTERS:
            return None
        found = _NAME_FIRST.fullmatch(piece) or _FIGURE_FIRST.fullmatch(piece)
        if not found or not (part := part_in(self._context, found["figure"])):
            return None
        is_bare = found["figure"].isdigit() and found["mark"].strip() in ("", "(", "（")
        return NameWithFigure(found["name"].strip(), part, is_bare)

    def initials_in(self, piece: str) -> list[str]:
        """The people whom `ABC` may stand for, if at least two of its letters begin a name."""
        if not (piece.isalpha() and piece.isupper() and len(set(piece)) == len(piece) <= 6):
            return []
        fitting = [[name for name in self._people.names if name[0] == letter] for letter in piece]
        if sum(len(names) == 1 for names in fitting) < 2 or self.knows(piece):
            return []
        return [names[0] if len(names) == 1 else c for c, names in zip(piece, fitting, strict=True)]

    def is_doubtful(self, name: str, *, is_excepted: bool) -> bool:
        """Whether it more likely stands for someone else, as `me`, `A` and `all three` do."""
        if name in self.certain or name in self._couples:
            return False
        spelled = (word := words.word_of(name)).split()
        if word in words.ME | words.YES | words.NO:
            return True
        if len(word) == 1 and name.isascii():
            return any(each.casefold().startswith(word) for each in self.certain.names)
        if len(spelled) > 1 and (spelled[0] in words.EVERYONE or name[0].islower()):
            return any(each[0].isupper() for each in self.certain.names)
        # Leaving out a misspelt or declined name would leave out nobody.
        others = map(words.word_of, self.names)
        return is_excepted and not self.knows(name) and bool(get_close_matches(word, others))

    def lists_someone(self, cell: str) -> bool:
        return self.knows(cell) or any(map(self.knows, pieces_of(cell)))

    def qualifies_someone(self, cell: str) -> bool:
        """A name with a figure, a proviso or a word about paying."""
        patterns = (words.EXCEPT, words.ONLY, words.ABOUT_PAYING)
        is_qualified = has_digit(cell) or any(pattern.search(cell) for pattern in patterns)
        return bool(is_qualified) and any(map(self.knows, _WORD.findall(cell)))

    def mentions_someone(self, cell: str) -> bool:
        """As a list of names might. `Ben's birthday` does not."""
        known = sum(map(self.knows, _WORD.findall(cell)))
        is_list = known > 1 or (known and all(word[:1].isupper() for word in cell.split()))
        return bool(is_list) or self.lists_someone(cell) or self.qualifies_someone(cell)

    def _may_be_couple(self, cell: str) -> bool:
        """`Ana and Ben` who only ever appear as one are one person, and so is `Smith, John`."""
        if is_couple := len(pieces_of(cell)) > 1 and not has_digit(cell) and ";" not in cell:
            self._couples.add(cell)
        return is_couple

    def _holds_more_than_a_name(self, cell: str) -> bool:
        if found := self.with_figure(cell):
            is_amount = self.knows(found.name) and found.part.value > SMALL
            return is_amount or not found.is_bare or has_digit(found.name)
        remark = REMARK.fullmatch(cell)
        return self.knows(remark[1]) if remark else all(map(self.knows, cell.split()))

    def _learn(self, name: str, *, is_certain: bool = False) -> None:
        name = clean(name).removeprefix("@")
        if not name or not self.is_name(name):
            return
        if is_certain and name not in self.certain and len(self.certain.names) < limits.MEMBERS:
            self.certain.add(name)
        if self.knows(name):
            return
        if found := self.with_figure(name):
            self.numbered.add(found.name.casefold())
        self.has_long_names |= " " in name
        if len(self._people.names) < limits.MEMBERS:
            self._people.add(name)


def pieces_of(cell: str) -> list[str]:
    if words.word_of(cell) in words.NOBODY:
        return [cell]
    return [piece for piece in map(clean, _SEPARATOR.split(cell)) if piece]


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_one_word(text: str) -> bool:
    return not re.search(r"[\s・(（;]|[^\x00-\u2fff]\d", text) and len(pieces_of(text)) == 1
