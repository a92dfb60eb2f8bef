"""A cell that lists people, each perhaps with a share beside the name."""

import re
from typing import NamedTuple

from domain.core.model import limits
from domain.files.formats.sheets import words
from domain.files.formats.sheets.cells import TICK, Measure, PersonPart, figures_in
from domain.files.formats.sheets.known_names import (
    REMARK,
    SMALL,
    KnownNames,
    NameWithFigure,
    pieces_of,
)
from domain.files.formats.texts import longest_runs
from domain.files.model.history import ReadContext
from domain.files.model.refusals import (
    AmbiguousNames,
    AmbiguousPerson,
    AmbiguousRemark,
    AmbiguousShare,
    BadValue,
    Field,
)

SPACES, LIST, NAME = "spaces", "list", "name"
FIGURES, AMOUNT, WEIGHT = "figures", "amount", "weight"
BRACKETS, SAME, OTHER = "brackets", "same", "other"
PAYER, EVERYONE, NEW = "payer", "everyone", "new"
# In a list of names, it stands for whoever paid the row.
THE_PAYER = ""

_AFTER_A_FIGURE = re.compile(r"(?<=[\d%)]) (?=[^\W\d]\D*\d)")
_ARROW = re.compile("[>→]")
_MOST_OFFERED = 12
_MOST_CHARACTERS = limits.MEMBERS * limits.NAME_CHARACTERS


class Listed(NamedTuple):
    """With no parts it means everyone, less those who are excepted."""

    parts: list[tuple[str, PersonPart]]
    excepted: tuple[str, ...] = ()
    # It says `50/50`, which is everyone only if there are this many.
    equal_parts: int = 0


