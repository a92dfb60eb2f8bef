"""Finding a sheet's header, in any language, and the roles of its columns if an app wrote it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile

from domain.files.formats.amounts import number_in
from domain.files.formats.dates import readings_of
from domain.files.formats.sheets import words
from domain.files.formats.sheets.headings import person_in, roles_of
from domain.files.formats.tables import (
    HEADER_SEARCH_LINES,
    Table,
    TableLine,
    find_header,
    header_candidates,
    heading,
)
from domain.files.model.columns import ColumnRole
from domain.files.model.history import ReadContext, Source
from domain.files.model.refusals import SeveralGroups, UnknownFormat

GROUP = "group"

_CONVERTED = ("converted amount", "amount in default currency")
_BOTH_APPS = {
    "amount": ColumnRole.AMOUNT,
    "currency": ColumnRole.CURRENCY,
    "category": ColumnRole.CATEGORY,
    "date time": ColumnRole.DATE,
    "exchange rate": ColumnRole.IGNORE,
}
_SETTLE_UP = _BOTH_APPS | {
    "who paid": ColumnRole.PAYER,
    "for whom": ColumnRole.SHARERS,
    "split amounts": ColumnRole.SPLIT,
    "purpose": ColumnRole.TITLE,
    "type": ColumnRole.KIND,
    "timezone": ColumnRole.IGNORE,
    "receipt": ColumnRole.IGNORE,
}
_TRICOUNT = _BOTH_APPS | {
    "title": ColumnRole.TITLE,
    "paid by": ColumnRole.PAYER,
    "transaction type": ColumnRole.KIND,
}
_TRICOUNT_FOOTER = re.compile(r"tricount (.*) - exported on ", re.IGNORECASE)
_NEEDED = {ColumnRole.DATE, ColumnRole.AMOUNT, ColumnRole.PAYER}
_USUAL = {*_NEEDED, ColumnRole.TITLE}
_SAMPLE_LINES = 200
# Units or a month's name may stand between the header and its first row.
_LINES_TO_A_ROW = 4


@dataclass(frozen=True, slots=True)
class Layout:
    source: Source
    header: TableLine
    body: Table
    roles: Mapping[int, ColumnRole] = field(default_factory=dict)
    # The amount in the app's main currency, which the people's columns may add up to instead.
    converted_at: int | None = None
    # What stands above the header, which may name the year or the currency.
    notes: str = ""

    @property
    def by_app(self) -> bool:
        return self.source is not Source.SPREADSHEET


def is_by_app(table: Table) -> bool:
    return _settle_up_at(table) is not None or _tricount_at(table) is not None


def layout_of(table: Table, context: ReadContext) -> Layout:
    if (at := _settle_up_at(table)) is not None:
        return _of_app(Source.SETTLE_UP, table[at:], _SETTLE_UP)
    if (at := _tricount_at(table)) is not None:
        return _of_app(Source.TRICOUNT, _chosen_group(table[at:], context), _TRICOUNT)
    header, body = header_and_body(table)
    above = takewhile(lambda line: line.number < header.number, table)
    notes = " ".join(cell for line in above for cell in line.cells if cell)
    return Layout(Source.SPREADSHEET, header, _without_ditto_marks(body), notes=notes)


def _without_ditto_marks(body: Table) -> Table:
    """Replace each with the cell above it."""
    is_ditto = lru_cache(2**14)(lambda cell: words.word_of(cell) in words.SAME)
    lines, above = [], None
    for written in body:
        line = written
        if above and any(map(is_ditto, line.cells)):
            cells = [above[at] if is_ditto(cell) else cell for at, cell in enumerate(line.cells)]
            line = TableLine(line.number, cells)
        lines.append(line)
        # A note between two rows, such as the name of a day, is passed over.
        above = line if sum(map(bool, line.cells)) > 1 else above
    return lines


def _settle_up_at(table: Table) -> int | None:
    return find_header(table, "who paid", "for whom", "split amounts")


def _tricount_at(table: Table) -> int | None:
    return next((at for at, line in header_candidates(table) if _is_tricount_header(line)), None)


def _is_tricount_header(line: TableLine) -> bool:
    starts = {cell[:8].lower().replace("_", " ") for cell in line.cells}
    return starts >= {"paid by ", "impacted"}


def _of_app(source: Source, table: Table, known: Mapping[str, ColumnRole]) -> Layout:
    header, roles, converted_at = table[0], {}, None
    for column, cell in enumerate(header.cells):
        if (name := heading(cell)).startswith(_CONVERTED):
            roles[column], converted_at = ColumnRole.IGNORE, column
        elif name in known and known[name] not in set(roles.values()) - {ColumnRole.IGNORE}:
            roles[column] = known[name]
        elif name.startswith(("paid by ", "impacted to ")) and (role := person_in(cell)[1]):
            roles[column] = role
    return Layout(source, header, table[1:], roles, converted_at)


def _chosen_group(table: Table, context: ReadContext) -> Table:
    """Each group has its own header, and ends with a line that names it."""
    groups: list[list[TableLine]] = []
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
    question = SeveralGroups(GROUP, options, tuple(names))
    return groups[options.index(context.answer(question)) if len(groups) > 1 else 0]


def has_known_header(table: Table) -> bool:
    """A payer's column holds names, unlike that of a Splitwise member who is called "Who"."""
    at = _known_at(table)
    if at is None:
        return False
    payer_at = roles_of(table[at])[ColumnRole.PAYER][0]
    cells = [line[payer_at] for line in table[at + 1 : at + _SAMPLE_LINES] if line[payer_at]]
    return not cells or not all(map(_is_number, cells))


