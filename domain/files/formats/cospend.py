"""Cospend's CSV export: up to five tables in one file, each under its own header."""

import re
from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

from domain.core.model import limits
from domain.files.formats.amounts import number_in, project_currency, weight_in
from domain.files.formats.table_rows import dated_lines, require_nothing_added
from domain.files.formats.tables import Table, TableLine, columns_of, heading
from domain.files.formats.texts import People, category_in, name_in, split_names, title_in
from domain.files.formats.weighted_rows import WeightedRow, history_of
from domain.files.model.history import (
    History,
    ReadContext,
    SkippedRow,
    SkipReason,
    Source,
    weight_key,
)
from domain.files.model.refusals import BadValue, Field

_HEADERS = {
    "members": {"name", "weight"},
    "bills": {"payer_name", "payer_weight"},
    "categories": {"categoryname", "categoryid"},
    "payment modes": {"paymentmodename", "paymentmodeid"},
    "currencies": {"currencyname", "exchange_rate"},
}
_BILL_HEADINGS = {
    Field.DATE: "date",
    Field.AMOUNT: "amount",
    Field.PAYER: "payer name",
    Field.SHARERS: "owers",
}
_BILL_COLUMNS = (
    "id", "what", "amount", "date", "timestamp", "payer_name", "payer_weight", "payer_active",
    "owers", "repeat", "repeatfreq", "repeatallactive", "repeatuntil", "categoryid", "paymentmode",
    "paymentmodeid", "comment", "deleted",
)  # fmt: skip
_BILLS_HEADER = re.compile(r"^what,amount,date,.*payer_weight", re.MULTILINE)
_QUOTED_TITLE = re.compile(r'^"(.*?)"(?=,-?[\d.]+,\d{4}-\d\d-\d\d,)', re.MULTILINE)
_NOT_IN_IHATEMONEY = {"payer_active", "timestamp", "categoryid"}
_PAYMENT_CATEGORY = -11
# Old files have no table of members, and list each as the payer of a bill with this title.
_MEMBER_BILL = "deleteMeIfYouWant"


class _Section:
    def __init__(self, header: TableLine | None = None) -> None:
        self.header = header or TableLine(0, ())
        self.columns = columns_of(self.header)
        self.lines: list[TableLine] = []

    def cell(self, line: TableLine, name: str) -> str:
        return line[self.columns.get(name)]


def with_quotes_doubled(text: str) -> str:
    """Old versions put a title between quotes, and leave those inside it single."""

    def doubled(found: re.Match[str]) -> str:
        is_escaped = '"' not in found[1].replace('""', "")
        return found[0] if is_escaped else '"' + found[1].replace('"', '""') + '"'

    return _QUOTED_TITLE.sub(doubled, text) if _BILLS_HEADER.search(text) else text


def is_csv(table: Table) -> bool:
    headers = map(_lowered, table[: 2 * limits.MEMBERS])
    return any(cells >= _HEADERS["bills"] and cells & _NOT_IN_IHATEMONEY for cells in headers)


def read(table: Table, context: ReadContext) -> History:
    sections = _sections(table)
    members, bills, categories = sections["members"], sections["bills"], sections["categories"]
    currencies = sections["currencies"]
    main = currencies.cell(currencies.lines[0], "currencyname") if currencies.lines else ""
    code = project_currency(context, main).code
    category_names = {
        _whole(categories.cell(line, "categoryid")): categories.cell(line, "categoryname")
        for line in categories.lines
    }
    columns = {field: bills.columns.get(name) for field, name in _BILL_HEADINGS.items()}
    require_nothing_added(context, bills.header, bills.lines, _BILL_COLUMNS)
    found, skipped = dated_lines(context, bills.lines, columns, lambda _: code)

    # The table of members spells each name, so a name that is not in it was typed in later.
    people = People(typed=bool(members.lines))
    weights: dict[int, Decimal] = {}
    for line in members.lines:
        member = people.add(name_in(line.number, members.cell(line, "name"), Field.SHARERS))
        weights[member] = _weight(line.number, members.cell(line, "weight"))
    for line, _, _ in found:
        payer = people.named(line.number, bills.cell(line, "payer name"), Field.PAYER)
        if payer not in weights:
            weights[payer] = _weight(line.number, bills.cell(line, "payer weight"))

    kept = []
    for line, day, amount in found:
        row, title = line.number, bills.cell(line, "what")
        if _is_deleted(row, bills.cell(line, "deleted")):
            skipped.append(SkippedRow(row, SkipReason.DELETED))
        elif title != _MEMBER_BILL:
            owers = split_names(bills.cell(line, "owers"), ",", people)
            sharers = [people.named(row, name, Field.SHARERS) for name in owers]
            category_id = _whole(bills.cell(line, "categoryid"))
            kept.append(
                WeightedRow(
                    number=row,
                    day=day,
                    title=title_in(row, title),
                    category=category_in(category_names.get(category_id, "")),
                    amount=amount,
                    payers={people.named(row, bills.cell(line, "payer name"), Field.PAYER): 1},
                    weights={p: weights.get(p) or _answered_weight(context, p) for p in sharers},
                    is_payment=category_id == _PAYMENT_CATEGORY,
                )
            )
    history = history_of(Source.COSPEND, people.names, kept, skipped)
    unstated = (person for person in range(len(people.names)) if person not in weights)
    assumed = (person for person in unstated if weight_key(person) not in context.answers)
    gone = (p for p, line in enumerate(members.lines) if _whole(members.cell(line, "active")) == 0)
    return replace(history, assumed_weights=tuple(assumed), gone=tuple(gone))


def _sections(table: Table) -> defaultdict[str, _Section]:
    sections: defaultdict[str, _Section] = defaultdict(_Section)
    current = _Section()
    for line in table:
        cells = _lowered(line)
        if kind := next((kind for kind, names in _HEADERS.items() if cells >= names), None):
            current = sections.setdefault(kind, _Section(line))
        else:
            current.lines.append(line)
    return sections


def _lowered(line: TableLine) -> set[str]:
    return {cell.lower().replace(" ", "_") for cell in line.cells}


def _weight(row: int, cell: str) -> Decimal:
    return weight_in(row, cell) or Decimal(1)


def _answered_weight(context: ReadContext, person: int) -> Decimal:
    return _weight(1, context.answers.get(weight_key(person), "1"))


def _whole(cell: str) -> Decimal | None:
    number = number_in(cell)
    return max(number.readings.values(), key=Decimal.copy_abs) if number else None


def _is_deleted(row: int, cell: str) -> bool:
    flag = _whole(cell) if heading(cell) else 0
    if flag not in (0, 1):
        raise BadValue(row, Field.KIND, cell)
    return flag == 1
