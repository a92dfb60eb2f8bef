"""Telling from the figures whether columns under bare names hold shares, weights or ticks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from domain.core.model.text import folded
from domain.files.formats.amounts import number_in
from domain.files.formats.sheets.cells import Measure, PersonPart
from domain.files.formats.sheets.known_names import KnownNames
from domain.files.formats.sheets.profiles import Profile
from domain.files.formats.tables import Table, TableLine
from domain.files.model.columns import ColumnRole

# Every row is checked when it is read. These only choose the reading.
_SAMPLE_LINES = 300
_CENT = Fraction(1, 100)
_LARGEST_WEIGHT = 31
# Such as `Rooms` and `Booked`. A `James` or an `Ahmed` matches too, and is asked about.
_PLURAL_OR_PAST = re.compile(r"([^aious]s|ed|\?)$")


@dataclass(frozen=True, slots=True)
class Evidence:
    lines: Table
    names: KnownNames
    # The columns that add up to a row's amount, say who paid, and are known to hold shares.
    totals: Sequence[Profile]
    payers: Sequence[Profile]
    shares: Sequence[Profile]
    has_lists: bool
    is_foreign: bool


def proven_roles(candidates: Sequence[Profile], evidence: Evidence) -> dict[int, ColumnRole]:
    """The roles of those columns whose figures leave no doubt."""
    if not evidence.payers:
        return {}
    known = [each for each in candidates if evidence.names.knows(each.person)]
    filled = [each for each in candidates if each.cells or each in known]
    # With no name among them that the rest of the sheet knows, they could be kinds of spending.
    # One payer may list what the others owe, but of several payers one would have a column.
    is_lone_payer = len(evidence.names.certain.names) == 1 and not evidence.has_lists
    are_people = known or evidence.shares or (len(filled) > 1 and is_lone_payer)
    lines = evidence.lines[:_SAMPLE_LINES]
    for group in (filled, known) if are_people else ():
        shares = [*group, *evidence.shares]
        if adds_up(lines, shares, evidence.totals) and not _stand_under_the_payer(shares, evidence):
            return {each.index: ColumnRole.SHARE for each in group}
    group = _next_to(known, candidates, evidence)
    if known and not evidence.shares and _are_weights(group, evidence):
        return {each.index: ColumnRole.WEIGHT for each in group}
    return {}


def adds_up(lines: Table, columns: Sequence[Profile], totals: Sequence[Profile]) -> bool:
    """Whether they add up to the totals in most rows, and each column takes part in one."""
    fitting, rows, proven = 0, 0, set()
    for line in lines[:_SAMPLE_LINES]:
        figured = [each for each in columns if _sum(line, [each])[0]]
        if not figured:
            continue
        rows += 1
        sums = zip(_sum(line, columns), _sum(line, totals), strict=True)
        if any(abs(abs(ours) - abs(total)) <= _CENT * len(figured) for ours, total in sums):
            fitting += 1
            proven.update(figured)
    unproven = [
        c
        for c in columns
        if c not in proven and any(_sum(e, [c])[0] for e in lines[:_SAMPLE_LINES])
    ]
    return 2 * fitting > rows and not unproven


def _sum(line: TableLine, columns: Sequence[Profile]) -> tuple[Fraction, Fraction]:
    """With `1.234` read as decimals, and as thousands."""
    numbers = (number_in(line[each.index]) for each in columns)
    readings = [sorted(n.readings.values(), key=abs) for n in numbers if n and n.unit != "%"]
    return Fraction(sum(r[0] for r in readings)), Fraction(sum(r[-1] for r in readings))


def _stand_under_the_payer(columns: Sequence[Profile], evidence: Evidence) -> bool:
    """If only the payer ever has a figure, the columns more likely repeat what was paid."""
    return all(
        _is_payer(line, each, evidence)
        for line in evidence.lines[:_SAMPLE_LINES]
        for each in columns
        if _sum(line, [each])[0]
    )


def _next_to(
    known: Sequence[Profile], candidates: Sequence[Profile], evidence: Evidence
) -> list[Profile]:
    """The known people's columns, and those that adjoin them under what looks like a name."""
    indexes = {each.index for each in known}
    for step, ordered in ((1, candidates), (-1, candidates[::-1])):
        for each in ordered:
            is_between = known and known[0].index < each.index < known[-1].index
            is_namelike = not (evidence.is_foreign or _PLURAL_OR_PAST.search(each.heading))
            if each.index - step in indexes and each.cells and (is_between or is_namelike):
                indexes.add(each.index)
    return [each for each in candidates if each.index in indexes]


def _are_weights(columns: Sequence[Profile], evidence: Evidence) -> bool:
    if len(columns) < 2 or any(each.parts is None for each in columns):
        return False
    if all(each.is_ticks or not each.cells for each in columns):
        return True
    rows = [
        (line, parts) for line in evidence.lines[:_SAMPLE_LINES] if (parts := _parts(line, columns))
    ]
    if all(part.measure is not Measure.AMOUNT for _, parts in rows for part in parts):
        return True
    sums = [Fraction(sum(part.value for part in parts)) for _, parts in rows]
    if any(all(abs(each - whole) <= 2 * whole * _CENT for each in sums) for whole in (1, 100)):
        return len(rows) > 1 or sums[0] == 1
    # Where the payer never has a figure, the figures may be what the others owe.
    has_payer = any(
        _is_payer(line, each, evidence) and _parts(line, [each])
        for line, _ in rows
        for each in columns
    )
    values = [part.value for _, parts in rows for part in parts]
    are_small = all(0 < value <= _LARGEST_WEIGHT and value.denominator <= 2 for value in values)
    far_off = sum(
        3 * total < abs(_sum(line, evidence.totals)[0])
        for (line, _), total in zip(rows, sums, strict=True)
    )
    return has_payer and are_small and 2 * far_off > len(rows)


def _parts(line: TableLine, columns: Sequence[Profile]) -> list[PersonPart]:
    parts = ((each.parts or {}).get(line[each.index]) for each in columns)
    return [part for part in parts if part and part.value]


def _is_payer(line: TableLine, column: Profile, evidence: Evidence) -> bool:
    person = folded(column.person)
    return any(
        line[each.index] and person in (folded(line[each.index]), folded(each.person))
        for each in evidence.payers
    )
