"""The lines of a Splitwise file as figures, checked against its total rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from domain.core.model.money import Currency
from domain.files.formats.amounts import number_in
from domain.files.formats.dates import readings_of
from domain.files.formats.splitwise_csv import layout
from domain.files.formats.tables import Table, TableLine, columns_of, header_candidates, heading
from domain.files.model.columns import ColumnRole, column_key
from domain.files.model.history import ReadContext
from domain.files.model.refusals import BadValue, Field, StrayCell, TotalsDisagree, TotalsDrift

DRIFT, ROWS, TOTAL = "total_differs", "rows", "total"

_LINES_THAT_SHOW_THE_SHAPE = 5
# Splitwise's own totals can be a few cents off its rows.
_MOST_DRIFT = 50


@dataclass(frozen=True, slots=True)
class Columns:
    date: int
    title: int
    category: int
    cost: int
    currency: int
    others: Sequence[int]


@dataclass(frozen=True, slots=True)
class NetsLine:
    """The nets are in units of the last of `decimals_of(currency)`, and none is zero."""

    line: TableLine
    currency: Currency
    nets: dict[int, int]
    has_shape_of_total: bool


def decimals_of(currency: Currency) -> int:
    """Splitwise keeps two decimals even for yen."""
    return max(currency.decimals, 2)


def find_columns(table: Table) -> tuple[int, Columns] | None:
    """An English header is found by its headings, and a translated one by the rows under it."""
    english = [heading(name) for name in layout.HEADINGS]
    for at, header in header_candidates(table):
        named = columns_of(header)
        if named.keys() >= set(english):
            return at, _columns(header, [named[name] for name in english])
    for at, header in reversed(list(header_candidates(table))):
        filled = [column for column, cell in enumerate(header.cells) if cell]
        if len(filled) <= len(english) or any(_is_value(header[c]) for c in filled[:4]):
            continue
        columns = _columns(header, filled[: len(english)])
        is_first = not any(_fits(line, columns) for line in table[:at])
        below = table[at + 1 : at + 1 + _LINES_THAT_SHOW_THE_SHAPE]
        if is_first and any(_fits(line, columns) for line in below):
            return at, columns
    return None


def holds_nets(lines: Table, columns: Columns) -> bool:
    """A sheet of the same shape may hold shares or weights, which are never negative."""
    has_figures = False
    for line in lines:
        if line[columns.currency] and not (line[columns.category] or line[columns.cost]):
            return True
        for number in filter(None, (number_in(line[column]) for column in columns.others)):
            if (value := min(number.readings.values())) < 0:
                return True
            has_figures |= value > 0
    return not has_figures


def people_columns(
    context: ReadContext, header: TableLine, lines: Table, columns: Columns
) -> list[int]:
    """A column with no number in it is someone's remarks."""
    people = []
    for column in columns.others:
        if context.answers.get(column_key(column)) == ColumnRole.IGNORE:
            continue
        numeric = next((line for line in lines if number_in(line[column])), None)
        if numeric and not header[column]:
            raise StrayCell(numeric.number, numeric[column])
        if numeric:
            people.append(column)
    return people


def without_totals(
    context: ReadContext, lines: Sequence[NetsLine], people: Sequence[str]
) -> tuple[list[NetsLine], list[NetsLine], list[NetsLine]]:
    """The history's lines, the total rows that prove them, and totals that later rows outdated.

    A total row read as an expense would double every balance, so each must add up. One that is
    not at the end was moved by sorting, or has had rows added under it.
    """
    entries = [line for line in lines if not line.has_shape_of_total]
    final: defaultdict[Currency, Counter[int]] = defaultdict(Counter)
    for line in entries:
        final[line.currency].update(line.nets)

    running: defaultdict[Currency, Counter[int]] = defaultdict(Counter)
    totals, outdated = [], []
    for line in lines:
        if not line.has_shape_of_total:
            running[line.currency].update(line.nets)
        elif not (wrong := _differing(line.nets, final[line.currency])):
            totals.append(line)
        elif not _differing(line.nets, running[line.currency]):
            outdated.append(line)
        elif entries and line.line.number < entries[-1].line.number:
            raise BadValue(line.line.number, Field.AMOUNT, "")
        else:
            stated, computed = (
                Decimal(nets.get(wrong[0], 0)).scaleb(-decimals_of(line.currency))
                for nets in (line.nets, final[line.currency])
            )
            code = line.currency.code
            facts = line.line.number, people[wrong[0]], code, stated, computed
            gaps = (abs(line.nets.get(p, 0) - final[line.currency][p]) for p in wrong)
            if max(gaps) > _MOST_DRIFT:
                raise TotalsDisagree(*facts)
            # An adjustment must sum to zero.
            is_balanced = sum(line.nets.values()) == final[line.currency].total()
            options = (ROWS, TOTAL) if is_balanced else (ROWS,)
            if context.answer(TotalsDrift(DRIFT, options, *facts)) == ROWS:
                outdated.append(line)
            else:
                totals.append(line)
                entries.append(_rounding_line(line, final[line.currency], wrong))
    return entries, totals, outdated


def _rounding_line(total: NetsLine, computed: Counter[int], wrong: Sequence[int]) -> NetsLine:
    """The few cents that bring the rows to the total."""
    nets = {person: total.nets.get(person, 0) - computed[person] for person in wrong}
    return NetsLine(total.line, total.currency, nets, has_shape_of_total=True)


def _differing(stated: Mapping[int, int], computed: Mapping[int, int]) -> list[int]:
    people: Iterable[int] = sorted({*stated, *computed})
    return [person for person in people if stated.get(person, 0) != computed.get(person, 0)]


def _columns(header: TableLine, fixed: list[int]) -> Columns:
    date, title, category, cost, currency = fixed
    others = [column for column in range(len(header.cells)) if column not in fixed]
    # Anything before the date, such as row numbers, was added by hand.
    if fixed == sorted(fixed):
        others = [column for column in others if column > currency]
    return Columns(date, title, category, cost, currency, others)


def _is_value(cell: str) -> bool:
    return bool(number_in(cell) or readings_of(cell))


def _fits(line: TableLine, columns: Columns) -> bool:
    code = line[columns.currency]
    return (
        len(code) == 3
        and code.isalpha()
        and bool(readings_of(line[columns.date]))
        and any(number_in(line[column]) for column in columns.others)
    )
