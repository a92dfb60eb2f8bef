"""Rows of cells, from CSV text or a sheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from domain.core.model import limits
from domain.core.model.text import folded
from domain.files.model.refusals import (
    ContentTooLarge,
    StrayCell,
    TooManyRows,
    UnclosedQuote,
    UnknownFormat,
)

# A file also holds headers, totals and tables of members, which are not rows of its history.
MOST_LINES = limits.IMPORT_ROWS + 4 * limits.MEMBERS
SHEET_ROWS = 2**20
HEADER_SEARCH_LINES = 2000
_TOP_LINES = 30
_SAMPLE_LINES = 40
_SAMPLE_CHARACTERS = 20_000
# clevercsv would weigh an apostrophe as a quote, and other punctuation as an escape.
_NOT_LAYOUT = re.compile(r'[^\w\s",;.-]')


class NumericCell(str):
    """A cell that the file stores as a number, so its point can only be a decimal point."""

    unit = ""


@dataclass(frozen=True, slots=True)
class TableLine:
    number: int
    cells: Sequence[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


Table = Sequence[TableLine]


def csv_table(text: str) -> Table:
    import clevercsv

    source = io.StringIO(text.replace("\0", " "), newline=None)
    sample = "".join(islice(filter(str.strip, source), _SAMPLE_LINES))[:_SAMPLE_CHARACTERS]
    dialect = clevercsv.Detector().detect(_NOT_LAYOUT.sub("", sample), delimiters=",;\t")
    if dialect is None or not dialect.delimiter:
        raise UnknownFormat
    source.seek(0)
    return table_of(_records(source, dialect.delimiter))


def table_of(records: Iterable[Sequence[str]]) -> Table:
    """Blank rows are left out, but counted in the numbers of the others."""
    table: list[TableLine] = []
    filled = 0
    for number, cells in enumerate(records, start=1):
        if number > SHEET_ROWS or len(table) > MOST_LINES:
            raise TooManyRows
        filled += len(cells) - cells.count("")
        if filled > limits.IMPORT_CELLS or any(cells[limits.IMPORT_COLUMNS :]):
            raise ContentTooLarge
        if any(cells):
            table.append(TableLine(number, tuple(cells[: limits.IMPORT_COLUMNS])))
    return table


def heading(cell: str) -> str:
    """The form in which `Paid by:`, `paid_by` and `PAID BY` are equal."""
    return " ".join(re.findall(r"[^\W_]+", folded(cell[: limits.TITLE_CHARACTERS])))


def columns_of(header: TableLine) -> Mapping[str, int]:
    return {heading(cell): column for column, cell in reversed(list(enumerate(header.cells)))}


def header_candidates(table: Table) -> Iterator[tuple[int, TableLine]]:
    """Titles and notes may stand above the header. Far down, only a line of words may be it."""
    for at, line in enumerate(table[:HEADER_SEARCH_LINES]):
        if at < _TOP_LINES or not any(cell.lstrip("-")[:1].isdigit() for cell in line.cells):
            yield at, line


def find_header(table: Table, *headings: str) -> int | None:
    return next(
        (at for at, line in header_candidates(table) if columns_of(line).keys() >= set(headings)),
        None,
    )


def require_within(header: TableLine, line: TableLine) -> None:
    """A cell too many means that a comma has split a value and moved all that follow it."""
    if stray := next(filter(None, line.cells[len(header.cells) :]), None):
        raise StrayCell(line.number, stray)


def _records(source: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    # Not strict, because people leave a quote inside a title single.
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    # Names, dates and currencies repeat, so one copy of each saves much of the memory.
    tidied = lru_cache(maxsize=2**14)(lambda cell: unicodedata.normalize("NFC", cell.strip()))
    row = lines_read = 0
    try:
        for row, cells in enumerate(reader, start=1):
            if reader.line_num > lines_read + 1 and _swallows_rows(cells, delimiter):
                raise UnclosedQuote(row)
            lines_read = reader.line_num
            yield list(map(tidied, cells))
    except csv.Error:
        raise UnclosedQuote(row + 1) from None


def _swallows_rows(cells: Sequence[str], delimiter: str) -> bool:
    inner_lines = (line for cell in cells for line in cell.split("\n")[1:])
    return any(line.count(delimiter) >= 3 and re.search(r"\d[-./]\d", line) for line in inner_lines)
