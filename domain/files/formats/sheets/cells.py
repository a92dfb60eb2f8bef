"""What one cell says of a person's part in an amount."""

import re
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from domain.files.formats.amounts import Number, codes_for, number_in
from domain.files.formats.dates import readings_of
from domain.files.formats.sheets import words
from domain.files.model.history import ReadContext

_TIMES = re.compile(r"[x×*х] ?([\d.,]+)|([\d.,]+) ?(?:[x×х]|shares?|parts?|nights?|days?)", re.I)
_PERCENT = re.compile(r"([\d.,]+) ?[%％]")
_FRACTION = re.compile(r"(\d{1,3}) ?/ ?([1-9]\d{0,2})")
_BETWEEN_FIGURES = re.compile(r"[;/|:+&；，、\n]|, ")


class Measure(Enum):
    TICK = auto()
    WEIGHT = auto()
    FRACTION = auto()
    AMOUNT = auto()


class PersonPart(NamedTuple):
    measure: Measure
    value: Fraction = Fraction(1)
    # An amount is kept as written, since `1.234` can be read only with the rest of its row.
    cell: str = ""


TICK = PersonPart(Measure.TICK)
NOTHING = PersonPart(Measure.WEIGHT, Fraction(0))


def figure_in(context: ReadContext, cell: str) -> Number | None:
    """A number, with no word on it but a currency."""
    number = number_in(cell)
    return number if number and (not number.unit or codes_for(context, number.unit)) else None


def part_in(context: ReadContext, cell: str) -> PersonPart | None:
    if number := figure_in(context, cell):
        value = min(number.readings.values(), key=abs)
        return PersonPart(Measure.AMOUNT, Fraction(value), cell) if value else NOTHING
    if (word := words.word_of(cell)) in words.YES:
        return TICK
    if word in words.NO:
        return NOTHING
    if found := _FRACTION.fullmatch(cell):
        return PersonPart(Measure.FRACTION, Fraction(int(found[1]), int(found[2])))
    for pattern, measure, unit in ((_TIMES, Measure.WEIGHT, 1), (_PERCENT, Measure.FRACTION, 100)):
        if (found := pattern.fullmatch(cell)) and (number := number_in("".join(found.groups("")))):
            return PersonPart(measure, Fraction(min(number.readings.values())) / unit)
    return None


def figures_in(context: ReadContext, cell: str) -> list[str]:
    """The figures of `10;90` or `60%/40%`. It is empty if the cell holds anything else."""
    if figure_in(context, cell):
        return [cell]
    figures = [piece.strip() for piece in _BETWEEN_FIGURES.split(cell)]
    is_list = all(re.search(r"\d", each) and part_in(context, each) for each in figures)
    return figures if is_list and not readings_of(cell) else []
