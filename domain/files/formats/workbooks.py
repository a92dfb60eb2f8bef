"""The sheets of an xlsx file as tables."""

import io
import re
import unicodedata
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from functools import lru_cache
from typing import Any

from domain.core.model import limits
from domain.files.formats.amounts import number_in
from domain.files.formats.tables import (
    MOST_LINES,
    NumericCell,
    Table,
    TableLine,
    header_candidates,
    table_of,
)
from domain.files.model.refusals import ContentTooLarge, FileRefusal, TooManyRows, UnknownFormat

_UNIT_IN_FORMAT = re.compile(r'\[\$([^\]-]+)|"\s*([^"\s()-][^"]*)"|(?<![\[_])([$€£¥₹₽])')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
# openpyxl makes an object of each tag of these parts before it reads a cell.
_PARSED_WHOLE = frozenset({"xl/styles.xml", "xl/workbook.xml", "[Content_Types].xml"})
# It allows for Excel's own limit of about 65,000 formats.
_MOST_TAGS = 500_000

# By first row, the column and last row of each merged range.
_Merged = dict[int, list[tuple[int, int]]]


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def visible_sheets(data: bytes) -> dict[str, Table]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _require_not_bloated(archive)
        # openpyxl warns of each feature that it would not save again.
        with warnings.catch_warnings(action="ignore"):
            return _Workbook().read(data)
    except (FileRefusal, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file.
        raise UnknownFormat from error


def _require_not_bloated(archive: zipfile.ZipFile) -> None:
    # zipfile never unpacks more than a part declares.
    if sum(part.file_size for part in archive.infolist()) > limits.IMPORT_UNPACKED_BYTES:
        raise ContentTooLarge
    for name in _PARSED_WHOLE.intersection(archive.namelist()):
        if archive.read(name).count(b"<") > _MOST_TAGS:
            raise ContentTooLarge


class _Workbook:
    """Keeps one count of rows and cells over all the sheets."""

    def __init__(self) -> None:
        self._cells = self._lines = 0

    def read(self, data: bytes) -> dict[str, Table]:
        # It is slow to import, and most files are CSV.
        from openpyxl.reader.excel import ExcelReader

        reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        reader.read()
        paths = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        tables = {}
        with closing(reader.wb) as book:
            for sheet in (each for each in book.worksheets if each.sheet_state == "visible"):
                merged = _merged_downwards(reader.archive.read(paths[sheet.title]))
                tables[sheet.title] = _with_wide_header(table_of(self._records(sheet, merged)))
        return tables

    def _records(self, sheet: Any, merged: _Merged) -> Iterator[list[str]]:
        # Some programs declare a size that would cut rows off, others the whole grid.
        sheet.reset_dimensions()
        repeated: dict[int, tuple[str, int]] = {}
        for number, row in enumerate(sheet.iter_rows(), start=1):
            cells = [_text(cell) for cell in row]
            # A merged name or date holds for each of its rows. A merged amount counts once.
            for column, (text, last) in repeated.items() if any(cells) else ():
                if number <= last:
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = text
            for column, last in merged.get(number, ()):
                if column < len(cells) and not number_in(cells[column]):
                    repeated[column] = cells[column], last
            self._cells += len(cells) + 1
            self._lines += any(cells)
            # Empty cells count: one in the last column makes a row of 16,384 from a few bytes.
            if self._cells > limits.IMPORT_CELLS:
                raise ContentTooLarge
            if self._lines > MOST_LINES:
                raise TooManyRows
            yield cells


def _with_wide_header(table: Table) -> Table:
    """In a workbook, a cell beyond the header is a side note, and no value split by a comma."""
    width = max((len(line.cells) for line in table), default=0)
    wide = {
        at: TableLine(t.number, [t[c] for c in range(width)]) for at, t in header_candidates(table)
    }
    return [wide.get(at, line) for at, line in enumerate(table)]


def _merged_downwards(sheet_xml: bytes) -> _Merged:
    """A read-only sheet does not list its merged ranges, so they are found in its XML."""
    from openpyxl.utils import range_boundaries

    ranges = _MERGED.findall(sheet_xml)
    merged = defaultdict(list)
    for column, first, _, last in (range_boundaries(found.decode()) for found in ranges):
        if column and first and last and last > first:
            merged[first].append((column - 1, last))
    return merged


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, date):
        return value.isoformat()[:10]
    if type(value) in (int, float):
        # A spreadsheet keeps 15 digits; any more are the noise of binary fractions.
        figure = NumericCell(f"{value:.15g}")
        if unit := _unit(cell.number_format):
            figure.unit = unit
        return figure
    return unicodedata.normalize("NFC", str(value).strip())


@lru_cache(maxsize=64)
def _unit(number_format: str) -> str:
    """A cell that shows as $12.50 holds 12.5, and the sign is only in its format."""
    found = _UNIT_IN_FORMAT.search(number_format)
    return "".join(found.groups("")).strip() if found else ""
