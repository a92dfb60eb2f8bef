"""What one line of a bill may be: an item, something on top or off, or a figure not to add."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import takewhile

from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind
from bot.language.text.typed import ParseContext, Typed
from bot.language.values.amounts import Amount, read_number, scan_amount
from domain.core.model.money import Money
from domain.core.model.refusals import AmountTooLarge


class BillRole(StrEnum):
    """Answers to a question carry these values."""

    ITEM = "item"
    EXTRA = "extra"
    DISCOUNT = "discount"
    INCLUDED = "included"  # already in the prices
    TOTAL = "total"
    SUBTOTAL = "subtotal"
    TENDER = "tender"  # the cash handed over, the change or the card line


class BillWord(StrEnum):
    TAX = "bill.tax"
    EXTRA = "bill.extra"
    DISCOUNT = "bill.discount"
    OFFER = "bill.offer"  # a discount by itself, but also part of things that are bought
    INCLUDED = "bill.included"
    RELATIVE = "bill.relative"  # the `after` of `total after discount`
    TOTAL = "bill.total"
    SUBTOTAL = "bill.subtotal"
    TENDER = "bill.tender"
    NEUTRAL = "bill.neutral"
    DISH = "bill.dish"  # holds one of the words above, and means none of them
    OTHER = "bill.other"


@dataclass(frozen=True, slots=True)
class BillLine:
    typed: Typed
    # The likeliest first. With several, only the writer can say.
    roles: tuple[BillRole, ...]
    name: str
    amount: Money | None
    percent: Fraction | None
    is_tax: bool


def read_line(typed: Typed, context: ParseContext) -> BillLine:
    """The price of a plain item is left to the reader of expenses."""
    line, words, at = TokenLine(typed, context), Counter[BillWord](), 0
    amount: Amount | None = None
    rate: tuple[int, int] | None = None
    while at < len(line):
        end, word = max((line.after(each, at), each) for each in BillWord)
        if rate_end := _scan_percent(line, at):
            rate, end = (at, rate_end), rate_end
        elif found := None if line.continues(at) else scan_amount(line, at):
            words[BillWord.OTHER] += amount is not None
            amount, end = found, found.end
        elif end or line[at].kind is not TokenKind.MARK:
            words[word if end else BillWord.OTHER] += 1
        at = end or at + 1

    price = (amount.start, amount.end) if amount else rate or (0, 0)
    before_number = takewhile(lambda at: not line[at].is_number, range(*price))
    is_negative = any(line[at].key == "-" for at in before_number)
    roles = _roles(+words, is_rate=bool(rate and not amount), is_negative=is_negative)
    name = f"{line.quote(0, price[0])} {line.quote(price[1], len(line))}".strip(" :=-–+.")
    if roles == (BillRole.ITEM,):
        return BillLine(typed, roles, name, None, None, is_tax=False)
    money = amount.money(context.currency, context) if amount else None
    percent = _percent(line, rate[1]) if rate and not amount else None
    return BillLine(typed, roles, name, money, percent, is_tax=BillWord.TAX in words)


def _roles(words: Counter[BillWord], *, is_rate: bool, is_negative: bool) -> tuple[BillRole, ...]:
    is_plain = BillWord.OTHER not in words and BillWord.DISH not in words
    # A bare percent cannot be the price of an item.
    or_item = () if is_plain or is_rate else (BillRole.ITEM,)
    takes_off = BillWord.DISCOUNT in words or BillWord.OFFER in words
    adds = BillWord.TAX in words or BillWord.EXTRA in words
    is_relative = BillWord.RELATIVE in words or BillWord.INCLUDED in words
    if (BillWord.TOTAL in words or BillWord.SUBTOTAL in words) and not is_rate:
        total = BillRole.SUBTOTAL if BillWord.SUBTOTAL in words else BillRole.TOTAL
        if (takes_off or adds) and not is_relative:
            return BillRole.DISCOUNT if takes_off else BillRole.EXTRA, total
        return total, *or_item
    if BillWord.INCLUDED in words and (takes_off or adds or is_plain):
        return BillRole.INCLUDED, *or_item
    if BillWord.TENDER in words and is_plain and not (takes_off or adds or is_rate):
        return BillRole.TENDER, BillRole.ITEM
    if is_negative or (BillWord.DISCOUNT in words and not is_relative):
        return (BillRole.DISCOUNT,)
    if takes_off or adds:
        return BillRole.DISCOUNT if takes_off else BillRole.EXTRA, *or_item
    return (BillRole.EXTRA, BillRole.DISCOUNT) if is_rate else (BillRole.ITEM,)


def _scan_percent(line: TokenLine, at: int) -> int:
    number = at + (line[at].key in ("-", "+") and line[at + 1].glued)
    return number + 2 if line[number].is_number and line[number + 1].key == "%" else 0


def _percent(line: TokenLine, end: int) -> Fraction:
    percent = Fraction(read_number(line.quote(end - 2, end - 1), line.context))
    if percent > 100:
        raise AmountTooLarge
    return percent
