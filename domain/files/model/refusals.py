"""Files that cannot be imported as they are. `row` counts from 1, as a spreadsheet does."""

from datetime import date
from decimal import Decimal
from enum import StrEnum

from domain.core.model.refusals import Refusal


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


class CellRefusal(FileRefusal):
    row: int
    value: str


class FileTooLarge(FileRefusal, code="files.file_too_large"):
    pass


class ContentTooLarge(FileRefusal, code="files.content_too_large"):
    """Small as a file, but not once it is unpacked or its rows are shared out."""


class TooManyRows(FileRefusal, code="files.too_many_rows"):
    pass


class TooManyPeople(FileRefusal, code="files.too_many_people"):
    pass


class BalanceTooLarge(FileRefusal, code="files.balance_too_large"):
    pass


class UnknownFormat(FileRefusal, code="files.unknown_format"):
    pass


class BrokenJson(FileRefusal, code="files.broken_json"):
    line: int


class NoRows(FileRefusal, code="files.no_rows"):
    pass


class SpliitCsv(FileRefusal, code="files.spliit_csv"):
    pass


class SuggestedSettlement(FileRefusal, code="files.suggested_settlement"):
    pass


class NoFileCurrency(FileRefusal, code="files.no_currency"):
    pass


class MissingColumn(FileRefusal, code="files.missing_column"):
    field: Field


class RivalColumns(FileRefusal, code="files.rival_columns"):
    first: str
    second: str


class GarbledText(FileRefusal, code="files.garbled_text"):
    """Someone said that the guessed encoding is wrong."""


class SecondHeader(FileRefusal, code="files.second_header"):
    row: int


class ListsDiffer(CellRefusal, code="files.lists_differ"):
    """`value` has more figures, or fewer, than the row has names."""


class SharersDisagree(FileRefusal, code="files.sharers_disagree"):
    """The list of sharers and the people's columns say different things."""

    row: int


class PartsDisagree(FileRefusal, code="files.parts_disagree"):
    row: int
    field: Field
    stated: Decimal
    amount: Decimal


class UnclosedQuote(FileRefusal, code="files.unclosed_quote"):
    row: int


class StrayCell(CellRefusal, code="files.stray_cell"):
    pass


class BadValue(FileRefusal, code="files.bad_value"):
    """`value` is empty when it is missing."""

    row: int
    field: Field
    value: str


class TextTooLong(CellRefusal, code="files.text_too_long"):
    characters: int


class NumberTooLarge(CellRefusal, code="files.number_too_large"):
    pass


class MixedDateOrders(FileRefusal, code="files.mixed_date_orders"):
    day_first_row: int
    day_first_value: str
    month_first_row: int
    month_first_value: str


class TwoCurrencies(CellRefusal, code="files.two_currencies"):
    code: str


class NetsExceedCost(FileRefusal, code="files.nets_exceed_cost"):
    row: int
    cost: Decimal
    owed: Decimal


class TotalsDisagree(FileRefusal, code="files.totals_disagree"):
    row: int
    person: str
    code: str
    stated: Decimal
    computed: Decimal


class SumDisagrees(FileRefusal, code="files.sum_disagrees"):
    row: int
    stated: Decimal
    computed: Decimal


class FileQuestion(FileRefusal):
    """Reading the file again with `answers[key]` set to one of `options` settles it."""

    key: str
    options: tuple[str, ...]


class CellQuestion(FileQuestion):
    row: int
    value: str


class AmbiguousDate(CellQuestion, code="files.ambiguous_date"):
    """`readings` holds what each option makes of the value."""

    readings: tuple[date, ...]


class AmbiguousNumber(CellQuestion, code="files.ambiguous_number"):
    readings: tuple[Decimal, ...]


class ExtraDecimals(CellQuestion, code="files.extra_decimals"):
    code: str


class AmbiguousCurrency(FileQuestion, code="files.ambiguous_currency"):
    value: str


class AmbiguousColumn(FileQuestion, code="files.ambiguous_column"):
    heading: str
    samples: tuple[str, ...] = ()


class AmbiguousPeopleColumns(FileQuestion, code="files.ambiguous_people_columns"):
    headings: tuple[str, ...]


class WhichColumn(FileQuestion, code="files.which_column"):
    """Each option has a label, except a last "none of these"."""

    field: Field
    labels: tuple[str, ...]


class AmbiguousKind(FileQuestion, code="files.ambiguous_kind"):
    row: int
    heading: str
    value: str


class AmbiguousNames(CellQuestion, code="files.ambiguous_names"):
    pass


class AmbiguousRemark(CellQuestion, code="files.ambiguous_remark"):
    """`value` is a known `name` with something in brackets."""

    name: str


class AmbiguousPerson(CellQuestion, code="files.ambiguous_person"):
    """`value` stands among the sharers, but may be no name. The first options are names."""


class AmbiguousCross(FileQuestion, code="files.ambiguous_cross"):
    value: str
    tick: str


class AmbiguousShare(CellQuestion, code="files.ambiguous_share"):
    pass


class EqualPayers(FileQuestion, code="files.equal_payers"):
    row: int


class SharesDiffer(FileQuestion, code="files.shares_differ"):
    row: int
    stated: Decimal
    amount: Decimal


class NegativeAmounts(FileQuestion, code="files.negative_amounts"):
    pass


class RowsApart(CellQuestion, code="files.rows_apart"):
    """Undated rows under the table, which may be its summary."""


class TotalsDrift(FileQuestion, code="files.totals_drift"):
    row: int
    person: str
    code: str
    stated: Decimal
    computed: Decimal


class GuessedText(FileQuestion, code="files.guessed_text"):
    samples: tuple[str, ...]


class SeveralGroups(FileQuestion, code="files.several_groups"):
    names: tuple[str, ...]


class EarlierImport(FileQuestion, code="files.earlier_import"):
    """The file changes or lacks rows that were imported before."""


class SeveralSheets(FileQuestion, code="files.several_sheets"):
    pass


class BadExport(FileRefusal, code="files.bad_export"):
    """In our own JSON. `place` is a path such as `expenses[3].shares`."""

    place: str


class NewerExport(FileRefusal, code="files.newer_export"):
    pass


class BalancesDisagree(FileRefusal, code="files.balances_disagree"):
    person: str
    code: str
    stated: Decimal
    computed: Decimal


class ImportMovedOn(FileRefusal, code="files.import_moved_on"):
    """A tap on a card that no longer shows the import as it is."""


class FileIsGone(FileRefusal, code="files.file_is_gone"):
    """It can no longer be downloaded from Telegram."""
