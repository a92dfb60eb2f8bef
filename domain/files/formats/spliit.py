"""Spliit's JSON export."""

from datetime import UTC, date, datetime
from typing import Any

from domain.core.model import limits
from domain.files.formats.amounts import AmountReader, number_in, project_currency, weight_in
from domain.files.formats.json_values import cell_of, list_of
from domain.files.formats.tables import NumericCell, Table, find_header
from domain.files.formats.texts import People, category_in, name_in, title_in
from domain.files.formats.weighted_rows import WeightedRow, Weights, history_of
from domain.files.model.history import History, ReadContext, Source
from domain.files.model.refusals import BadValue, Field, TooManyRows

# Spliit's own table, which differs from ISO 4217. All other currencies have two decimals there.
_WITHOUT_DECIMALS = frozenset({"JPY", "KRW", "ISK", "VND", "HUF", "IDR", "COP"})
_RATIO_MODES = frozenset({"BY_SHARES", "BY_PERCENTAGE", "BY_AMOUNT"})


def is_json(document: object) -> bool:
    return isinstance(document, dict) and document.keys() >= {"participants", "expenses"}


def is_csv(table: Table) -> bool:
    return find_header(table, "is reimbursement", "split mode") is not None


def read(document: Any, context: ReadContext) -> History:
    expenses = list_of(document, "expenses")
    if len(expenses) > limits.IMPORT_ROWS:
        raise TooManyRows
    code = cell_of(document, "currencyCode")
    currency = project_currency(context, code or cell_of(document, "currency"))
    decimals = 0 if code and currency.code in _WITHOUT_DECIMALS else 2
    people = People()
    by_id = {
        cell_of(participant, "id"): people.add(
            name_in(place, cell_of(participant, "name"), Field.SHARERS)
        )
        for place, participant in enumerate(list_of(document, "participants"), start=1)
    }
    amounts = AmountReader(context, (), by_app=True)
    oldest_first = sorted(enumerate(expenses, start=1), key=lambda e: cell_of(e[1], "createdAt"))
    bills = [
        WeightedRow(
            number=row,
            day=_day(row, cell_of(expense, "expenseDate")),
            title=title_in(row, cell_of(expense, "title")),
            category=_category(expense),
            amount=amounts.money(row, _major(row, expense, decimals), currency.code),
            payers={_person(row, by_id, cell_of(expense, "paidById"), Field.PAYER): 1},
            weights=_weights(row, expense, by_id),
            is_payment=cell_of(expense, "isReimbursement").lower() == "true",
        )
        for row, expense in oldest_first
    ]
    return history_of(Source.SPLIIT, people.names, bills)


def _day(row: int, cell: str) -> date:
    """A calendar day, written as its midnight in UTC."""
    try:
        moment = datetime.fromisoformat(cell)
        in_utc = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise BadValue(row, Field.DATE, cell) from None
    return (in_utc if in_utc.hour == in_utc.minute == 0 else moment).date()


def _major(row: int, expense: object, decimals: int) -> NumericCell:
    cell = cell_of(expense, "amount")
    number = number_in(cell)
    if number is None or number.unit or len(set(number.readings.values())) > 1:
        raise BadValue(row, Field.AMOUNT, cell)
    return NumericCell(min(number.readings.values()).scaleb(-decimals))


def _category(expense: dict[str, object]) -> str | None:
    name = cell_of(expense.get("category"), "name")
    return None if name == "General" else category_in(name)


def _person(row: int, by_id: dict[str, int], participant_id: str, field: Field) -> int:
    if participant_id not in by_id:
        raise BadValue(row, field, participant_id)
    return by_id[participant_id]


def _weights(row: int, expense: object, by_id: dict[str, int]) -> Weights:
    mode = cell_of(expense, "splitMode").upper()
    if mode != "EVENLY" and mode not in _RATIO_MODES:
        raise BadValue(row, Field.KIND, mode)
    # An even split keeps the shares of whatever mode it had before.
    return {
        _person(row, by_id, cell_of(part, "participantId"), Field.SHARERS): (
            weight_in(row, cell_of(part, "shares")) if mode in _RATIO_MODES else 1
        )
        for part in list_of(expense, "paidFor")
    }
