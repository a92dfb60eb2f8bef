"""The caption of a receipt's picture. What it leaves out comes from the receipt."""

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from bot.language.catalogs import words_in
from bot.language.commands.conversions import RateWord
from bot.language.sentence.message import read_message
from bot.language.sentence.ranking import READ_ERRORS
from bot.language.sentence.readings import (
    Doubt,
    Interpretation,
    Item,
    RepaymentReading,
    Topic,
)
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext, Typed, prefixed
from bot.language.text.unreadable import BadLine, NoAmount, NoCurrency
from bot.language.text.vocabulary import Term
from bot.language.values.currencies import currency_of, scan_sign
from domain.core.model import limits
from domain.core.model.money import Money
from domain.core.model.refusals import Refusal
from domain.core.model.text import one_line
from domain.receipts.model.receipts import Receipt

_PICTURE = "bill.picture"
_MOST_AT_A_TABLE = 12


def lacks_amount(caption: Typed, context: ParseContext) -> bool:
    try:
        first = read_message(caption, context).readings[0][0]
    except NoAmount:
        return True
    except BadLine:
        return all(lacks_amount(line, context) for line in caption.lines())
    except (Refusal, Ambiguous):
        return False
    return first.amount is None or _counts_people(first.amount, TokenLine(caption, context))


def _counts_people(amount: Money, line: TokenLine) -> bool:
    """Under a receipt, `dinner for two` did not cost 2."""
    last = len(line) - 1
    is_spelt_out = not any(map(str.isdecimal, line.typed.text))
    return (
        is_spelt_out and amount.major <= _MOST_AT_A_TABLE and line.after(Term.FOR, last - 1) == last
    )


def read_caption(caption: Typed, context: ParseContext, receipt: Receipt) -> Interpretation:
    """It is never sure, so that nothing is recorded without a tap."""
    currency = context.currencies.get(receipt.currency or "", context.currency)
    context = replace(context, currency=currency)
    if lacks_amount(caption, context):
        found = _with_totals(caption, context, receipt)
    else:
        found = read_message(caption, context)
    readings = (tuple(_filled(item, receipt, context) for item in each) for each in found.readings)
    return Interpretation(tuple(dict.fromkeys(readings)), (*found.doubts, Doubt(Topic.RECEIPT, "")))


def _with_totals(caption: Typed, context: ParseContext, receipt: Receipt) -> Interpretation:
    one_expense = replace(caption, text=caption.text.replace("\n", " "))
    caption, context = _without_currency(one_expense, context)
    best = _with_total(caption, context, receipt.total)
    readings = [*(best.readings[:1] if best.is_sure else best.readings)]
    for total in receipt.other_totals:
        with suppress(*READ_ERRORS):
            readings.append(_with_total(caption, context, total).readings[0])
    return replace(best, readings=tuple(readings))


def _without_currency(caption: Typed, context: ParseContext) -> tuple[Typed, ParseContext]:
    """`lunch CZK`, `in euros` or just `$` sets the currency. `dollar store` does not."""
    line = TokenLine(caption, context)
    for at in range(len(line)):
        sign_at = line.skip(RateWord.INTO, at)
        sign, end = scan_sign(line, sign_at) or (None, 0)
        if (
            not (sign and sign.usual)
            or sign.may_be_text
            or line.continues(at)
            or line.continues(end)
        ):
            continue
        if sign.typed.upper() in context.currencies or sign_at > at or end - at == len(line):
            first, last = line[at].start, line[end - 1].end
            # Blanked, so that the offsets of picked mentions hold.
            rest = caption.text[:first].ljust(last) + caption.text[last:]
            currency = currency_of((sign,), context)
            return replace(caption, text=rest), replace(context, currency=currency)
    return caption, context


def _with_total(caption: Typed, context: ParseContext, total: Decimal) -> Interpretation:
    """As if the total had been typed first. The comma keeps `dollar store` apart from it."""
    if context.currency is None:
        raise NoCurrency
    amount = words_in(context.language).typed_money(Money.of(total, context.currency))
    found = read_message(prefixed(f"{amount},", caption), context)
    doubts = (replace(e, typed=e.typed.removeprefix(amount).strip(", ")) for e in found.doubts)
    return replace(found, doubts=tuple(doubts))


def _filled(item: Item, receipt: Receipt, context: ParseContext) -> Item:
    if isinstance(item, RepaymentReading):
        return item
    merchant = one_line(receipt.merchant or "")[: limits.TITLE_CHARACTERS]
    has_title = item.title and not TokenLine(Typed(item.title), context).has_only(0, _PICTURE)
    return replace(item, title=item.title if has_title else merchant, day=item.day or receipt.day)
