"""A sheet that people keep themselves: date, title, amount, payer, and perhaps who shares."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from domain.formats.amounts import number_in
from domain.formats.bill_lines import bill_lines
from domain.formats.bills import Bill, Weights, history_of
from domain.formats.context import Context
from domain.formats.currency_labels import project_currency
from domain.formats.headings import (
    columns_by_field,
    fields_of,
    means_besides_the_payer,
    name_and_remark,
)
from domain.formats.splitwise_csv import PAYMENT_WORDS
from domain.formats.tables import Line, Table, header_candidates, heading, require_within
from domain.formats.texts import People, category_in, title_in
from domain.model.history import History, Source
from domain.model.refusals.files import AmbiguousColumn, BadValue, ColumnPerPerson, Field

SHARERS, IGNORE = "sharers", "ignore"

_NEEDED = {Field.DATE, Field.AMOUNT, Field.PAYER}
_EVERYONE = {"all", "everyone", "everybody", "both", "todos", "todas", "ambos", "все", "всех",
             "alle", "tous"}  # fmt: skip
_SEPARATOR = re.compile(r"[,;/&+|\n]| (?:and|y|e|и|und|et) ")
# A figure or a proviso beside a name would otherwise make a new person of it.
_NOT_A_NAME = re.compile(
    r"[=%:]|\d[.,]\d|[x×*(] ?\d|^[\W\d]*\d[\W\d]*$|^[-?]+$"
    r"|\b(except|but|menos|excepto|exceto|кроме)\b",
    re.IGNORECASE,
)
_SAMPLE_LINES = 200


def is_sheet(table: Table) -> bool:
    """A payer's column holds names, unlike that of a Splitwise member who is called "Who"."""
    at = _header_at(table, len(_NEEDED))
    if at is None:
        return False
    payer_at = fields_of(table[at])[Field.PAYER][0]
    cells = [line[payer_at] for line in table[at + 1 : at + _SAMPLE_LINES] if line[payer_at]]
    return not cells or not all(map(number_in, cells))


def is_nearly_sheet(table: Table) -> bool:
    """Near enough to say which column is missing."""
    return _header_at(table, len(_NEEDED) - 1) is not None


def read(table: Table, context: Context) -> History:
    at = _header_at(table, len(_NEEDED))
    header, *body = table[_header_at(table, len(_NEEDED) - 1) if at is None else at :]
    columns = columns_by_field(header)
    for line in body:
        require_within(header, line)
    unit = _currency_in_header(context, header, columns)
    found, skipped = bill_lines(
        context, body, columns, lambda line: line[columns.get(Field.CURRENCY)] or unit, by_app=False
    )
    lines = [line for line, _, _ in found]

    people = People(typed=True)
    payers = [
        _person(people, line.number, line[columns[Field.PAYER]], Field.PAYER) for line in lines
    ]
    if _is_title_under_for(header, lines, columns, people):
        columns[Field.TITLE] = columns.pop(Field.SHARERS)
    sharers_at = _sharers_column(context, header, lines, columns, people)
    by_cell: dict[str, Weights] = {}
    for line in lines:
        if line[sharers_at] not in by_cell:
            by_cell[line[sharers_at]] = _sharers(people, line.number, line[sharers_at])
    _require_single_payers(people, lines, payers)
    everyone = dict.fromkeys(range(len(people.names)), 1)
    adds_payer = means_besides_the_payer(header[sharers_at])
    is_payment_word = cache(lambda cell: heading(cell) in PAYMENT_WORDS)

    bills = []
    for (line, day, amount), payer in zip(found, payers, strict=True):
        named, category = by_cell[line[sharers_at]], line[columns.get(Field.CATEGORY)]
        is_payment = (
            len(named) == 1
            and payer not in named
            and any(map(is_payment_word, (category, line[columns.get(Field.KIND)])))
        )
        if named and adds_payer and not is_payment:
            named = {payer: 1, **named}
        title = title_in(line.number, line[columns.get(Field.TITLE)])
        weights = named or everyone
        bills.append(
            Bill(line.number, day, title, category_in(category), amount, payer, weights, is_payment)
        )
    return history_of(Source.SPREADSHEET, people.names, bills, skipped)


def _header_at(table: Table, needed: int) -> int | None:
    return next(
        (
            at
            for at, line in header_candidates(table)
            if len(_NEEDED & set(fields_of(line))) >= needed
        ),
        None,
    )


def _currency_in_header(context: Context, header: Line, columns: Mapping[Field, int]) -> str:
    remark = name_and_remark(header[columns.get(Field.AMOUNT)])[1]
    is_unit = len(remark.split()) == 1 and Field.CURRENCY not in columns
    return project_currency(context, remark).code if is_unit else ""


def _is_title_under_for(
    header: Line, lines: Table, columns: Mapping[Field, int], payers: People
) -> bool:
    """A column called "For" may say what for, and its pizzas must not become people."""
    column = columns.get(Field.SHARERS)
    if Field.TITLE in columns or heading(header[column]) not in ("for", "paid for", "para"):
        return False
    cells = {line[column] for line in lines[:_SAMPLE_LINES]}
    return not _name_a_payer(cells, payers) and _EVERYONE.isdisjoint(map(heading, cells))


def _name_a_payer(cells: Iterable[str], payers: People) -> bool:
    return any(name in payers for cell in cells for name in _names(payers, cell))


def _person(people: People, row: int, cell: str, field: Field) -> int:
    name = cell.removeprefix("@")
    if name not in people and (_NOT_A_NAME.search(name) or heading(name) in _EVERYONE):
        raise BadValue(row, field, cell)
    return people.named(row, name, field)


def _sharers(people: People, row: int, cell: str) -> Weights:
    """Empty for everyone."""
    if cell not in people and heading(cell) in _EVERYONE:
        return {}
    return {_person(people, row, name, Field.SHARERS): 1 for name in _names(people, cell)}


def _names(people: People, cell: str) -> list[str]:
    if cell in people:
        return [cell]
    names: list[str] = []
    for piece in _SEPARATOR.split(cell):
        words = piece.split()
        is_list = piece.count("@") > 1 or sum(word in people for word in words) > 1
        names += words if is_list and piece not in people else [piece.strip()]
    return [name for name in names if name]


def _require_single_payers(people: People, lines: Table, payers: list[int]) -> None:
    """`Ana and Ben` does not say how much each paid, unless they only ever appear as one."""
    first_lines = dict(zip(reversed(payers), reversed(lines), strict=True))
    for payer, line in first_lines.items():
        pieces = _SEPARATOR.split(people.names[payer])
        if len(pieces) > 1 and any(piece in people for piece in pieces):
            raise BadValue(line.number, Field.PAYER, people.names[payer])


def _sharers_column(
    context: Context, header: Line, lines: Table, columns: Mapping[Field, int], payers: People
) -> int | None:
    """A column that may say who shares is never passed over for an equal split."""
    if Field.SHARERS in columns:
        return columns[Field.SHARERS]
    spare = [column for column in range(len(header.cells)) if column not in columns.values()]
    for column in spare:
        if any(word in payers for word in (header[column], *heading(header[column]).split())):
            raise ColumnPerPerson(header[column])
    for column in spare:
        if _name_a_payer({line[column] for line in lines[:_SAMPLE_LINES]}, payers):
            key = f"column_{column + 1}"
            if context.answers.get(key) == SHARERS:
                return column
            if context.answers.get(key) != IGNORE:
                raise AmbiguousColumn(key, (SHARERS, IGNORE), header[column] or str(column + 1))
    return None
