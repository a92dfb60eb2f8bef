"""Who paid for a row and who shares it, from whichever columns say so."""

from collections.abc import Iterator, Sequence
from functools import cache

from domain.files.formats.sheets import words
from domain.files.formats.sheets.cells import (
    NOTHING,
    TICK,
    Measure,
    PersonPart,
    figures_in,
    part_in,
)
from domain.files.formats.sheets.headings import person_in
from domain.files.formats.sheets.known_names import KnownNames, pieces_of
from domain.files.formats.sheets.layouts import Layout
from domain.files.formats.sheets.names import THE_PAYER, Listed, NameReader
from domain.files.formats.tables import TableLine
from domain.files.formats.texts import People, split_names
from domain.files.model.columns import (
    LIST_ROLES,
    PERSONAL_ROLES,
    ColumnIndexes,
    ColumnRole,
    SheetColumn,
)
from domain.files.model.history import ReadContext
from domain.files.model.refusals import (
    AmbiguousCross,
    BadValue,
    Field,
    ListsDiffer,
    RivalColumns,
    SharersDisagree,
)

CROSS, SHARES, LEFT_OUT = "cross", "shares", "out"


class Parties:
    def __init__(
        self,
        context: ReadContext,
        layout: Layout,
        columns: Sequence[SheetColumn],
        lines: Sequence[TableLine],
    ) -> None:
        self._context, self._by_app = context, layout.by_app
        self._at = ColumnIndexes(columns)
        self._part = cache(lambda cell: part_in(context, cell))
        self._lists: dict[tuple[Field, str], Listed] = {}
        self._crosses: set[str] = set()
        self.people = People(typed=not layout.by_app)
        personal = [column for column in columns if column.role in PERSONAL_ROLES]
        names = {column: person_in(column.heading)[0] for column in personal}
        payers = _cells(lines, self._at.of(ColumnRole.PAYER, ColumnRole.OTHER_PAYER))
        sharers = _cells(lines, self._at.of(*LIST_ROLES))
        self._names = NameReader(context, KnownNames(context, names.values(), payers, sharers))

        # Everyone is known before the first row is shared among everyone.
        self._person_at: dict[int, int] = {}
        seen: dict[tuple[int, bool], SheetColumn] = {}
        for column, name in names.items():
            person = self.people.named(layout.header.number, name, Field.SHARERS)
            first = seen.setdefault((person, column.role is ColumnRole.PAID), column)
            if first is not column:
                raise RivalColumns(first.label, column.label)
            self._person_at[column.index] = person
        for line in lines:
            self.payers(line)
        for line in lines:
            for at in self._at.of(*LIST_ROLES):
                listed = self._listed(line, at, Field.SHARERS)
                named = [*listed.parts, *((name, TICK) for name in listed.excepted)]
                self._numbered(line, [each for each in named if each[0] != THE_PAYER])
        self.everyone = {
            person: TICK
            for person, name in enumerate(self.people.names)
            if words.word_of(name) not in words.COMMON_FUNDS
        }
        self._crosses = self._crosses_that_mean_no(lines)

    def _crosses_that_mean_no(self, lines: Sequence[TableLine]) -> set[str]:
        """An `x` may mean no if the other cells are all ticks of another shape."""
        cells = {line[at] for line in lines for at in self._at[ColumnRole.WEIGHT]}
        crosses = {cell for cell in cells if words.word_of(cell) in words.CROSSES}
        others = sorted(cells - crosses)
        if not (crosses and others and all(self._part(cell) == TICK for cell in others)):
            return set()
        question = AmbiguousCross(CROSS, (LEFT_OUT, SHARES), min(crosses), others[0])
        return crosses if self._context.answer(question) == LEFT_OUT else set()

    def named_in(self, text: str) -> set[int]:
        spelled = f" {words.word_of(text)} "
        names = enumerate(self.people.names)
        return {person for person, name in names if f" {words.word_of(name)} " in spelled}

    def payers(self, line: TableLine) -> dict[int, PersonPart]:
        """It is empty only where the columns hold nets."""
        if in_columns := self._in_columns(line, ColumnRole.PAID):
            return in_columns
        cell = line[self._at.first(ColumnRole.PAYER)]
        if not cell:
            return {}
        amount = line[self._at.first(ColumnRole.AMOUNT)]
        figures = [] if amount.replace(".", "").isdigit() else figures_in(self._context, amount)
        listed = self._listed(line, self._at[ColumnRole.PAYER][0], Field.PAYER).parts
        if len(figures) > 1:
            names = [name for name, _ in listed] if self._by_app else pieces_of(cell)
            # One payer's `12+7` is a sum.
            if len(names) > 1 or "+" not in amount:
                listed = self._paired(line, names, amount, figures)
        parts = self._numbered(line, [*listed, *self._other_payers(line)], Field.PAYER)
        paying = {person: part for person, part in parts.items() if part.value}
        if not (listed and paying):
            raise BadValue(line.number, Field.PAYER, cell)
        return paying

    def _other_payers(self, line: TableLine) -> Iterator[tuple[str, PersonPart]]:
        for place, at in enumerate(self._at[ColumnRole.OTHER_PAYER]):
            amount = "".join(line[plus] for plus in self._at[ColumnRole.PLUS][place : place + 1])
            for name, part in self._listed(line, at, Field.PAYER).parts:
                yield name, (amount and self._part(amount)) or part

    def nets(self, line: TableLine) -> dict[int, str]:
        filled = (at for at in self._at[ColumnRole.NET] if line[at] not in ("", "-"))
        return {self._person_at[at]: line[at] for at in filled}

    def sharers(
        self, line: TableLine, payers: Sequence[int], *, adds_payers: bool
    ) -> dict[int, PersonPart]:
        """It is empty where the row names nobody, which means everyone."""
        listed: list[tuple[str, PersonPart]] = []
        excepted: list[str] = []
        is_with = False
        for role in LIST_ROLES:
            for found in (self._listed(line, at, Field.SHARERS) for at in self._at[role]):
                excepted += found.excepted
                if found.equal_parts not in (0, len(self.everyone)):
                    raise ListsDiffer(line.number, line[self._at[role][0]])
                if role is ColumnRole.EXCEPT:
                    excepted += [name for name, _ in found.parts]
                else:
                    listed += found.parts
                    is_with |= role is ColumnRole.WITH and bool(found.parts)
        own = dict.fromkeys(payers, TICK) if is_with and adds_payers else {}
        parts = own | self._numbered(line, self._with_payers(listed, payers))
        if excepted:
            out = self._numbered(line, self._with_payers([(n, TICK) for n in excepted], payers))
            parts = {p: part for p, part in (parts or self.everyone).items() if p not in out}
        parts = self._with_columns(line, self._with_split(line, parts), payers)
        sharing = {person: part for person, part in parts.items() if part.value}
        if (parts or excepted) and not sharing:
            raise BadValue(line.number, Field.SHARERS, "")
        return sharing

    def _with_payers(
        self, listed: Sequence[tuple[str, PersonPart]], payers: Sequence[int]
    ) -> list[tuple[str, PersonPart]]:
        names = [self.people.names[payer] for payer in payers]
        return [
            (n, part) for name, part in listed for n in (names if name == THE_PAYER else [name])
        ]

    def _with_split(self, line: TableLine, parts: dict[int, PersonPart]) -> dict[int, PersonPart]:
        cell = line[self._at.first(ColumnRole.SPLIT)]
        if not (figures := figures_in(self._context, cell)):
            if any(map(str.isdigit, cell)) or (self._by_app and cell):
                raise BadValue(line.number, Field.AMOUNT, cell)
            return parts
        # With no names beside them, only equal figures say whose is which.
        if not parts and len(set(figures)) == 1 and len(figures) == len(self.everyone):
            return parts
        names = [self.people.names[person] for person in parts]
        if len(figures) == 1 < len(names):
            figures = cell.split(",")
        paired = self._paired(line, names, cell, figures)
        stated = dict(zip(parts, (part for _, part in paired), strict=True))
        is_percent = "/" in cell and sum(part.value for part in stated.values()) == 100
        is_ratio = is_percent or ":" in cell
        return {p: _as_weight(part) for p, part in stated.items()} if is_ratio else stated

    def _with_columns(
        self, line: TableLine, listed: dict[int, PersonPart], payers: Sequence[int]
    ) -> dict[int, PersonPart]:
        weights = self._in_columns(line, ColumnRole.WEIGHT, keeps_zeros=True)
        stated = self._in_columns(line, ColumnRole.SHARE, keeps_zeros=True)
        stated |= {person: _as_weight(part) for person, part in weights.items()}
        sharing = {person for person, part in stated.items() if part.value}
        if not sharing:
            return listed or stated
        strangers = sharing - listed.keys() - set(payers)
        is_listed_twice = any(part != TICK for part in listed.values())
        has_column = {self._person_at[at] for at in self._at[ColumnRole.WEIGHT]}
        is_unticked = TICK in weights.values() and (listed.keys() & has_column) - weights.keys()
        if listed and (strangers or is_listed_twice or is_unticked):
            raise SharersDisagree(line.number)
        return stated | {person: part for person, part in listed.items() if person not in stated}

    def _in_columns(
        self, line: TableLine, role: ColumnRole, *, keeps_zeros: bool = False
    ) -> dict[int, PersonPart]:
        parts = {}
        for at in self._at[role]:
            if not (cell := line[at]):
                continue
            part = (
                NOTHING if role is ColumnRole.WEIGHT and cell in self._crosses else self._part(cell)
            )
            if part is None or (role is ColumnRole.WEIGHT and part.value < 0):
                raise BadValue(line.number, Field.AMOUNT, cell)
            if part.value or keeps_zeros:
                parts[self._person_at[at]] = part._replace(cell=cell) if part.cell else part
        return parts

    def _paired(
        self, line: TableLine, names: Sequence[str], cell: str, figures: Sequence[str]
    ) -> list[tuple[str, PersonPart]]:
        if len(names) != len(figures):
            raise ListsDiffer(line.number, cell)
        return [
            (name, self._part(figure) or TICK) for name, figure in zip(names, figures, strict=True)
        ]

    def _listed(self, line: TableLine, at: int, field: Field) -> Listed:
        cell = line[at]
        if (field, cell) not in self._lists:
            if self._by_app:
                listed = Listed([(name, TICK) for name in split_names(cell, ";", ())])
            elif at in self._at[ColumnRole.EXCEPT] and cell in ("-", "none"):
                listed = Listed([])
            else:
                listed = self._names.read(line.number, cell, field)
            self._lists[field, cell] = listed
        return self._lists[field, cell]

    def _numbered(
        self,
        line: TableLine,
        listed: Sequence[tuple[str, PersonPart]],
        field: Field = Field.SHARERS,
    ) -> dict[int, PersonPart]:
        parts: dict[int, PersonPart] = {}
        for name, part in listed:
            person = self.people.named(line.number, name.removeprefix("@"), field)
            if person in parts and {part, parts[person]} != {TICK}:
                raise BadValue(line.number, field, name)
            parts[person] = part
        return parts


def _cells(lines: Sequence[TableLine], indexes: Sequence[int]) -> list[str]:
    return list(dict.fromkeys(line[at] for line in lines for at in indexes if line[at]))


def _as_weight(part: PersonPart) -> PersonPart:
    return PersonPart(Measure.WEIGHT, part.value)
