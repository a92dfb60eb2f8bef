"""The caption of a receipt's picture. What it leaves out comes from the receipt."""

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile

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
from bot.language.text.tokens import TokenKind
from bot.language.text.typed import ParseContext, Typed, prefixed
from bot.language.text.unreadable import BadLine, NoAmount, NoCurrency
from bot.language.text.vocabulary import Term
from bot.language.values.currencies import currency_of, scan_sign
from domain.core.model import limits
from domain.core.model.money import Money
from domain.core.model.refusals import Refusal
from domain.core.model.text import one_line
from domain.expenses.model.readings import ExpenseReading
from domain.expenses.model.splits import Portion
from domain.receipts.model.receipts import Receipt

_PICTURE = "bill.picture"
_EXTRAS = ("bill.extra", "bill.tax", "bill.discount")
# Stands for the total of a receipt that has not been read yet.
_ANY_TOTAL = Decimal(87)


def lacks_amount(caption: Typed, context: ParseContext) -> bool:
    try:
        alone = read_message(caption, context)
    except NoAmount:
        return True
    except BadLine:
        return all(lacks_amount(line, context) for line in caption.lines())
    except (Refusal, Ambiguous):
        return False
    return alone.readings[0][0].amount is None or _goes_with_a_total(caption, context, alone)


def _goes_with_a_total(caption: Typed, context: ParseContext, alone: Interpretation) -> bool:
    """Whether its number is a count or an extra, as in `dinner for 3` and `dinner + 5 tip`."""
    typed = alone.readings[0][0]
    if not isinstance(typed, ExpenseReading) or not typed.amount or typed.per_head:
        return False
    try:
        found = _with_total(caption, replace(context, currency=typed.amount.currency), _ANY_TOTAL)
    except READ_ERRORS:
        return False
    expense, *more = found.readings[0]
    if more or not isinstance(expense, ExpenseReading) or _doubts_amount(found):
        return False
    if expense.original or any(e != Portion(e.who) for e in (*expense.payers, *expense.sharers)):
        return False
    if expense.amount and expense.amount.major != _ANY_TOTAL:
        return _adds_an_extra(TokenLine(caption, context), alone)
    # The number of `2 pizzas` may go into the title, but not that of `45 groceries`.
    return _doubts_amount(alone) or {*expense.title.split()} <= {*typed.title.split()}


def _adds_an_extra(line: TokenLine, alone: Interpretation) -> bool:
    """`dinner and 5 tip` and `dinner, tip 5` do. `food and delivery 30` is a whole expense."""
    before = list(takewhile(lambda at: line[at].kind is not TokenKind.NUMBER, range(len(line))))
    words = [at for at in before if line[at].is_word]
    is_joined = line.has(Term.AND, Term.WITH, among=words[-1:])
    is_set_apart = any(line[at].key in (",", "+") for at in before)
    return line.has(*_EXTRAS) and (is_joined or is_set_apart or not alone.is_sure)


def _doubts_amount(found: Interpretation) -> bool:
    return any(doubt.topic is Topic.AMOUNT for doubt in found.doubts)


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
    amount = words_in(context.money_language).typed_money(Money.of(total, context.currency))
    found = read_message(prefixed(f"{amount},", caption), context)
    doubts = (replace(e, typed=e.typed.removeprefix(amount).strip(", ")) for e in found.doubts)
    return replace(found, doubts=tuple(doubts))


def _filled(item: Item, receipt: Receipt, context: ParseContext) -> Item:
    if isinstance(item, RepaymentReading):
        return item
    merchant = one_line(receipt.merchant or "")[: limits.TITLE_CHARACTERS]
    has_title = item.title and not TokenLine(Typed(item.title), context).has_only(0, _PICTURE)
    return replace(item, title=item.title if has_title else merchant, day=item.day or receipt.day)
