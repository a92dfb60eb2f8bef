"""An itemised bill: a heading, then an item, a tax or a tip on each line."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from bot.parsing.ambiguities import YES, IsItem
from bot.parsing.amounts import read_money, read_number
from bot.parsing.expense import read_correction, read_expenses
from bot.parsing.people import read_people
from bot.parsing.readings import ExpenseReading
from bot.parsing.tokens import Kind, keys_of, tokens_of
from bot.parsing.typed import Context, Typed
from bot.parsing.unreadable import BadLine, NoCurrency, NothingToChange, UnknownPerson, Unreadable
from domain.model import limits
from domain.model.bills import Extra
from domain.model.members import Person
from domain.model.money import Currency, Money
from domain.model.refusals.bills import (
    ItemSaysTooMuch,
    NoItems,
    NothingToPay,
    TooManyItems,
    TotalOff,
)
from domain.model.refusals.money import AmountTooLarge, MixedCurrencies, MoneyRefusal
from domain.model.splits import Portion
from domain.model.text import one_line

# All but the English words are model-translated.
_DISCOUNTS = set(keys_of("discount off coupon voucher descuento desconto cupom скидка"))
_EXTRAS = _DISCOUNTS | set(
    keys_of(
        "tax taxes vat gst sales tip tips gratuity service charge fee delivery "
        "iva impuesto impuestos propina servicio de imposto taxa gorjeta serviço entrega "
        "налог ндс чаевые обслуживание сервис доставка"
    )
)
_TOTALS = set(keys_of("total subtotal sum итого всего"))
_PERCENT = re.compile(r"([-−+]?\d[\d.,]*)\s*[%％]")


@dataclass(frozen=True, slots=True)
class ItemReading:
    name: str
    minor: int
    had_by: tuple[Person, ...]


@dataclass(frozen=True, slots=True)
class BillReading:
    heading: ExpenseReading
    currency: Currency
    items: list[ItemReading]
    extras: tuple[Extra, ...]


def read_bill(typed: Typed, context: Context) -> BillReading:
    lines = typed.lines()
    if len(lines) > 1 + limits.BILL_ITEMS + limits.BILL_EXTRAS:
        raise TooManyItems
    if len(lines) < 2:
        raise NoItems
    context, first = _with_named_currency(lines[0], replace(context, sharers_tap=True))
    heading = _heading(first, context)

    priced: list[ExpenseReading] = []
    rates: list[tuple[str, Fraction]] = []
    for number, line in enumerate(lines, 1):
        if number == 1 and heading:
            continue
        try:
            if rate := _rate(line, context):
                rates.append(rate)
            else:
                priced.append(_item(line, context))
                # A currency on the first item holds for the rest.
                context = replace(context, currency=_price(priced[0]).currency)
                _require_currency(priced[-1], _price(priced[0]).currency)
        except NoCurrency:
            raise
        except (Unreadable, MoneyRefusal) as cause:
            raise BadLine(number, one_line(line.text), cause) from None
    return _sorted_out(heading or ExpenseReading(), priced, rates)


def _with_named_currency(line: Typed, context: Context) -> tuple[Context, Typed]:
    """The `CZK` of `dinner CZK`."""
    for code in re.finditer(r"(?<!\S)[A-Z]{3}(?!\S)|(?<!\S)[a-z]{3}$", line.text):
        if code[0].upper() in context.currencies and not re.search(
            r"\d ?$", line.text[: code.start()]
        ):
            with suppress(Unreadable):
                currency = read_money(f"1 {code[0]}", context).currency
                # Blanked, so that the offsets of picked mentions hold.
                rest = f"{line.text[: code.start()]}   {line.text[code.end() :]}"
                return replace(context, currency=currency), replace(line, text=rest)
    return context, line


def _heading(line: Typed, context: Context) -> ExpenseReading | None:
    """None if the bill starts with an item."""
    try:
        heading = read_correction(line, context)
    except NothingToChange:
        return ExpenseReading()
    if heading.amount:
        if IsItem(one_line(line.text)).answer(context) == YES:
            return None
        heading = replace(heading, title=one_line(line.text)[: limits.TITLE_CHARACTERS])
    if heading.sharers or heading.excluded or heading.period:
        raise ItemSaysTooMuch(one_line(line.text))
    return heading


def _rate(line: Typed, context: Context) -> tuple[str, Fraction] | None:
    """`tip 10%`."""
    found = _PERCENT.search(line.text)
    name = one_line(_PERCENT.sub(" ", line.text)).strip(" :=-+")
    if not found or re.search(r"\d", name):
        return None
    percent = Fraction(read_number(found[1].lstrip("+"), context))
    if abs(percent) > 100:
        raise AmountTooLarge
    return (
        (name, -abs(percent) if _words(name) & _DISCOUNTS else percent) if _is_extra(name) else None
    )


def _item(line: Typed, context: Context) -> ExpenseReading:
    line, people = _names_after_price(line, context)
    (item,) = read_expenses(line, context)
    item = replace(item, sharers=(*item.sharers, *map(Portion, people)))
    has_parts = any(portion != Portion(portion.who) for portion in item.sharers)
    if has_parts or item.payers or item.excluded or item.period or item.original:
        raise ItemSaysTooMuch(one_line(line.text))
    return item


def _names_after_price(line: Typed, context: Context) -> tuple[Typed, list[Person]]:
    """In `steak 18 Ben`, a bare name is no part of the title."""
    numbers = [token for token in tokens_of(line) if token.kind is Kind.NUMBER]
    if numbers:
        with suppress(UnknownPerson):
            if people := read_people(line.cut(numbers[-1].end), context):
                return line.cut(0, numbers[-1].end), people
    return line, []


def _require_currency(item: ExpenseReading, currency: Currency) -> None:
    if _price(item).currency != currency:
        raise MixedCurrencies(currency.code, _price(item).currency.code)


def _sorted_out(
    heading: ExpenseReading, priced: list[ExpenseReading], rates: list[tuple[str, Fraction]]
) -> BillReading:
    items, extras, totals = [], [], []
    for line in priced:
        minor, words = _price(line).minor, _words(line.title)
        if words and words <= _TOTALS:
            totals.append(_price(line))
        elif minor < 0 or _is_extra(line.title):
            extras.append(Extra(line.title, -abs(minor) if words & _DISCOUNTS else minor))
        else:
            items.append(ItemReading(line.title, minor, tuple(each.who for each in line.sharers)))
    if not items:
        raise NoItems
    subtotal = sum(item.minor for item in items)
    extras += [
        Extra(name, math.floor(subtotal * percent / 100 + Fraction(1, 2)), percent)
        for name, percent in rates
    ]
    if len(items) > limits.BILL_ITEMS or len(extras) > limits.BILL_EXTRAS:
        raise TooManyItems

    total = Money(subtotal + sum(extra.minor for extra in extras), _price(priced[0]).currency)
    if total.minor <= 0:
        raise NothingToPay
    if total.minor > limits.AMOUNT_MINOR:
        raise AmountTooLarge
    for stated in totals:
        if stated.minor not in (subtotal, total.minor):
            raise TotalOff(stated, total)
    return BillReading(heading, total.currency, items, tuple(extras))


def _is_extra(name: str) -> bool:
    return bool(_words(name)) and _words(name) <= _EXTRAS


def _words(name: str) -> set[str]:
    return {key for key in keys_of(name) if key.isalpha()}


def _price(item: ExpenseReading) -> Money:
    assert item.amount is not None
    return item.amount
