"""A cell that lists people, each perhaps with a share beside the name."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from domain.formats.context import Context
from domain.formats.sheets import words
from domain.formats.sheets.cells import TICK, Measure, Part, part_in
from domain.formats.texts import People, clean
from domain.model import limits
from domain.model.refusals.files import AmbiguousNames, AmbiguousShare, BadValue, Field

SPACES, LIST, NAME = "spaces", "list", "name"
FIGURES, AMOUNT, WEIGHT = "figures", "amount", "weight"

# A comma or a slash between digits belongs to a number.
_SEPARATOR = re.compile(
    r"[;&+|\n，、；／＆＋،]|(?<!\d)[,/]|[,/](?!\d)| (?:and|y|e|и|und|et) ", re.IGNORECASE
)
_FIGURE = r"(?:[x×*] ?|[^\w\s=:()-] ?)?-?\d[\d.,/]*(?: \d{3}(?:[.,]\d+)?)*(?: ?[^\d\s()]{1,7})?"
_NAME_FIRST = re.compile(
    rf"(?P<name>.+?)(?P<mark> ?[=:：] ?| ?[(（] ?| [-–] | |(?=[×*])|(?<=[^\x00-\u2fff]))"
    rf"(?P<figure>{_FIGURE})[)）]?"
)
_FIGURE_FIRST = re.compile(r"(?P<figure>[^\w\s]?\d[\d.,/]*[^\s]?)(?P<mark> )(?P<name>\D+)")
_AFTER_A_FIGURE = re.compile(r"(?<=[\d%)]) (?=[^\W\d]\D*\d)")
_NOT_A_NAME = re.compile(r"[=%:]|\d[.,]\d|[x×*(] ?\d|^[\W\d]*\d[\W\d]*$|^[-?]+$", re.IGNORECASE)
_MOST_WORDS_IN_A_NAME = 4
_MOST_CHARACTERS = limits.MEMBERS * limits.NAME_CHARACTERS
# Beside a name, a whole number up to this may as well be a weight as an amount.
_SMALL = 9


class Listed(NamedTuple):
    parts: list[tuple[str, Part]]
    # With no parts, everyone but these.
    excepted: tuple[str, ...] = ()


class NameReader:
    """Reads the lists of one file, whose plainer cells show what the names are."""

    def __init__(self, context: Context, columns: Iterable[str], payers: Iterable[str]) -> None:
        self._context = context
        self._known = People(typed=True)
        self._has_separators = self._has_long_names = False
        self._numbered: set[str] = set()
        for name in columns:
            self._learn(name)
        # `Ana and Ben` who only ever appear as one are one person, and so is `Smith, John`.
        self._couples: set[str] = set()
        for cell in sorted(payers, key=_has_digit):
            if len(_pieces(cell)) == 1 and not self._has_figure(cell):
                self._learn(cell)
            elif not _has_digit(cell) and ";" not in cell:
                self._couples.add(cell)

    def learn_from(self, cells: Iterable[str]) -> None:
        for cell in cells:
            pieces = [] if cell in self._couples else _pieces(cell)
            self._has_separators |= len(pieces) > 1
            for piece in pieces:
                is_plain = " " not in piece and not _has_digit(piece)
                if is_plain and words.word_of(piece) not in words.EVERYONE:
                    self._learn(piece)
        self._couples = {
            cell for cell in self._couples if not any(p in self._known for p in _pieces(cell))
        }

    def mentions_someone(self, cell: str) -> bool:
        """As a list of names would, or beside a figure or a proviso. `Ben's birthday` does not."""
        pieces = _pieces(cell)
        if cell in self._couples or any(piece in self._known for piece in pieces):
            return True
        known = sum(word in self._known for word in re.findall(r"[^\W\d][\w'’]*", cell))
        has_proviso = _has_digit(cell) or words.EXCEPT.search(cell) or words.ONLY.search(cell)
        is_capitalised = all(word[:1].isupper() for word in cell.split())
        return known > 1 or bool(known and (has_proviso or is_capitalised))

    def knows(self, name: str) -> bool:
        return name in self._known or name in self._couples

    def separately(self, cell: str) -> list[str]:
        """The names that a list of figures runs parallel to."""
        return _pieces(cell)

    def read(self, row: int, cell: str, field: Field) -> Listed:
        """It lists nobody if the cell is blank or says everyone."""
        if self.knows(cell):
            return Listed([(cell, TICK)])
        if not cell or words.word_of(cell) in words.EVERYONE:
            return Listed([])
        if len(cell) > _MOST_CHARACTERS:
            raise BadValue(row, field, cell)
        named, *rest = words.EXCEPT.split(words.ONLY.sub("", cell), maxsplit=1)
        if not rest:
            return Listed(self._parts(row, named, field))
        excepted = self._parts(row, rest[0], field)
        is_everyone = not named or words.word_of(named) in words.EVERYONE
        if not is_everyone or any(part != TICK for _, part in excepted):
            raise BadValue(row, field, cell)
        return Listed([], tuple(name for name, _ in excepted))

    def _parts(self, row: int, cell: str, field: Field) -> list[tuple[str, Part]]:
        pieces = _pieces(cell)
        if len(pieces) == 1 and pieces[0] not in self._known:
            pieces = _AFTER_A_FIGURE.split(pieces[0])
        figured = [self._with_figure(piece) for piece in pieces]
        stems = {found[0].casefold() for found in figured if found}
        # `Ana 10, Ben 90` are shares, and `Room 1, Room 2` are names.
        are_all_shares = len(stems) == len(pieces) > 1
        parts: list[tuple[str, Part]] = []
        for piece, found in zip(pieces, figured, strict=True):
            if found and found[2] and not are_all_shares:
                parts.append(self._bare_number(row, piece, *found[:2], field))
            elif found:
                parts.append(found[:2])
            else:
                parts += [(name, TICK) for name in self._names(row, piece, len(pieces) == 1, field)]
        if not parts or not all(self._is_name(name) for name, _ in parts):
            raise BadValue(row, field, cell)
        return parts

    def _with_figure(self, piece: str) -> tuple[str, Part, bool] | None:
        """The name, its part, and whether that is only a whole number after a space."""
        if piece in self._known or len(piece) > 2 * limits.NAME_CHARACTERS:
            return None
        found = _NAME_FIRST.fullmatch(piece) or _FIGURE_FIRST.fullmatch(piece)
        if not found or not (part := part_in(self._context, found["figure"])):
            return None
        is_bare = found["figure"].isdigit() and found["mark"].strip() in ("", "(", "（")
        return found["name"].strip(), part, is_bare

    def _bare_number(
        self, row: int, piece: str, name: str, part: Part, field: Field
    ) -> tuple[str, Part]:
        if name in self._known and not 0 < part.value <= _SMALL:
            return name, part
        if name.casefold() in self._numbered or (field is Field.PAYER and name not in self._known):
            return piece, TICK
        answer = self._context.answers.get(FIGURES)
        if answer not in (options := (AMOUNT, WEIGHT, NAME)):
            raise AmbiguousShare(FIGURES, options, row, piece)
        if answer == NAME:
            return piece, TICK
        return name, part if answer == AMOUNT else Part(Measure.WEIGHT, part.value)

    def _names(self, row: int, piece: str, is_alone: bool, field: Field) -> list[str]:
        """`Ana Ben Cleo` is three people, and `Ana Novak` is one."""
        if " " not in piece or piece in self._known:
            return [piece]
        names = self._longest_names(piece.split())
        known = sum(name in self._known for name in names)
        if known > 1 or piece.count("@") > 1:
            return names
        if not is_alone or field is Field.PAYER or (self._has_long_names and not known):
            return [piece]
        if known and len(names) > 2 and not (self._has_separators or self._has_long_names):
            return names
        if self._has_separators and not known:
            return [piece]
        answer = self._context.answers.get(SPACES)
        if answer not in (LIST, NAME):
            raise AmbiguousNames(SPACES, (LIST, NAME), row, piece)
        return names if answer == LIST else [piece]

    def _longest_names(self, spelled: list[str]) -> list[str]:
        names, start = [], 0
        while start < len(spelled):
            ends = range(min(len(spelled), start + _MOST_WORDS_IN_A_NAME), start + 1, -1)
            whole = (end for end in ends if " ".join(spelled[start:end]) in self._known)
            end = next(whole, start + 1)
            names.append(" ".join(spelled[start:end]))
            start = end
        return names

    def _has_figure(self, cell: str) -> bool:
        found = self._with_figure(cell)
        if found is None:
            return False
        name, part, is_bare = found
        return not is_bare or _has_digit(name) or (name in self._known and part.value > _SMALL)

    def _is_name(self, name: str) -> bool:
        is_odd = _NOT_A_NAME.search(name) or words.word_of(name) in words.EVERYONE
        return name in self._known or not is_odd

    def _learn(self, name: str) -> None:
        name = clean(name).removeprefix("@")
        if not name or name in self._known or not self._is_name(name):
            return
        if found := self._with_figure(name):
            self._numbered.add(found[0].casefold())
        self._has_long_names |= " " in name
        if len(self._known.names) < limits.MEMBERS:
            self._known.add(name)


def _pieces(cell: str) -> list[str]:
    return [piece for piece in map(clean, _SEPARATOR.split(cell)) if piece]


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
