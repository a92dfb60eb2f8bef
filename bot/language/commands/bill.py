"""An itemised bill: a heading, then an item, a tax or a tip on each line."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from bot.language.commands.bill_counts import read_counts, read_quantity
from bot.language.commands.bill_lines import BillLine, BillRole, read_line
from bot.language.commands.people import read_people
from bot.language.sentence.message import read_correction, read_expenses
from bot.language.sentence.money import rounded
from bot.language.text.ambiguities import YES, IsItem
from bot.language.text.tokens import tokens_of
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import (
    BadLine,
    NoAmount,
    NoCurrency,
    NothingToChange,
    UnknownPerson,
    Unreadable,
)
from bot.language.values.amounts import read_money
from domain.core.model import limits
from domain.core.model.members import Person
from domain.core.model.money import Currency, Money
from domain.core.model.refusals import AmountTooLarge, MixedCurrencies, MoneyRefusal
from domain.core.model.text import one_line
from domain.expenses.model.bills import Extra
from domain.expenses.model.readings import ExpenseReading
from domain.expenses.model.refusals import (
    ItemSaysTooMuch,
    NoItems,
    NothingToPay,
    TooManyItems,
    TotalOff,
)
from domain.expenses.model.splits import Portion

# Gives the writer's choice among a line's roles, or raises to go and ask.
AskRole = Callable[[str, Sequence[BillRole]], BillRole]

_BETWEEN_ITEMS = re.compile(r"(?<=[,;])\s+")
_TIMES = re.compile(r"[xх×*] ?\d|\d ?[xх×*]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ItemReading:
    name: str
    minor: int
    had_by: tuple[Person, ...]
    quantity: int = 1
    # A person stands in `had_by` once for each one that they had.
    is_counted: bool = False


@dataclass(frozen=True, slots=True)
class BillReading:
    heading: ExpenseReading
    currency: Currency
    items: list[ItemReading]
    extras: tuple[Extra, ...]
    included: tuple[Extra, ...]


@dataclass(frozen=True, slots=True)
class _Priced:
    """A line whose role is settled."""

    typed: str
    role: BillRole
    name: str
    amount: Money | None
    percent: Fraction | None = None
    is_tax: bool = False
    item: ItemReading | None = None

    @property
    def minor(self) -> int:
        return abs(self.amount.minor) if self.amount else 0

    def as_extra(self, subtotal: int) -> Extra:
        sign = -1 if self.role is BillRole.DISCOUNT else 1
        if self.percent is None:
            return Extra(self.name, sign * self.minor)
        # A tax inside the prices is a percent of what they were without it.
        whole = 100 + self.percent * (self.role is BillRole.INCLUDED)
        exact = sign * subtotal * self.percent / whole
        return Extra(self.name, rounded(exact), sign * self.percent)


def read_bill(lines: Sequence[Typed], context: ParseContext, ask: AskRole) -> BillReading:
    if len(lines) > 1 + limits.BILL_ITEMS + limits.BILL_EXTRAS:
        raise TooManyItems
    if len(lines) < 2:
        raise NoItems
    context, first = _with_named_currency(lines[0], replace(context, sharers_tap=True))
    heading = _heading(first, context)

    priced: list[_Priced] = []
    currency = None
    for number, typed in list(enumerate(lines, 1))[heading is not None :]:
        try:
            if priced and (counted := _with_counts(priced[-1], typed, context)):
                priced[-1] = counted
            elif remark := _remark(typed, context):
                heading = _with_remark(heading or ExpenseReading(), remark)
            elif line := _priced(read_line(typed, context), context, priced, ask):
                priced.append(line)
                # The first price's currency holds for the rest.
                if line.amount:
                    currency = currency or line.amount.currency
                    context = replace(context, currency=currency)
                    if line.amount.currency != currency:
                        raise MixedCurrencies(currency.code, line.amount.currency.code)
        except NoCurrency:
            raise
        except (Unreadable, MoneyRefusal) as cause:
            raise BadLine(number, one_line(typed.text), cause) from None
    if currency is None or all(line.role is not BillRole.ITEM for line in priced):
        raise NoItems
    return _summed(heading or ExpenseReading(), priced, currency, ask)


def lines_of(typed: Typed) -> list[Typed]:
    """`dinner: pasta 12, wine 20` is as good as three lines."""
    lines = typed.lines()
    if len(lines) != 1:
        return lines
    colon = re.match(r"[^\d:]+:", typed.text)
    start = colon.end() if colon else 0
    cuts = [start, *(gap.start() for gap in _BETWEEN_ITEMS.finditer(typed.text, start))]
    ends = [*(cut - 1 for cut in cuts[1:]), len(typed.text)]
    items = [typed.cut(*span) for span in zip(cuts, ends, strict=True)]
    if len(items) < 2 or not all(re.search(r"\d", item.text) for item in items[1:]):
        return lines
    return [typed.cut(0, start - 1), *items] if colon else items


def _with_named_currency(line: Typed, context: ParseContext) -> tuple[ParseContext, Typed]:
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


def _heading(line: Typed, context: ParseContext) -> ExpenseReading | None:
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


def _with_counts(above: _Priced, line: Typed, context: ParseContext) -> _Priced | None:
    """A line such as `Ben 2` goes on with the six beers above it."""
    item = above.item
    if not item or item.quantity == 1 or (item.had_by and not item.is_counted):
        return None
    more = read_counts(line, context)
    if not more or len(item.had_by) + len(more) > item.quantity:
        return None
    return replace(above, item=replace(item, had_by=item.had_by + more, is_counted=True))


def _remark(line: Typed, context: ParseContext) -> ExpenseReading | None:
    """A line with no price that says who paid, or when."""
    if re.search(r"\d", line.text):
        return None
    with suppress(Unreadable):
        remark = read_correction(line, context)
        if remark == ExpenseReading(payers=remark.payers, day=remark.day):
            return remark
    return None


def _with_remark(heading: ExpenseReading, remark: ExpenseReading) -> ExpenseReading:
    payers = tuple(dict.fromkeys((*heading.payers, *remark.payers)))
    return replace(heading, payers=payers, day=remark.day or heading.day)


def _priced(
    line: BillLine, context: ParseContext, above: Sequence[_Priced], ask: AskRole
) -> _Priced | None:
    """None for a note such as `service included`."""
    typed, roles = one_line(line.typed.text), line.roles
    if (
        line.amount is None
        and line.percent is None
        and roles[0] in (BillRole.INCLUDED, BillRole.TENDER)
    ):
        return None
    so_far = sum(each.minor for each in above if each.role is BillRole.ITEM)
    if roles[0] is BillRole.TENDER and line.amount and above:
        # A `cash` line that covers all the items, or follows them, is the payment.
        is_surely_tender = line.amount.minor >= so_far or above[-1].role is not BillRole.ITEM
        roles = roles[:1] if is_surely_tender else roles
    role = roles[0] if len(roles) == 1 else ask(typed, roles)
    if role is not BillRole.ITEM:
        if line.amount is None and line.percent is None:
            raise NoAmount
        return _Priced(typed, role, line.name, line.amount, line.percent, line.is_tax)

    price, item = _counted_item(line.typed, context) or _item(line.typed, context)
    if not item.name and len(above) > 1 and price.minor == so_far:
        role = ask(typed, (BillRole.TOTAL, BillRole.ITEM))
    role = BillRole.DISCOUNT if price.minor < 0 else role
    return _Priced(typed, role, item.name, price, item=item)


def _counted_item(line: Typed, context: ParseContext) -> tuple[Money, ItemReading] | None:
    """`6 beers 30 Ana 4 Ben 2`. Numbers past the quantity may be amounts, so they need an `x`."""
    tokens = tokens_of(line)
    # A number that opens the line is the quantity.
    prices = [at for at, token in enumerate(tokens) if token.is_number and at]
    for token in tokens[prices[0] :] if prices else ():
        if had_by := read_counts(counts := line.cut(token.end), context):
            price, item = _item(line.cut(0, token.end), context)
            if not item.had_by and (len(had_by) <= item.quantity or _TIMES.search(counts.text)):
                return price, replace(item, had_by=had_by, is_counted=True)
            raise ItemSaysTooMuch(one_line(line.text))
    return None


def _item(line: Typed, context: ParseContext) -> tuple[Money, ItemReading]:
    line, people = _names_after_price(line, context)
    (item,) = read_expenses(line, context)
    item = replace(item, sharers=(*item.sharers, *map(Portion, people)))
    has_parts = any(portion != Portion(portion.who) for portion in item.sharers)
    if has_parts or item.payers or item.excluded or item.period or item.original:
        raise ItemSaysTooMuch(one_line(line.text))
    assert item.amount is not None
    had_by = tuple(each.who for each in item.sharers)
    quantity = read_quantity(line, item.title, context)
    return item.amount, ItemReading(item.title, item.amount.minor, had_by, quantity)


def _names_after_price(line: Typed, context: ParseContext) -> tuple[Typed, list[Person]]:
    """In `steak 18 Ben`, a bare name is no part of the title."""
    numbers = [token for token in tokens_of(line) if token.is_number]
    if numbers:
        with suppress(UnknownPerson):
            if people := read_people(line.cut(numbers[-1].end), context):
                return line.cut(0, numbers[-1].end), people
    return line, []


def _summed(
    heading: ExpenseReading, lines: Sequence[_Priced], currency: Currency, ask: AskRole
) -> BillReading:
    items = [line.item for line in lines if line.item and line.role is BillRole.ITEM]
    subtotal = sum(item.minor for item in items)
    extras = {
        place: line.as_extra(subtotal)
        for place, line in enumerate(lines)
        if line.role in (BillRole.EXTRA, BillRole.DISCOUNT, BillRole.INCLUDED)
    }
    if len(items) > limits.BILL_ITEMS or len(extras) > limits.BILL_EXTRAS:
        raise TooManyItems
    added = {
        at: extra.minor for at, extra in extras.items() if lines[at].role is not BillRole.INCLUDED
    }
    totals = [at for at, line in enumerate(lines) if line.role is BillRole.TOTAL]
    for place, line in enumerate(lines):
        if line.role in (BillRole.TOTAL, BillRole.SUBTOTAL):
            left_out = _left_out(lines, place, added, currency)
            if totals[-1:] == [place]:
                held = [at for at in left_out if _is_included(lines[at], at < place, ask)]
                added = {at: minor for at, minor in added.items() if at not in held}

    total = Money(subtotal + sum(added.values()), currency)
    if total.minor <= 0:
        raise NothingToPay
    if total.minor > limits.AMOUNT_MINOR:
        raise AmountTooLarge
    included = tuple(extra for at, extra in extras.items() if at not in added)
    return BillReading(heading, currency, items, tuple(extras[at] for at in added), included)


def _left_out(
    lines: Sequence[_Priced], place: int, added: Mapping[int, int], currency: Currency
) -> list[int]:
    """The extras that the total at `place` does not count. Refuses a total that is off."""
    prices = {at: line.minor for at, line in enumerate(lines) if line.role is BillRole.ITEM}
    above = [at for at in added if at < place]
    untaxed = [at for at in above if not lines[at].is_tax]
    stated = lines[place].minor
    for items in (sum(prices.values()), sum(minor for at, minor in prices.items() if at < place)):
        for counted in ([*added], above, untaxed, []):
            if items + sum(added[at] for at in counted) == stated:
                return [at for at in added if at not in counted]
    summed = sum(prices.values()) + sum(added.values())
    raise TotalOff(Money(stated, currency), Money(summed, currency))


def _is_included(line: _Priced, is_above_total: bool, ask: AskRole) -> bool:
    """For an extra that the total omits: a tax above it is included, and a tip below it is not."""
    if line.is_tax == is_above_total:
        return line.is_tax
    return ask(line.typed, (line.role, BillRole.INCLUDED)) is BillRole.INCLUDED
