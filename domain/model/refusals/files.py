"""Files that cannot be imported as they are. `row` counts from 1, as a spreadsheet does."""

from datetime import date
from decimal import Decimal
from enum import StrEnum

from domain.model.refusals import Refusal


class Field(StrEnum):
    DATE = "date"
    TITLE = "title"
    AMOUNT = "amount"
    CURRENCY = "currency"
    CATEGORY = "category"
    PAYER = "payer"
    SHARERS = "sharers"
    WEIGHT = "weight"
    KIND = "kind"


class FileRefusal(Refusal):
    pass


class FileTooLarge(FileRefusal):
    pass


class ContentTooLarge(FileRefusal):
    """Small as a file, but not once it is unpacked or its rows are shared out."""


class TooManyRows(FileRefusal):
    pass


class TooManyPeople(FileRefusal):
    pass


class BalanceTooLarge(FileRefusal):
    pass


class UnknownFormat(FileRefusal):
    pass


class BrokenJson(FileRefusal):
    line: int


class NoRows(FileRefusal):
    pass


class SpliitCsv(FileRefusal):
    pass


class SuggestedSettlement(FileRefusal):
    pass


class NoCurrency(FileRefusal):
    pass


class MissingColumn(FileRefusal):
    field: Field


class RivalColumns(FileRefusal):
    first: str
    second: str


class ColumnPerPerson(FileRefusal):
    heading: str


class UnclosedQuote(FileRefusal):
    row: int


class StrayCell(FileRefusal):
    row: int
    value: str


class BadValue(FileRefusal):
    """`value` is empty when it is missing."""

    row: int
    field: Field
    value: str


class TextTooLong(FileRefusal):
    row: int
    value: str
    characters: int


class NumberTooLarge(FileRefusal):
    row: int
    value: str


class MixedDateOrders(FileRefusal):
    day_first_row: int
    day_first_value: str
    month_first_row: int
    month_first_value: str


class TwoCurrencies(FileRefusal):
    row: int
    value: str
    code: str


class NetsExceedCost(FileRefusal):
    row: int
    cost: Decimal
    owed: Decimal


class TotalsDisagree(FileRefusal):
    row: int
    person: str
    code: str
    stated: Decimal
    computed: Decimal


class SumDisagrees(FileRefusal):
    row: int
    stated: Decimal
    computed: Decimal


class FileQuestion(FileRefusal):
    """Reading the file again with `answers[key]` set to one of `options` settles it."""

    key: str
    options: tuple[str, ...]


class AmbiguousDate(FileQuestion):
    """`readings` holds what each option makes of the value."""

    row: int
    value: str
    readings: tuple[date, ...]


class AmbiguousNumber(FileQuestion):
    row: int
    value: str
    readings: tuple[Decimal, ...]


class ExtraDecimals(FileQuestion):
    row: int
    value: str
    code: str


class AmbiguousCurrency(FileQuestion):
    value: str


class AmbiguousColumn(FileQuestion):
    heading: str


class SeveralSheets(FileQuestion):
    pass


class BadExport(FileRefusal):
    """In our own JSON. `place` is a path such as `expenses[3].shares`."""

    place: str


class NewerExport(FileRefusal):
    pass


class BalancesDisagree(FileRefusal):
    person: str
    code: str
    stated: Decimal
    computed: Decimal


class ImportMovedOn(FileRefusal):
    """A tap on a card that no longer shows the import as it is."""


class FileIsGone(FileRefusal):
    """Telegram no longer hands it over."""
