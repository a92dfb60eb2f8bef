"""From the bytes of a file to a history. Its content shows its format and its encoding."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, NoReturn

import chardet

from domain.core.model import limits
from domain.core.model.money import Currencies, Currency
from domain.files.formats import cospend, ihatemoney, spliit, workbooks
from domain.files.formats.contents import Contents
from domain.files.formats.json_values import document_in, lazy_document_in
from domain.files.formats.quits_json import reader as quits_json
from domain.files.formats.sheets import layouts
from domain.files.formats.sheets import reader as sheets
from domain.files.formats.splitwise_csv import reader as splitwise
from domain.files.formats.tables import Table, csv_table
from domain.files.formats.unpacking import unpacked
from domain.files.model.history import NAMES, RIGHT, WRONG, History, ReadContext
from domain.files.model.refusals import (
    BalanceTooLarge,
    FileRefusal,
    GarbledText,
    GuessedText,
    NoRows,
    SeveralSheets,
    SpliitCsv,
    SuggestedSettlement,
    UnknownFormat,
)

SHEET = "sheet"

Reader = Callable[[Any, ReadContext], History]
Formats = tuple[tuple[Callable[[Any], bool], Reader], ...]

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]])')
_MOST_SHOWN = 8
_CELL = re.compile(r'[^,;"\t\r\n]+')


def _refuse(refusal: type[FileRefusal]) -> Reader:
    def read(content: object, context: ReadContext) -> NoReturn:
        raise refusal

    return read


# The first format that knows the content reads it.
_JSON_FORMATS: Formats = (
    (spliit.is_json, spliit.read),
    (ihatemoney.is_json, ihatemoney.read_json),
    (ihatemoney.is_settlement_json, _refuse(SuggestedSettlement)),
    (lambda document: document == [], _refuse(NoRows)),
)
_TABLE_FORMATS: Formats = (
    (spliit.is_csv, _refuse(SpliitCsv)),
    (ihatemoney.is_settlement_csv, _refuse(SuggestedSettlement)),
    (cospend.is_csv, cospend.read),
    (ihatemoney.is_csv, ihatemoney.read_csv),
    (layouts.is_by_app, sheets.read),
    (layouts.has_known_header, sheets.read),
    (splitwise.is_csv, splitwise.read),
    (layouts.has_usual_headings, sheets.read),
)
_UNKNOWN_SHEETS: Formats = ((layouts.has_rows, sheets.read),)


def read_file(
    data: bytes,
    currencies: Currencies,
    default_currency: Currency | None,
    answers: Mapping[str, str],
) -> Contents | History:
    """Our own export, another app's rows, or a `FileRefusal`.

    `answers` holds those to the file's `FileQuestion`s so far.
    """
    context = ReadContext(currencies, default_currency, answers)
    data = unpacked(data)
    if workbooks.is_workbook(data):
        sheet = _chosen_sheet(workbooks.visible_sheets(data), context)
        return _history(sheet, _TABLE_FORMATS + _UNKNOWN_SHEETS, context)
    # Only our own export is this large, and parsed whole it would take ten times its size.
    if len(data) > limits.IMPORT_BYTES:
        return quits_json.read(lazy_document_in(data, quits_json.LONG_LISTS), context)
    text, is_guessed = _decoded(data)
    if is_guessed and answers.get(NAMES) != RIGHT:
        return _read_with_guessed_encoding(text, context)
    return _read_text(text, context)


def _history(content: object, formats: Formats, context: ReadContext) -> History:
    read = _reader_for(content, formats)
    if read is None:
        raise UnknownFormat
    history = read(content, context)
    if not history.rows:
        raise NoRows
    if any(abs(net) > limits.NET_MINOR for nets in history.nets.values() for net in nets.values()):
        raise BalanceTooLarge
    return history


def _read_text(text: str, context: ReadContext) -> Contents | History:
    if not text.strip():
        raise NoRows
    if not _JSON_START.match(text):
        table = csv_table(cospend.with_quotes_doubled(text))
        return _history(table, _TABLE_FORMATS + _UNKNOWN_SHEETS, context)
    document = document_in(text)
    if quits_json.is_json(document):
        return quits_json.read(document, context)
    return _history(document, _JSON_FORMATS, context)


def _reader_for(content: object, formats: Formats) -> Reader | None:
    return next((read for knows, read in formats if knows(content)), None)


def _chosen_sheet(tables: Mapping[str, Table], context: ReadContext) -> Table:
    known = [name for name, table in tables.items() if _reader_for(table, _TABLE_FORMATS)]
    known = known or [name for name, table in tables.items() if layouts.has_rows(table)]
    if len(known) <= 1:
        return tables[known[0]] if known else next(filter(None, tables.values()), [])
    return tables[context.answer(SeveralSheets(SHEET, tuple(known)))]


def _decoded(data: bytes) -> tuple[str, bool]:
    """The text, and whether its encoding is a guess."""
    encoding = chardet.detect(data, max_bytes=len(data) or 1, no_match_encoding=None)["encoding"]
    if encoding is None:
        raise UnknownFormat
    text = data.decode(encoding, "replace")
    is_unicode = encoding.lower().startswith("utf") and "\N{REPLACEMENT CHARACTER}" not in text
    return text, not (is_unicode or text.isascii())


def _read_with_guessed_encoding(text: str, context: ReadContext) -> Contents | History:
    if context.answers.get(NAMES) == WRONG:
        raise GarbledText
    cells = [cell for cell, _ in Counter(_CELL.findall(text)).most_common()]
    try:
        found = _read_text(text, context)
    except FileRefusal as refusal:
        # A refusal that quotes non-ASCII text may be caused by a wrong guess, so ask first.
        if str(refusal).isascii():
            raise
        raise GuessedText(NAMES, (RIGHT, WRONG), _samples(cells)) from None
    names = found.people if isinstance(found, History) else [m.name for m in found.snapshot.members]
    return replace(
        found, assumed=replace(found.assumed, guessed=_samples(names) or _samples(cells))
    )


def _samples(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(islice((text.strip()[:64] for text in texts if not text.isascii()), _MOST_SHOWN))
