"""What /convert is given: a currency, a rate, both, or an equation."""

from dataclasses import dataclass
from decimal import Context as Precision
from decimal import Decimal

from bot.parsing.amounts import read_currency, read_number
from bot.parsing.line import Line
from bot.parsing.tokens import Kind
from bot.parsing.typed import Context, Typed
from bot.parsing.unreadable import BadNumber
from domain.model.money import Currency
from domain.model.text import one_line

# For `25.3 CZK = 1 EUR`, whose rate has no end.
_DIVISION = Precision(prec=12)
_LINKS = ("", "to", "into", "in", "at", "@", "->", "→")


@dataclass(frozen=True, slots=True)
class RateReading:
    currency: Currency | None = None
    # What one unit of it is worth in the group's currency.
    value: Decimal | None = None


def read_rate(text: str, context: Context) -> RateReading:
    """`CZK`, `0.04`, `CZK 0.04`, `1 CZK = 0.04 EUR` or `1 EUR = 25 CZK`."""
    left, is_equation, right = text.partition("=")
    if not is_equation:
        return _side(text, context)
    foreign, own = _side(left, context), _side(right, context)
    if foreign.currency == context.group_currency:
        foreign, own = own, foreign
    units, worth = (Decimal(1) if side.value is None else side.value for side in (foreign, own))
    is_whole = foreign.currency and (foreign.value or own.value)
    if not (is_whole and units) or own.currency not in (None, context.group_currency):
        raise BadNumber(one_line(text))
    return RateReading(foreign.currency, worth if units == 1 else _DIVISION.divide(worth, units))


def _side(text: str, context: Context) -> RateReading:
    line = Line(Typed(text), context)
    numbers = [at for at in range(len(line)) if line[at].kind is Kind.NUMBER]
    start, end = (numbers[0], numbers[-1] + 1) if numbers else (0, 0)
    start -= line[start - 1].key == "-"
    around = f"{line.quote(0, start)} {line.quote(end, len(line))}".split()
    words = [word for each in around if (word := each.strip(":")).lower() not in _LINKS]
    # `CZK to EUR` names the group's own currency only for completeness.
    if len(words) == 2 and read_currency(words[1], context) == context.group_currency:
        words.pop()
    named = " ".join(words)
    return RateReading(
        read_currency(named, context) if named else None,
        read_number(line.quote(start, end), context) if numbers else None,
    )
