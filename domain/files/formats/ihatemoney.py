"""IHateMoney's export of bills, as CSV or JSON."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from domain.core.model import limits
from domain.files.formats.amounts import weight_in
from domain.files.formats.json_values import as_cell, cell_of, list_of
from domain.files.formats.table_rows import dated_lines, require_nothing_added
from domain.files.formats.tables import Table, TableLine, columns_of, find_header, heading
from domain.files.formats.texts import People, clean, split_names, title_in
from domain.files.formats.weighted_rows import WeightedRow, history_of
from domain.files.model.history import History, ReadContext, Source, weight_key
from domain.files.model.refusals import BadValue, Field, TooManyRows

_KEYS = {
    Field.TITLE: "what",
    Field.KIND: "bill_type",
    Field.AMOUNT: "amount",
    Field.CURRENCY: "currency",
    Field.DATE: "date",
    Field.PAYER: "payer_name",
    Field.WEIGHT: "payer_weight",
    Field.SHARERS: "owers",
}
_SETTLEMENT_KEYS = ("ower", "receiver", "amount")
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@\t\n])")


def is_json(document: object) -> bool:
    return _first_has(document, "payer_name", "owers")


def is_settlement_json(document: object) -> bool:
    return _first_has(document, *_SETTLEMENT_KEYS)


def is_csv(table: Table) -> bool:
    return _header_at(table) is not None


def is_settlement_csv(table: Table) -> bool:
    return find_header(table, *_SETTLEMENT_KEYS) is not None


def read_json(document: Any, context: ReadContext) -> History:
    if len(document) > limits.IMPORT_ROWS:
        raise TooManyRows
    lines = [
        TableLine(row, [cell_of(bill, key) for key in _KEYS.values() if key != "owers"])
        for row, bill in enumerate(document, start=1)
    ]
    columns = {field: column for column, field in enumerate(_KEYS)}

    def owers(line: TableLine) -> list[str]:
        return [as_cell(name) for name in list_of(document[line.number - 1], "owers")]

    return _read(context, lines, columns, owers)


def read_csv(table: Table, context: ReadContext) -> History:
    header, *body = table[_header_at(table) :]
    named = columns_of(header)
    columns = {field: named.get(heading(key)) for field, key in _KEYS.items()}
    require_nothing_added(context, header, body, _KEYS.values())
    lines = []
    for line in body:
        cells = [_FORMULA_GUARD.sub("", cell) if cell[:1] == "'" else cell for cell in line.cells]
        lines.append(TableLine(line.number, cells))
    payers = {clean(line[columns[Field.PAYER]]) for line in lines}
    return _read(
        context,
        lines,
        columns,
        lambda line: split_names(line[columns[Field.SHARERS]], ", ", payers),
    )


def _read(
    context: ReadContext,
    lines: Table,
    columns: Mapping[Field, int | None],
    owers: Callable[[TableLine], list[str]],
) -> History:
    found, skipped = dated_lines(
        context, lines, columns, lambda line: line[columns[Field.CURRENCY]]
    )
    people = People()
    weights: dict[int, Decimal] = {}
    parties = []
    for line, _, _ in found:
        payer = people.named(line.number, line[columns[Field.PAYER]], Field.PAYER)
        cell = line[columns[Field.WEIGHT]]
        weight = weight_in(line.number, cell)
        # A weight belongs to the member, so all of their rows give the same one.
        if weights.setdefault(payer, weight) != weight:
            raise BadValue(line.number, Field.WEIGHT, cell)
        sharers = [people.named(line.number, name, Field.SHARERS) for name in owers(line)]
        parties.append((payer, sharers))

    never_paid = [person for person in range(len(people.names)) if person not in weights]
    for person in never_paid:
        weights[person] = weight_in(1, context.answers.get(weight_key(person), "1"))
    bills = [
        WeightedRow(
            number=line.number,
            day=day,
            title=title_in(line.number, line[columns[Field.TITLE]]),
            category=None,
            amount=amount,
            payers={payer: 1},
            weights={person: weights[person] for person in sharers},
            is_payment=_is_reimbursement(line.number, line[columns[Field.KIND]]),
        )
        for (line, day, amount), (payer, sharers) in zip(found, parties, strict=True)
    ]
    history = history_of(Source.IHATEMONEY, people.names, bills[::-1], skipped)
    assumed = (person for person in never_paid if weight_key(person) not in context.answers)
    return replace(history, assumed_weights=tuple(assumed))


def _is_reimbursement(row: int, cell: str) -> bool:
    kind = heading(cell)
    if kind not in ("", "expense", "reimbursement"):
        raise BadValue(row, Field.KIND, cell)
    return kind == "reimbursement"


def _header_at(table: Table) -> int | None:
    return find_header(table, "payer name", "payer weight")


def _first_has(document: object, *keys: str) -> bool:
    first = document[0] if isinstance(document, list) and document else None
    return isinstance(first, dict) and first.keys() >= set(keys)
