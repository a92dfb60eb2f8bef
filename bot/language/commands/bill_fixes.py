"""A reply that corrects a scanned bill: `2 = 4.50`, `+ bread 3` or `total 45`."""

import re
from contextlib import suppress
from dataclasses import replace

from bot.language.commands.bill_counts import read_quantity
from bot.language.commands.bill_lines import BillRole, read_line
from bot.language.sentence.message import read_expenses
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.typed import ParseContext, Typed
from bot.language.values.amounts import read_money
from domain.core.model.money import Currency
from domain.core.model.refusals import AmountNotPositive, MixedCurrencies, Refusal
from domain.expenses.model.bills import BillFix, BillItem, NewPrice

_NEW_PRICE = re.compile(r"(?P<number>[0-9]{1,2})\.?\s*=\s*(?P<price>\D{0,4}[0-9].*)")
# A name and then a price, since `+1` and `+1 thanks` are talk.
_NEW_ITEM = re.compile(r"\+[\W\d]*[^\W\d]\D*[0-9][^\n]*$")


def read_fix(typed: Typed, context: ParseContext) -> BillFix | None:
    """None for any other reply. The context's currency must be the bill's."""
    if found := _NEW_PRICE.fullmatch(typed.text):
        price = read_money(found["price"], context)
        _require_own(price.currency, context)
        if price.minor < 0:
            raise AmountNotPositive
        return NewPrice(int(found["number"]) - 1, price.minor)
    if _NEW_ITEM.match(typed.text):
        item = read_expenses(typed.cut(1), replace(context, sharers_tap=True))[0]
        assert item.amount is not None
        item.amount.require_payable()
        _require_own(item.amount.currency, context)
        quantity = read_quantity(typed.cut(1), item.title, context)
        return BillItem(item.title, item.amount.minor, quantity=quantity)
    # Talk such as `150% worth it` is no line of a bill, and gets no answer.
    with suppress(Refusal, Ambiguous):
        line = read_line(typed, context)
        if line.roles == (BillRole.TOTAL,):
            return line.amount
    return None


def _require_own(currency: Currency, context: ParseContext) -> None:
    if context.currency and currency != context.currency:
        raise MixedCurrencies(context.currency.code, currency.code)
