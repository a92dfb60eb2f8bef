"""What may follow a name in a list: `=12`, `40%`, `x2` or `+14`."""

from dataclasses import dataclass, replace
from fractions import Fraction

from bot.parsing.amounts import Amount, scan_amount
from bot.parsing.figures import TIMES
from bot.parsing.line import Line
from bot.parsing.numerals import numeral_value
from bot.parsing.tokens import Kind
from bot.parsing.unreadable import BadPart
from domain.model import limits


@dataclass(frozen=True, slots=True)
class Part:
    """Its amounts wait for the currency of the whole expense."""

    typed: str
    end: int
    exact: Amount | None = None
    percent: Fraction | None = None
    weight: Fraction | None = None
    extra: Amount | None = None


def scan_part(line: Line, start: int, *, amount_seen: bool) -> Part | None:
    """`: 30` and `-30` could be the expense's own amount, unless one came before them."""
    at = start + (line[start].key == "=" or (line[start].key == ":" and amount_seen))
    part = Part("", start)
    if line[at].kind is Kind.NUMBER and line[at + 1].key == "%":
        part = Part("", at + 2, percent=_number(line, at))
    elif weight := _scan_weight(line, at):
        part = weight
    elif (at > start or line.bare_parts) and (exact := scan_amount(line, at)):
        part = Part("", exact.end, exact=exact)
    elif line[start].key == "=":
        raise BadPart(line.quote(start - 1, start + 2))

    sign = line[part.end].key
    if sign == "+" or (sign == "-" and amount_seen and line[part.end + 1].glued):
        if extra := scan_amount(line, part.end + (sign == "+")):
            part = replace(part, end=extra.end, extra=extra)
        elif line[part.end + 1].kind is Kind.NUMBER:
            raise BadPart(line.quote(start - 1, part.end + 3))
    if part.end == start:
        return None
    typed = line.quote(start - 1, part.end)
    if part.weight is not None and part.weight > limits.WEIGHT:
        raise BadPart(typed)
    return replace(part, typed=typed)


def _scan_weight(line: Line, at: int) -> Part | None:
    """`x2` or `2x`, but not the sum `2x15`."""
    first, second = line[at], line[at + 1]
    if first.key in TIMES and second.kind is Kind.NUMBER:
        number = at + 1
    elif first.kind is Kind.NUMBER and second.key in TIMES and second.glued:
        number = at
    else:
        return None
    return None if line.continues(at + 2) else Part("", at + 2, weight=_number(line, number))


def _number(line: Line, at: int) -> Fraction:
    return Fraction(numeral_value(line[at].key, None, line.context))
