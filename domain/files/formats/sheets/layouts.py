"""What is known of a sheet before its cells are read: all of it, if an app wrote it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile

from domain.files.formats.context import Context
from domain.files.formats.sheets import words
from domain.files.formats.sheets.header import header_and_body
from domain.files.formats.sheets.headings import person_in
from domain.files.formats.tables import Line, Table, find_header, header_candidates, heading
from domain.files.model.columns import Role
from domain.files.model.history import Source
from domain.files.model.refusals import SeveralGroups

GROUP = "group"

_CONVERTED = ("converted amount", "amount in default currency")
_BOTH_APPS = {
    "amount": Role.AMOUNT,
    "currency": Role.CURRENCY,
    "category": Role.CATEGORY,
    "date time": Role.DATE,
    "exchange rate": Role.IGNORE,
}
_SETTLE_UP = _BOTH_APPS | {
    "who paid": Role.PAYER,
    "for whom": Role.SHARERS,
    "split amounts": Role.SPLIT,
    "purpose": Role.TITLE,
    "type": Role.KIND,
    "timezone": Role.IGNORE,
    "receipt": Role.IGNORE,
}
_TRICOUNT = _BOTH_APPS | {
    "title": Role.TITLE,
    "paid by": Role.PAYER,
    "transaction type": Role.KIND,
}
_TRICOUNT_FOOTER = re.compile(r"tricount (.*) - exported on ", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Layout:
    source: Source
    header: Line
    body: Table
    roles: Mapping[int, Role] = field(default_factory=dict)
    # The amount in the app's main currency, which the people's columns may add up to instead.
    converted_at: int | None = None
    # What stands above the header, which may name the year or the currency.
    notes: str = ""

    @property
    def by_app(self) -> bool:
        return self.source is not Source.SPREADSHEET


def is_by_app(table: Table) -> bool:
    return _settle_up_at(table) is not None or _tricount_at(table) is not None


def layout_of(table: Table, context: Context) -> Layout:
    if (at := _settle_up_at(table)) is not None:
        return _of_app(Source.SETTLE_UP, table[at:], _SETTLE_UP)
    if (at := _tricount_at(table)) is not None:
        return _of_app(Source.TRICOUNT, _chosen_group(table[at:], context), _TRICOUNT)
    header, body = header_and_body(table)
    above = takewhile(lambda line: line.number < header.number, table)
    notes = " ".join(cell for line in above for cell in line.cells if cell)
    return Layout(Source.SPREADSHEET, header, _without_ditto_marks(body), notes=notes)


def _without_ditto_marks(body: Table) -> Table:
    """Each stands for the cell above it."""
    is_ditto = lru_cache(2**14)(lambda cell: words.word_of(cell) in words.SAME)
    lines, above = [], None
    for written in body:
        line = written
        if above and any(map(is_ditto, line.cells)):
            cells = [above[at] if is_ditto(cell) else cell for at, cell in enumerate(line.cells)]
            line = Line(line.number, cells)
        lines.append(line)
        # A note between two rows, such as the name of a day, is passed over.
        above = line if sum(map(bool, line.cells)) > 1 else above
    return lines


def _settle_up_at(table: Table) -> int | None:
    return find_header(table, "who paid", "for whom", "split amounts")


def _tricount_at(table: Table) -> int | None:
    return next((at for at, line in header_candidates(table) if _is_tricount_header(line)), None)


def _is_tricount_header(line: Line) -> bool:
    starts = {cell[:8].lower().replace("_", " ") for cell in line.cells}
    return starts >= {"paid by ", "impacted"}


def _of_app(source: Source, table: Table, known: Mapping[str, Role]) -> Layout:
    header, roles, converted_at = table[0], {}, None
    for column, cell in enumerate(header.cells):
        if (name := heading(cell)).startswith(_CONVERTED):
            roles[column], converted_at = Role.IGNORE, column
        elif name in known and known[name] not in set(roles.values()) - {Role.IGNORE}:
            roles[column] = known[name]
        elif name.startswith(("paid by ", "impacted to ")) and (role := person_in(cell)[1]):
            roles[column] = role
    return Layout(source, header, table[1:], roles, converted_at)


def _chosen_group(table: Table, context: Context) -> Table:
    """Each group has its own header, and ends with a line that names it."""
    groups: list[list[Line]] = []
    names: list[str] = []
    for line in table:
        if _is_tricount_header(line):
            groups.append([line])
            names.append(str(len(groups)))
        elif footer := _TRICOUNT_FOOTER.match(",".join(line.cells).lstrip(",")):
            names[-1] = footer[1]
        else:
            groups[-1].append(line)
    options = tuple(str(place + 1) for place in range(len(groups)))
    answer = context.answers.get(GROUP, "") if len(groups) > 1 else options[0]
    if answer not in options:
        raise SeveralGroups(GROUP, options, tuple(names))
    return groups[options.index(answer)]
