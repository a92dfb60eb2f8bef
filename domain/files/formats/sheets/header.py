"""Finding a sheet's header, however far down it stands and in whatever language."""

from collections.abc import Sequence
from itertools import takewhile

from domain.files.formats.amounts import number_in
from domain.files.formats.dates import readings_of
from domain.files.formats.sheets.headings import person_in, roles_of
from domain.files.formats.tables import HEADER_SEARCH_LINES, Line, Table, header_candidates
from domain.files.model.columns import Role
from domain.files.model.refusals import UnknownFormat

_NEEDED = {Role.DATE, Role.AMOUNT, Role.PAYER}
_USUAL = {*_NEEDED, Role.TITLE}
_SAMPLE_LINES = 200
# Units or a month's name may stand between the header and its first row.
_LINES_TO_A_ROW = 4


def has_known_header(table: Table) -> bool:
    """A payer's column holds names, unlike that of a Splitwise member who is called "Who"."""
    at = _known_at(table)
    if at is None:
        return False
    payer_at = roles_of(table[at])[Role.PAYER][0]
    cells = [line[payer_at] for line in table[at + 1 : at + _SAMPLE_LINES] if line[payer_at]]
    return not cells or not all(map(_is_number, cells))


def has_usual_headings(table: Table) -> bool:
    """Enough of them to tell a workbook's expenses from its summary."""
    return any(_usual(line) >= len(_USUAL) - 1 for _, line in header_candidates(table))


def has_rows(table: Table) -> bool:
    return _likeliest_at(table) is not None


def header_and_body(table: Table) -> tuple[Line, Table]:
    at = _known_at(table)
    if at is None and (at := _likeliest_at(table)) is None:
        raise UnknownFormat
    if at < 0:
        return Line(0, [""] * max(len(line.cells) for line in table)), table
    header, body = table[at], table[at + 1 :]
    if body and _is_lower_half(header, body[0]):
        return _joined(header, body[0]), body[1:]
    if at and table[at - 1].number == header.number - 1:
        return _labelled(header, table[at - 1]), body
    return header, body


def is_other_header(header: Line, line: Line) -> bool:
    """A header may be repeated for each month, but then its columns must stay where they were."""
    if _usual(line) < len(_USUAL) - 1:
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
        and ((known := _usual(line)) > 1 or _width(line) > 2)
        and any(
            _has_amount(below) or (known > 1 and any(map(_is_number, below.cells)))
            for below in table[at + 1 : at + 1 + _LINES_TO_A_ROW]
        )
    }
    if scores:
        return max(scores, key=scores.__getitem__)
    return -1 if len(top) < min(len(table), HEADER_SEARCH_LINES) else None


def _is_lower_half(header: Line, line: Line) -> bool:
    """Names under a merged `Paid by`, in a header of two rows."""
    filled = [column for column, cell in enumerate(line.cells) if cell]
    if len(filled) < 2 or all(header[column] for column in filled):
        return False
    if any(_is_number(cell) or readings_of(cell) for cell in line.cells):
        return False
    roles = roles_of(header)
    fixed = [roles[role][0] for role in (Role.DATE, Role.TITLE, Role.AMOUNT) if role in roles]
    return all(line[column] in ("", header[column]) for column in fixed)


def _joined(upper: Line, lower: Line) -> Line:
    width = max(len(upper.cells), len(lower.cells))
    labels = _labels(upper, width)
    cells = [
        _under(labels[at], lower[at]) if lower[at] not in ("", upper[at]) else upper[at]
        for at in range(width)
    ]
    return Line(lower.number, cells)


def _labelled(header: Line, above: Line) -> Line:
    """The line above may say `Paid` over some names and `Share` over others."""
    named = {column for columns in roles_of(header).values() for column in columns}
    labels = _labels(above, len(header.cells))
    cells = [
        _under(labels[at], cell) if cell and at not in named else cell
        for at, cell in enumerate(header.cells)
    ]
    return Line(header.number, cells)


def _labels(line: Line, width: int) -> Sequence[str]:
    """A merged cell's text is in its first column only."""
    labels = [line[0]]
    for column in range(1, width):
        labels.append(line[column] or labels[-1])
    return labels


def _under(label: str, name: str) -> str:
    both = f"{label} {name}"
    return both if label and person_in(both)[0] == person_in(name)[0] else name


def _usual(line: Line) -> int:
    """`Ana paid, Ben paid` stand for an amount and a payer."""
    paid = sum(person_in(cell)[1] is Role.PAID for cell in line.cells)
    return len(_USUAL & {*roles_of(line), *((Role.AMOUNT, Role.PAYER) if paid > 1 else ())})


def _width(line: Line) -> int:
    return sum(map(bool, line.cells))


def _is_number(cell: str) -> bool:
    """`Person 1` and `Q1` are words, but `€5` is not."""
    number = number_in(cell)
    return number is not None and not (cell[0].isalpha() and cell.isalnum() | cell.istitle())


def _has_amount(line: Line) -> bool:
    return any(map(_is_number, line.cells)) and not all(map(_is_number, filter(None, line.cells)))


def _is_dated_row(line: Line) -> bool:
    dates = [cell for cell in line.cells if readings_of(cell) and not number_in(cell)]
    return bool(dates) and _width(line) > 2 and _has_amount(line)
