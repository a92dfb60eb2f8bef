"""The words around the picture of a group's spending."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import TypeVar

from babel.dates import format_skeleton
from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import lines, plain, shortened, utf16_units
from bot.features.expenses.views.summaries import category_name
from bot.language.catalogs import Words
from domain.core.model.groups import Trip
from domain.core.model.money import Money
from domain.core.model.periods import Period
from domain.reports.model import Spending

Key = TypeVar("Key")

# A caption takes 1,024 UTF-16 units.
_CAPTION_UNITS = 1000
_MOST_CURRENCIES = 4


def title(
    _: Words, period: Period | None, trip: Trip | None, category: str | None, today: date
) -> str:
    parts = [
        category and shortened(category_name(_, category), 32),
        trip and shortened(trip.name, 40),
        period and _span(_, period, today),
    ]
    return " · ".join(part for part in parts if part) or plain(_("All spending"))


def caption(
    _: Words, who: Names, heading: str, spendings: Sequence[Spending], key: Markup | None
) -> Markup:
    main = spendings[0]
    totals = [
        _.ngettext(
            "<b>{amount}</b> in {count} expense",
            "<b>{amount}</b> in {count} expenses",
            each.count,
            amount=_.money(each.total),
        )
        for each in spendings[:_MOST_CURRENCIES]
    ]
    if rest := len(spendings[_MOST_CURRENCIES:]):
        totals.append(_.ngettext("{count} more currency", "{count} more currencies", rest))
    text = lines(Markup("📊 <b>{}</b>").format(heading), *totals)
    for figure in _leaders(_, who, main):
        if utf16_units(plain(lines(text, figure, key))) <= _CAPTION_UNITS:
            text = lines(text, figure)
    return lines(text, key)


def nothing(_: Words, *, is_filtered: bool) -> Markup:
    if is_filtered:
        return _("No expense matches that. /stats alone shows them all.")
    return _("There is no spending to show yet. Add some, like <code>/add 30 pizza</code>")


def usage(_: Words) -> Markup:
    return _(
        "I can show a period, a trip or one category. Try <code>/stats last month</code>, "
        "<code>/stats trip</code> or <code>/stats #food</code>"
    )


def _leaders(_: Words, who: Names, spending: Spending) -> list[Markup]:
    def amount(minor: int) -> str:
        return _.money(Money(minor, spending.total.currency))

    found = []
    named = {name: minor for name, minor in spending.by_category.items() if name}
    if len(spending.by_category) > 1 and (top := _leader(named)):
        name = shortened(category_name(_, top[0]), 32)
        found.append(_("Top category: {name}, {amount}", name=name, amount=amount(top[1])))
    if payer := _leader(spending.paid_by_member):
        found.append(_("Paid most: {name}, {amount}", name=who(payer[0]), amount=amount(payer[1])))
    if user := _leader(spending.used_by_member):
        found.append(_("Used most: {name}, {amount}", name=who(user[0]), amount=amount(user[1])))
    return found


def _leader(sums: Mapping[Key, int]) -> tuple[Key, int] | None:
    """None if the top two differ by no more than rounding."""
    ranked = sorted(sums.items(), key=lambda item: -item[1])
    runner_up = max(ranked[1][1], 0) if len(ranked) > 1 else 0
    return ranked[0] if ranked and ranked[0][1] > runner_up + 1 else None


def _span(_: Words, period: Period, today: date) -> str:
    first, after = period.first, period.last + timedelta(1)
    if first.day == after.day == 1:
        months = (after.year - first.year) * 12 + after.month - first.month
        if months == 1:
            return str(format_skeleton("yMMMM", first, locale=_.locale))
        if (months, first.month) == (12, 1):
            return str(first.year)
    return _.day(first, today) if period.days == 1 else _.period(period, today)
