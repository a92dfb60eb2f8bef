"""A Splitwise file as a history. Its nets are taken as they are, and never split again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter, itemgetter

from domain.core.model import limits
from domain.core.model.money import Money
from domain.files.formats.amounts import AmountReader, row_currency
from domain.files.formats.dates import DateReader
from domain.files.formats.sheets.words import PAYMENT_WORDS
from domain.files.formats.splitwise_csv import layout
from domain.files.formats.splitwise_csv.lines import (
    Columns,
    NetsLine,
    decimals_of,
    find_columns,
    holds_nets,
    people_columns,
    without_totals,
)
from domain.files.formats.table_rows import is_labelled_as_sum, is_note
from domain.files.formats.tables import Table, TableLine, heading, require_within
from domain.files.formats.texts import People, category_in, name_in, title_in
from domain.files.formats.weighted_rows import round_together, transfer_row
from domain.files.model.columns import ColumnRole, column_key
from domain.files.model.fingerprints import Fingerprints
from domain.files.model.history import (
    ExpenseRow,
    History,
    ReadContext,
    Row,
    SkippedRow,
    SkipReason,
    Source,
)
from domain.files.model.refusals import (
    AmbiguousColumn,
    BadValue,
    Field,
    MissingColumn,
    NetsExceedCost,
    NumberTooLarge,
    TooManyRows,
    UnknownFormat,
)

FORMER_MEMBERS = "Former members"

_LEFT_MARKS = ("(removed)", "(entfernt)", "(eliminado)", "(removido)", "(supprimé)", "(rimosso)")


def is_csv(table: Table) -> bool:
    found = find_columns(table)
    return found is not None and holds_nets(table[found[0] + 1 :], found[1])


def read(table: Table, context: ReadContext) -> History:
    if (found := find_columns(table)) is None:
        raise UnknownFormat
    at, columns = found
    body = table[at + 1 :]
    if sum(1 for line in body if line[columns.category] or line[columns.cost]) > limits.IMPORT_ROWS:
        raise TooManyRows
    return _Reader(context, table[at], body, columns).history()


class _Reader:
    def __init__(
        self, context: ReadContext, header: TableLine, body: Table, columns: Columns
    ) -> None:
        self._context, self._header, self._body, self._columns = context, header, body, columns
        self._people_at = people_columns(context, header, body, columns)
        if body and not self._people_at:
            raise MissingColumn(Field.PAYER)
        self._people = People()
        for column in self._people_at:
            name = layout.unguarded(header[column])
            self._people.add(name_in(header.number, name, Field.SHARERS))
        self._figures_at = [columns.cost, *self._people_at]
        figures = (line[column] for line in body for column in self._figures_at)
        self._amounts = AmountReader(context, figures, by_app=True)
        self._dates = DateReader(context, ((line.number, line[columns.date]) for line in body))
        self._skipped: list[SkippedRow] = []

    def history(self) -> History:
        lines = [parsed for line in self._body if (parsed := self._parsed(line))]
        self._require_no_added_column(lines)
        entries, totals, outdated = without_totals(self._context, lines, self._people.names)
        self._skipped += [SkippedRow(total.line.number, SkipReason.SUM) for total in outdated]
        self._give_gaps_to_former_members(entries)

        days = [
            self._dates.day(e.line.number, e.line[self._columns.date])
            for e in entries
            if not e.has_shape_of_total
        ]
        # An adjustment for rounding has no date, so it takes the last one.
        days += [max(days, default=date.min)] * (len(entries) - len(days))
        dated = sorted(zip(days, entries, strict=True), key=itemgetter(0))
        all_nets = _in_minor_units([entry for _, entry in dated])
        fingerprints = Fingerprints(self._people.names)
        rows = []
        for (day, entry), nets in zip(dated, all_nets, strict=True):
            if row := self._row(day, entry, nets, fingerprints):
                rows.append(row)
            else:
                self._skipped.append(SkippedRow(entry.line.number, SkipReason.ZERO))
        history = History(
            Source.SPLITWISE,
            tuple(self._people.names),
            tuple(rows),
            tuple(sorted(self._skipped, key=attrgetter("number"))),
            gone=tuple(p for p, name in enumerate(self._people.names) if _is_gone(name)),
        )
        # The totals were proved above, to the file's last decimal. These are in minor units.
        proved = {total.currency: history.nets.get(total.currency, {}) for total in totals}
        return replace(history, totals=proved)

    def _parsed(self, line: TableLine) -> NetsLine | None:
        row, columns = line.number, self._columns
        require_within(self._header, line)
        label, date_cell = line[columns.currency], line[columns.date]
        if not (label and self._dates.is_date(date_cell)):
            if is_note(line, date_cell, [line[at] for at in self._figures_at], self._dates):
                self._skipped.append(SkippedRow(row, SkipReason.NOTE))
                return None
            if not label and not self._dates.is_date(date_cell) and is_labelled_as_sum(line):
                self._skipped.append(SkippedRow(row, SkipReason.SUM))
                return None
        if not label:
            raise BadValue(row, Field.CURRENCY, "")
        if len(line.cells) <= self._people_at[-1] and self._is_cut_short(line):
            raise BadValue(row, Field.AMOUNT, "")
        currency = row_currency(self._context, row, label)
        decimals = decimals_of(currency)
        nets = {
            person: units
            for person, column in enumerate(self._people_at)
            if line[column] not in ("", "0", "0.00", "-")
            and (units := self._amounts.units(row, line[column], currency, decimals))
        }
        return NetsLine(line, currency, nets, not (line[columns.category] or line[columns.cost]))

    def _require_no_added_column(self, lines: Sequence[NetsLine]) -> None:
        """If the rows sum to zero only without one column, that column may be no person's."""
        gaps = [sum(line.nets.values()) for line in lines]
        for person, column in enumerate(self._people_at if any(gaps) else ()):
            key = column_key(column)
            is_the_gap = all(
                e.nets.get(person, 0) == gap for e, gap in zip(lines, gaps, strict=True)
            )
            if is_the_gap and self._context.answers.get(key) != ColumnRole.NET:
                samples = tuple(e.line[column] for e in lines if person in e.nets)[:3]
                options = ColumnRole.IGNORE.value, ColumnRole.NET.value
                raise AmbiguousColumn(key, options, self._header[column], samples)

    def _is_cut_short(self, line: TableLine) -> bool:
        """The gap in the last line of a file that ends too soon is not a former member's."""
        return line is self._body[-1] and bool(line[self._columns.cost])

    def _give_gaps_to_former_members(self, entries: Sequence[NetsLine]) -> None:
        """One person stands for all who took part but have no column in the file."""
        for entry in entries:
            if gap := sum(entry.nets.values()):
                person = self._people.named(entry.line.number, FORMER_MEMBERS, Field.SHARERS)
                entry.nets[person] = entry.nets.get(person, 0) - gap

    def _row(
        self, day: date, entry: NetsLine, nets: dict[int, int], fingerprints: Fingerprints
    ) -> Row | None:
        line, currency = entry.line, entry.currency
        row, label = line.number, line[self._columns.category]
        title = title_in(row, layout.unguarded(line[self._columns.title]))
        owed = Money(sum(net for net in nets.values() if net > 0), currency)
        cost = self._cost(entry, owed)
        is_adjustment = label == layout.ADJUSTMENT or entry.has_shape_of_total
        is_transfer = is_adjustment or (
            _means_payment(label) and _moves_whole_cost(entry, cost, owed)
        )
        if not cost.minor or (is_transfer and not nets):
            return None
        # In a refund, whoever got the money back is the one whose net falls.
        payers = [person for person, net in entry.nets.items() if net * cost.minor > 0]
        if is_transfer:
            recipients = [person for person in entry.nets if person not in payers]
            fingerprint = fingerprints.next(day, title, cost, payers, recipients)
            return transfer_row(
                row, fingerprint, day, title, currency, nets, may_be_payment=not is_adjustment
            )
        amount = max(abs(cost), owed) if cost.minor > 0 else -max(abs(cost), owed)
        paid, shares = _paid_and_shares(amount.minor, nets, payers or range(len(self._people_at)))
        is_uncategorised = label == layout.NO_CATEGORY
        category = None if is_uncategorised else category_in(layout.unguarded_category(label))
        fingerprint = fingerprints.next(day, title, cost, payers)
        facts = day, title, amount, category
        return ExpenseRow(*facts, paid, shares, number=row, fingerprint=fingerprint)

    def _cost(self, entry: NetsLine, owed: Money) -> Money:
        row, cell = entry.line.number, entry.line[self._columns.cost]
        if owed.minor > limits.AMOUNT_MINOR:
            raise NumberTooLarge(row, str(owed.major))
        cost = self._amounts.money(row, cell, entry.currency.code) if cell else owed
        if not cost.minor:
            return owed
        if owed.minor - abs(cost.minor) > _rounding_slack(entry):
            raise NetsExceedCost(row, cost.major, owed.major)
        return cost


