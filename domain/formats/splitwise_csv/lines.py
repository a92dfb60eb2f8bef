"""The lines of a Splitwise file as figures, checked against its total rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from domain.formats.amounts import number_in
from domain.formats.dates import readings_of
from domain.formats.splitwise_csv import layout
from domain.formats.tables import Line, Table, columns_of, header_candidates, heading
from domain.model.money import Currency
from domain.model.refusals.files import BadValue, Field, StrayCell, TotalsDisagree

_LINES_THAT_SHOW_THE_SHAPE = 5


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

    line: Line
    currency: Currency
    nets: dict[int, int]
    has_shape_of_total: bool


def decimals_of(currency: Currency) -> int:
    """Splitwise keeps two decimals even for yen."""
    return max(currency.decimals, 2)


def find_columns(table: Table) -> tuple[int, Columns] | None:
    """The header is translated, so it is known by the rows under it. In English, names do too."""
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


def people_columns(header: Line, lines: Table, columns: Columns) -> list[int]:
    """A column with no number in it is someone's remarks."""
    people = []
    for column in columns.others:
        numeric = next((line for line in lines if number_in(line[column])), None)
        if numeric and not header[column]:
            raise StrayCell(numeric.number, numeric[column])
        if numeric:
            people.append(column)
    return people


def without_totals(
    lines: Sequence[NetsLine], people: Sequence[str]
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
            raise TotalsDisagree(line.line.number, people[wrong[0]], code, stated, computed)
    return entries, totals, outdated


def _differing(stated: Mapping[int, int], computed: Mapping[int, int]) -> list[int]:
    people: Iterable[int] = sorted({*stated, *computed})
    return [person for person in people if stated.get(person, 0) != computed.get(person, 0)]


def _columns(header: Line, fixed: list[int]) -> Columns:
    date, title, category, cost, currency = fixed
    others = [column for column in range(len(header.cells)) if column not in fixed]
    # Anything before the date, such as row numbers, was added by hand.
    if fixed == sorted(fixed):
        others = [column for column in others if column > currency]
    return Columns(date, title, category, cost, currency, others)


def _is_value(cell: str) -> bool:
    return bool(number_in(cell) or readings_of(cell))


def _fits(line: Line, columns: Columns) -> bool:
    code = line[columns.currency]
    return (
        len(code) == 3
        and code.isalpha()
        and bool(readings_of(line[columns.date]))
        and any(number_in(line[column]) for column in columns.others)
    )
