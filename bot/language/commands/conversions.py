"""What /convert is given: a currency, a rate, both, or an equation."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext, Typed
from bot.language.values.amounts import read_number
from bot.language.values.currencies import currency_of, scan_sign
from domain.conversions.model import DIVISION, OnlyIntoOwn, UnclearConversion
from domain.core.model.money import Currency


class RateWord(StrEnum):
    INTO = "convert.into"
    AT = "convert.at"
    PER = "convert.per"
    PADDING = "convert.padding"


@dataclass(frozen=True, slots=True)
class RateReading:
    currency: Currency | None = None
    # What one unit of it is worth in the group's currency.
    value: Decimal | None = None
    # The `2500` of `2500 CZK to EUR`.
    amount: Decimal | None = None
    # The number of `1.1 USD` is the rate or the amount, and stands in both.
    is_unsure: bool = False


@dataclass(slots=True)
class _RatePart:
    """A number, a currency or both, and the word that leads to them."""

    link: RateWord | None = None
    number: Decimal | None = None
    currency: Currency | None = None
    number_leads: bool = False


def read_rate(text: str, context: ParseContext) -> RateReading:
    """`CZK`, `0.04`, `CZK to EUR at 0.04`, `1 CZK = 0.04 EUR` or `25 CZK per euro`."""
    line, own = TokenLine(Typed(text), context), context.group_currency
    parts = _parts(line)
    foreign = [part for part in parts if part.currency not in (None, own)]
    if own and any(part.link is RateWord.INTO and part.number is None for part in foreign):
        raise OnlyIntoOwn(own.code)
    if len({part.currency for part in foreign}) > 1:
        raise UnclearConversion(str(line))
    currency = foreign[0].currency if foreign else parts[0].currency
    numbered = [part for part in parts if part.number is not None]
    match parts, numbered:
        case _, []:
            return RateReading(currency)
        case [left, right], _ if foreign and _is_equation(left, right):
            base, quote = (left, right) if left is foreign[0] else (right, left)
            units, worth = (Decimal(1) if s.number is None else s.number for s in (base, quote))
            if units and base.currency != quote.currency:
                return RateReading(currency, worth if units == 1 else DIVISION.divide(worth, units))
        case [first, *rest], [only]:
            if only is first and any(part.link is RateWord.INTO for part in rest):
                return RateReading(currency, amount=only.number)
            if foreign == [only] and only.number_leads and (only.number or 0) > 1:
                return RateReading(currency, only.number, only.number, is_unsure=True)
            return RateReading(currency, only.number)
        case [first, *_], [amount, rate] if amount is first and rate.link is RateWord.AT:
            return RateReading(currency, rate.number, amount.number)
    raise UnclearConversion(str(line))


def _is_equation(left: _RatePart, right: _RatePart) -> bool:
    both = left.number is not None and right.number is not None
    return right.link is RateWord.PER or (
        both and right.link is not RateWord.AT and bool(right.currency)
    )


def _parts(line: TokenLine) -> list[_RatePart]:
    parts, at = [_RatePart()], 0
    while at < len(line):
        end, link = max((line.after(each, at), each) for each in RateWord)
        if line[at].key in ("=", "/"):
            end, link = at + 1, RateWord.PER
        # `ALL` in capitals is the lek.
        sign = scan_sign(line, at, expected=not end)
        if sign and (currency := currency_of(sign[:1], line.context)):
            if parts[-1].currency:
                parts.append(_RatePart())
            parts[-1].currency, end = currency, sign[1]
        elif end:
            if link is not RateWord.PADDING:
                parts.append(_RatePart(link))
        elif end := _scan_number(line, at):
            if parts[-1].number is not None:
                parts.append(_RatePart())
            parts[-1].number = read_number(line.quote(at, end), line.context)
            parts[-1].number_leads = parts[-1].currency is None
        elif line[at].key not in (":", ",", ".", "!", "?"):
            raise UnclearConversion(line.quote(at, len(line)))
        at = end or at + 1
    return [part for part in parts if part.currency or part.number is not None] or [_RatePart()]


def _scan_number(line: TokenLine, at: int) -> int:
    start = end = at + (line[at].key == "-")
    while line[end].is_number:
        end += 1
    return end if end > start else 0
