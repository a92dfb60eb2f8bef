"""Choosing the earlier expenses that belong to a trip."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.chat.views.paging import page_arrows
from bot.delivery.outbound.screen import Screen, button, in_rows, lines, shortened
from bot.features.expenses.views.summaries import numbered
from bot.features.people.views.trips import cost
from bot.language.catalogs import Words
from domain.core.model import limits
from domain.core.model.groups import Trip
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense

_ON_A_PAGE = 8
_TITLE_ON_A_BUTTON = 20


def picker(
    _: Words, trip: Trip, offered: Sequence[Expense], totals: Sequence[Money], page: int
) -> Screen:
    pages = in_rows(offered, _ON_A_PAGE) or [[]]
    page = max(0, min(page, len(pages) - 1))
    rows = []
    for expense in pages[page]:
        terms, is_on = expense.terms, expense.terms.trip_id == trip.id
        title = shortened(terms.title, _TITLE_ON_A_BUTTON)
        label = f"{'✅' if is_on else '⬜'} #{expense.number} {title} {_.money(terms.amount)}"
        rows.append([button(label, "booking", trip.id, expense.number, int(not is_on), page)])
    arrows = page_arrows(_, f"bookings_page:{trip.id}", page, len(pages))
    heading = (
        _("Tap what was booked for <b>{trip}</b>. Who shares it stays the same.", trip=trip.name)
        if offered
        else _("I see no earlier expense. Name one by its number: <code>/trip add #12</code>")
    )
    return Screen(lines(heading, _total(_, trip, totals)), [*rows, arrows] if arrows else rows)


def moved(
    _: Words, trip: Trip, numbers: Sequence[int], totals: Sequence[Money], *, is_on: bool
) -> Markup:
    facts = {"trip": trip.name, "numbers": _.listed(numbered(_, [each]) for each in numbers)}
    return lines(
        _("✈️ On the trip {trip}: {numbers}.", **facts)
        if is_on
        else _("Not on the trip {trip}: {numbers}.", **facts),
        _total(_, trip, totals),
    )


def nothing_fits(_: Words, typed: str) -> Markup:
    return _(
        "I know no member and no expense from before the trip called “{typed}”. Name an expense "
        "by its number, as in <code>/trip add #12</code>, or add a guest: <code>/guest Gus</code>",
        typed=shortened(typed, limits.NAME_CHARACTERS),
    )


def _total(_: Words, trip: Trip, totals: Sequence[Money]) -> Markup:
    return _("{trip} in all: {total}", trip=trip.name, total=cost(_, totals))