def has_usual_headings(table: Table) -> bool:
    """Enough of them to tell a workbook's expenses from its summary."""
    return any(_usual_count(line) >= len(_USUAL) - 1 for _, line in header_candidates(table))


def has_rows(table: Table) -> bool:
    return _likeliest_at(table) is not None


def header_and_body(table: Table) -> tuple[TableLine, Table]:
    at = _known_at(table)
    if at is None and (at := _likeliest_at(table)) is None:
        raise UnknownFormat
    if at < 0:
        return TableLine(0, [""] * max(len(line.cells) for line in table)), table
    header, body = table[at], table[at + 1 :]
    if body and _is_lower_half(header, body[0]):
        return _joined(header, body[0]), body[1:]
    if at and table[at - 1].number == header.number - 1:
        return _labelled(header, table[at - 1]), body
    return header, body


def is_other_header(header: TableLine, line: TableLine) -> bool:
    """A header may be repeated for each month, but then its columns must stay where they were."""
    if _usual_count(line) < len(_USUAL) - 1:
        return False
    if roles_of(line) != roles_of(header):
        return True
    named = {column for columns in roles_of(line).values() for column in columns}
    others = (column for column, cell in enumerate(line.cells) if cell and column not in named)
    return any(line[column].casefold() not in header[column].casefold() for column in others)


def _known_at(table: Table) -> int | None:
    candidates = header_candidates(table)
    return next((at for at, line in candidates if roles_of(line).keys() >= _NEEDED), None)


def _likeliest_at(table: Table) -> int | None:
    """The line of words with the most known headings, or else the widest. -1 if there is none."""
    top = list(takewhile(lambda line: not _is_dated_row(line), table[:HEADER_SEARCH_LINES]))
    scores = {
        at: (known if known > 1 else 0, _width(line))
        for at, line in enumerate(top)
        if not any(map(_is_number, line.cells))
        and ((known := _usual_count(line)) > 1 or _width(line) > 2)
        and any(
            _has_amount(below) or (known > 1 and any(map(_is_number, below.cells)))
            for below in table[at + 1 : at + 1 + _LINES_TO_A_ROW]
        )
    }
    if scores:
        return max(scores, key=scores.__getitem__)
    return -1 if len(top) < min(len(table), HEADER_SEARCH_LINES) else None


def _is_lower_half(header: TableLine, line: TableLine) -> bool:
    """Names under a merged `Paid by`, in a header of two rows."""
    filled = [column for column, cell in enumerate(line.cells) if cell]
    if len(filled) < 2 or all(header[column] for column in filled):
        return False
    if any(_is_number(cell) or readings_of(cell) for cell in line.cells):
        return False
    roles = roles_of(header)
    fixed = [
        roles[role][0]
        for role in (ColumnRole.DATE, ColumnRole.TITLE, ColumnRole.AMOUNT)
        if role in roles
    ]
    return all(line[column] in ("", header[column]) for column in fixed)


def _joined(upper: TableLine, lower: TableLine) -> TableLine:
    width = max(len(upper.cells), len(lower.cells))
    labels = _labels(upper, width)
    cells = [
        _under(labels[at], lower[at]) if lower[at] not in ("", upper[at]) else upper[at]
        for at in range(width)
    ]
    return TableLine(lower.number, cells)


def _labelled(header: TableLine, above: TableLine) -> TableLine:
    """The line above may say `Paid` over some names and `Share` over others."""
    named = {column for columns in roles_of(header).values() for column in columns}
    labels = _labels(above, len(header.cells))
    cells = [
        _under(labels[at], cell) if cell and at not in named else cell
        for at, cell in enumerate(header.cells)
    ]
    return TableLine(header.number, cells)


def _labels(line: TableLine, width: int) -> Sequence[str]:
    """A merged cell's text is in its first column only."""
    labels = [line[0]]
    for column in range(1, width):
        labels.append(line[column] or labels[-1])
    return labels


def _under(label: str, name: str) -> str:
    both = f"{label} {name}"
    return both if label and person_in(both)[0] == person_in(name)[0] else name


def _usual_count(line: TableLine) -> int:
    """`Ana paid, Ben paid` stand for an amount and a payer."""
    paid = sum(person_in(cell)[1] is ColumnRole.PAID for cell in line.cells)
    return len(
        _USUAL & {*roles_of(line), *((ColumnRole.AMOUNT, ColumnRole.PAYER) if paid > 1 else ())}
    )


def _width(line: TableLine) -> int:
    return sum(map(bool, line.cells))


def _is_number(cell: str) -> bool:
    """`Person 1` and `Q1` are words, but `€5` is not."""
    number = number_in(cell)
    return number is not None and not (cell[0].isalpha() and cell.isalnum() | cell.istitle())


def _has_amount(line: TableLine) -> bool:
    return any(map(_is_number, line.cells)) and not all(map(_is_number, filter(None, line.cells)))


def _is_dated_row(line: TableLine) -> bool:
    dates = [cell for cell in line.cells if readings_of(cell) and not number_in(cell)]
    return bool(dates) and _width(line) > 2 and _has_amount(line)