def _is_gone(name: str) -> bool:
    return name == FORMER_MEMBERS or name.casefold().endswith(_LEFT_MARKS)


def _in_minor_units(entries: Sequence[NetsLine]) -> list[dict[int, int]]:
    """Hundredths of a yen are shared out like any other fraction of a minor unit."""
    finer = [entry for entry in entries if _units_per_minor(entry) > 1]
    rounded = iter(
        round_together(
            (e.currency, {p: Fraction(net, _units_per_minor(e)) for p, net in e.nets.items()})
            for e in finer
        )
    )
    all_nets = (next(rounded) if _units_per_minor(entry) > 1 else entry.nets for entry in entries)
    return [{person: net for person, net in nets.items() if net} for nets in all_nets]


def _units_per_minor(entry: NetsLine) -> int:
    return int(10 ** (decimals_of(entry.currency) - entry.currency.decimals))


def _rounding_slack(entry: NetsLine) -> int:
    units = _units_per_minor(entry)
    return sum(1 for net in entry.nets.values() if net % units)


def _moves_whole_cost(entry: NetsLine, cost: Money, owed: Money) -> bool:
    """Otherwise the payer had a share, and it is spending under a category called "Payment"."""
    return abs(cost.minor) - owed.minor <= _rounding_slack(entry) or not owed.minor


@lru_cache(maxsize=256)
def _means_payment(label: str) -> bool:
    return label[:1] != "'" and heading(label) in PAYMENT_WORDS


def _paid_and_shares(
    amount: int, nets: Mapping[int, int], payers: Sequence[int]
) -> tuple[dict[int, int], dict[int, int]]:
    """What nobody owes for is the payers' own share. The file does not say whose, so it is even."""
    own, spare = divmod(amount - sum(nets.get(payer, 0) for payer in payers), len(payers))
    shares = {payer: own + (place < spare) for place, payer in enumerate(payers)}
    paid = {payer: share + nets.get(payer, 0) for payer, share in shares.items()}
    shares |= {person: -net for person, net in nets.items() if person not in paid}
    return (
        {person: minor for person, minor in paid.items() if minor},
        {person: minor for person, minor in sorted(shares.items()) if minor},
    )