class NameReader:
    def __init__(self, context: ReadContext, known: KnownNames) -> None:
        self._context, self._known = context, known

    def read(self, row: int, cell: str, field: Field) -> Listed:
        listed = self._as_written(row, cell, field)
        if field is Field.PAYER:
            return listed
        is_alone = len(listed.parts) == 1
        parts = [(self._meant(row, name, is_alone=is_alone), part) for name, part in listed.parts]
        excepted = tuple(self._meant(row, name, is_excepted=True) for name in listed.excepted)
        if parts == [(EVERYONE, TICK)]:
            return Listed([])
        return listed._replace(parts=parts, excepted=excepted)

    def _meant(
        self, row: int, name: str, *, is_alone: bool = False, is_excepted: bool = False
    ) -> str:
        if name == THE_PAYER or not self._known.is_doubtful(name, is_excepted=is_excepted):
            return name
        key = "who_" + words.word_of(name).replace(" ", "_")
        # Those with the same first letter are likeliest.
        people = [e for e in self._known.names if not self._known.is_doubtful(e, is_excepted=False)]
        people.sort(key=lambda each: each[0].casefold() != name[0].casefold())
        options = (*people[:_MOST_OFFERED], PAYER, *[EVERYONE] * is_alone, NEW)
        answer = self._context.answer(AmbiguousPerson(key, options, row, name))
        return {PAYER: THE_PAYER, NEW: name}.get(answer, answer)

    def _as_written(self, row: int, cell: str, field: Field) -> Listed:
        if self._known.knows(cell):
            return Listed([(name, TICK) for name in self._unhyphenated(row, cell)])
        if not cell or (word := words.word_of(cell)) in words.EVERYONE:
            return Listed([])
        if len(cell) > _MOST_CHARACTERS or (field is Field.PAYER and _ARROW.search(cell)):
            raise BadValue(row, field, cell)
        if word in words.OWN and field is not Field.PAYER:
            return Listed([(THE_PAYER, TICK)])
        if word in words.OTHERS:
            return Listed([], (THE_PAYER,))
        if len(figures := figures_in(self._context, cell)) > 1 and len(set(figures)) == 1:
            return Listed([], equal_parts=len(figures))
        return self._excepting(row, cell, field) or Listed(
            self._parts(row, words.ONLY.sub("", cell), field)
        )

    def _excepting(self, row: int, cell: str, field: Field) -> Listed | None:
        if not (found := words.EXCEPT.search(cell)):
            return None
        before, after = cell[: found.start()], cell[found.end() :]
        is_of_everyone = words.word_of(before) in words.EVERYONE
        # `Sin Yee` is a name.
        if not (is_of_everyone or found["word"].islower() or self._known.lists_someone(after)):
            return None
        if not is_of_everyone and self._known.knows(pieces_of(cell[found.start() :])[0]):
            return None
        excepted = self._parts(row, after, field)
        if (before and not is_of_everyone) or any(part != TICK for _, part in excepted):
            raise BadValue(row, field, cell)
        return Listed([], tuple(name for name, _ in excepted))

    def _parts(self, row: int, cell: str, field: Field) -> list[tuple[str, PersonPart]]:
        pieces = pieces_of(cell)
        if len(pieces) == 1 and not self._known.knows(pieces[0]):
            pieces = _AFTER_A_FIGURE.split(pieces[0])
        figured = [self._known.with_figure(piece) for piece in pieces]
        # `Ana 10, Ben 90` are shares, and `Room 1, Room 2` are names.
        are_all_shares = len({each.name.casefold() for each in figured if each}) == len(pieces) > 1
        parts: list[tuple[str, PersonPart]] = []
        for piece, found in zip(pieces, figured, strict=True):
            if found and found.is_bare and not are_all_shares:
                parts.append(self._bare_number(row, piece, found, field))
            elif found:
                parts.append((found.name, found.part))
            else:
                parts += [(name, TICK) for name in self._names(row, piece, len(pieces) == 1, field)]
        if not parts or not all(self._known.is_name(name) for name, _ in parts):
            raise BadValue(row, field, cell)
        return parts

    def _bare_number(
        self, row: int, piece: str, found: NameWithFigure, field: Field
    ) -> tuple[str, PersonPart]:
        name, part, _ = found
        is_known = self._known.knows(name)
        if is_known and not 0 < part.value <= SMALL:
            return name, part
        if name.casefold() in self._known.numbered or (field is Field.PAYER and not is_known):
            return piece, TICK
        answer = self._context.answer(AmbiguousShare(FIGURES, (AMOUNT, WEIGHT, NAME), row, piece))
        if answer == NAME:
            return piece, TICK
        return name, part if answer == AMOUNT else PersonPart(Measure.WEIGHT, part.value)

    def _names(self, row: int, piece: str, is_alone: bool, field: Field) -> list[str]:
        """`Ana Ben Cleo` is three people, and `Ana Novak` is one."""
        known = self._known
        if known.knows(piece):
            return [piece]
        if remark := REMARK.fullmatch(piece):
            return [self._without_remark(row, piece, remark[1])]
        if initials := known.initials_in(piece):
            return self._as_answered(row, piece, initials)
        names = self._longest_names(piece.replace("・", " ").split())
        count = sum(map(known.knows, names))
        if len(names) == 1 or (field is Field.PAYER and count < 2):
            return [piece]
        if field is Field.PAYER:
            return self._as_answered(row, piece, names)
        if count > 1 or piece.count("@") > 1:
            return names
        shows_its_names = known.has_separators or known.has_long_names
        if not is_alone or (shows_its_names and not count):
            return [piece]
        is_list = count and len(names) > 2 and not shows_its_names
        return names if is_list else self._as_answered(row, piece, names)

    def _unhyphenated(self, row: int, name: str) -> list[str]:
        """`Ana-Ben` may be two people, if both have paid."""
        halves, certain = name.split("-"), self._known.certain
        is_pair = name not in certain and len(halves) > 1 and all(h in certain for h in halves)
        return self._as_answered(row, name, halves) if is_pair else [name]

    def _as_answered(self, row: int, piece: str, names: list[str]) -> list[str]:
        answer = self._context.answer(AmbiguousNames(SPACES, (LIST, NAME), row, piece))
        return names if answer == LIST else [piece]

    def _without_remark(self, row: int, piece: str, name: str) -> str:
        if not (self._known.knows(name) and self._known.is_name(piece)):
            return piece
        answer = self._context.answer(AmbiguousRemark(BRACKETS, (SAME, OTHER), row, piece, name))
        return name if answer == SAME else piece

    def _longest_names(self, spelled: list[str]) -> list[str]:
        """Among capitalised names, a short lower-case word is some language's `and`."""
        names = [name.rstrip(".") for name in longest_runs(spelled, " ", self._known.knows)]
        if len(names) < 3 or not (names[0].istitle() and names[-1].istitle()):
            return names
        return [n for n in names if self._known.knows(n) or not (n.islower() and len(n) <= 3)]
