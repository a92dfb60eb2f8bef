"""Amounts: a figure with its minus, its currency, and slang such as `2 grand`."""

from dataclasses import dataclass, replace
from decimal import Decimal

from bot.language.text.ambiguities import YES, IsMultiplied
from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import BadNumber, NoAmount, NoCurrency, SumTooLong
from bot.language.text.vocabulary import ENGLISH, by_word
from bot.language.values.currencies import CurrencySign, currency_of, is_meant, scan_sign
from bot.language.values.figures import Figure, Operand, numeral_value, operator_at, scan_figure
from domain.core.model import limits
from domain.core.model.money import Currency, Money
from domain.core.model.refusals import UnknownCurrency
from domain.core.model.text import one_line

# From this number on, the word is taken as part of the title: `1500 grand piano`.
_LEAST_PLAIN = 1000


@dataclass(frozen=True, slots=True)
class Amount:
    figure: Figure
    signs: tuple[CurrencySign, ...]
    start: int
    end: int

    def money(self, default: Currency | None, context: ParseContext) -> Money:
        self.figure.check()
        currency = currency_of(self.signs, context) or default
        if currency is None:
            raise NoCurrency
        return self.figure.money(currency, context)


def read_money(text: str, context: ParseContext) -> Money:
    line = TokenLine(Typed(text), context)
    if not len(line):
        raise NoAmount
    amount = scan_amount(line, 0, alone=True)
    if amount is None or not line.ends_by(amount.end):
        raise BadNumber(one_line(text))
    return amount.money(context.currency, context)


def read_number(text: str, context: ParseContext) -> Decimal:
    """A weight or a rate, with every decimal that it was typed with."""
    line = TokenLine(Typed(text), context)
    negative = line[0].key == "-"
    tokens = [line[at] for at in range(negative, len(line))]
    if not tokens or any(not token.is_number for token in tokens):
        raise BadNumber(one_line(text))
    value = numeral_value(" ".join(token.key for token in tokens), None, context)
    return value.copy_negate() if negative else value


def read_currency(text: str, context: ParseContext) -> Currency:
    line = TokenLine(Typed(text), context)
    found = scan_sign(line, 0, expected=True)
    if found and line.ends_by(found[1]) and (currency := currency_of((found[0],), context)):
        return currency
    raise UnknownCurrency(one_line(text))


def scan_amount(line: TokenLine, start: int, *, alone: bool = False) -> Amount | None:
    """`30 eur` or `€10+€5`, but not the number in `A1`, `2nd` or `20%`."""
    amount = _scan_priced(line, start, alone)
    for _ in range(limits.ARITHMETIC_TERMS):
        if amount is None:
            return None
        sign = operator_at(line, amount.end)
        is_dash = sign == "-" and not (line[amount.end].glued and line[amount.end + 1].glued)
        more = _scan_priced(line, amount.end + 1, alone) if sign and not is_dash else None
        if not (sign and more and (amount.signs or more.signs)):
            break
        if line[more.start].key == "-":
            raise BadNumber(line.quote(start, more.end))
        figure = Figure((*amount.figure.steps, sign, *more.figure.steps))
        amount = Amount(figure, amount.signs + more.signs, start, more.end)
    else:
        raise SumTooLong

    # Refuse `12€50` and `30+10%`, so that a part of one is not taken for the whole amount.
    following = line[amount.end]
    is_sum = len(amount.figure.steps) > 1
    if (following.glued and following.is_number) or (is_sum and following.key == "%"):
        raise BadNumber(line.quote(start, amount.end + 1))
    return None if following.key in ("%", "°") or line.continues(amount.end) else amount


def _scan_priced(line: TokenLine, start: int, alone: bool) -> Amount | None:
    """A figure with its minus and its signs: `-€30`, `€-30` or `30$ CAD`."""
    at = start
    negative = _is_minus(line, at)
    at += negative or (line[at].key == "+" and line[at + 1].glued)
    before = scan_sign(line, at)
    if before:
        at = before[1]
        if not negative and _is_minus(line, at):
            negative, at = True, at + 1
    if not line[at].is_number and line[at].key != "(":
        return None
    found = scan_figure(line, at, alone=alone)
    if found is None:
        return None
    figure, end = found

    signs = []
    if before:
        if not is_meant(before[0], line.context):
            return None
        signs.append(before[0])
    for _ in range(2):
        if after := _scan_sign_after(line, end):
            signs.append(after[0])
            end = after[1]
    return Amount(figure.negated() if negative else figure, tuple(signs), start, end)


def _is_minus(line: TokenLine, at: int) -> bool:
    return line[at].key == "-" and line[at + 1].glued


def _scan_sign_after(line: TokenLine, at: int) -> tuple[CurrencySign, int] | None:
    found = scan_sign(line, at)
    if found is None:
        return None
    sign, end = found
    # In `2 €30` the sign is the next number's, and in `30 euro-trip` it is part of a word.
    leads = line[end].glued and line[end].is_number
    if not line[at].glued and (leads or line.continues(end)):
        return None
    return found if is_meant(sign, line.context) else None


def with_slang(line: TokenLine, amount: Amount) -> Amount:
    """The amount with the `grand` of `2 grand`, if that is what was meant."""
    at, context = amount.end, line.context
    scale = int(by_word("slang", ENGLISH, line.language).get(line[at].key, 0))
    *earlier, last = amount.figure.steps
    if not scale or not isinstance(last, Operand) or not line[at - 1].is_number:
        return amount
    # A capital makes it a name: `20 Lucas`, `30 Grand Hotel`.
    if line.quote(at, at + 1).istitle() or line.continues(at + 1):
        return amount
    plain = numeral_value(last.numeral, None, context)
    if plain >= _LEAST_PLAIN:
        return amount
    if IsMultiplied(line.quote(at - 1, at + 1), plain, plain * scale).answer(context) != YES:
        return amount
    # The rest of `т.р.`
    end = at + 1
    while line[end].glued and line[end].key in (".", "р"):
        end += 1
    return replace(amount, figure=Figure((*earlier, Operand(last.numeral, scale))), end=end)
