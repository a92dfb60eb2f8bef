"""Messages about being away."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Screen, button, first_few, lines
from bot.language.catalogs import Words
from domain.core.model.periods import Period
from domain.expenses.model.expenses import Expense

MOST_LISTED = 20
MOST_NUMBERS = 8


def days(_: Words, period: Period, today: date) -> str:
    return _.day(period.first, today) if period.days == 1 else _.period(period, today)


def list_and_ask(_: Words, who: Names, away: Mapping[int, Sequence[Period]], today: date) -> Markup:
    listed = [
        Markup("🧳 {}: {}").format(who(member_id), days(_, period, today))
        for member_id, periods in away.items()
        for period in periods
    ]
    hidden = len(listed) - MOST_LISTED
    return lines(
        *listed[:MOST_LISTED] or [_("Nobody is marked as away.")],
        _.ngettext("…and {count} more", "…and {count} more", hidden) if hidden > 0 else None,
        _("Who is away, and when? Reply like <code>3-24 feb</code> or <code>@dev 3-24 feb</code>"),
    )


def ask_when(_: Words) -> Markup:
    return _("Away on which days? Reply like <code>3-24 feb</code>")


def marked(
    _: Words, who: Names, by_id: int, member_ids: Sequence[int], period: Period, today: date
) -> Markup:
    when = days(_, period, today)
    if member_ids == [by_id]:
        return _("🧳 {name} is away {days}.", name=who(by_id), days=when)
    names = _named(_, who, by_id, member_ids)
    return _("🧳 {by} marked {name} as away {days}.", by=who(by_id), name=names, days=when)


def where_it_counts(_: Words) -> dict[str, Markup]:
    hint = _(
        "This counts in bills shared by days, such as "
        "<code>/add 214 power from 1 jan to 31 mar</code>. "
        "Other expenses are still shared by all."
    )
    return {"by days": hint}


def with_undo(_: Words, screen: Screen, absence_id: int) -> Screen:
    return replace(screen, buttons=[[button(_("↩️ Undo"), "unaway", absence_id)]])


def withdrawn(
    _: Words,
    who: Names,
    by_id: int,
    member_ids: Sequence[int],
    periods: Sequence[Period],
    today: date,
) -> Markup:
    return _.ngettext(
        "{names} is no longer marked as away {days}. Changed by {by}.",
        "{names} are no longer marked as away {days}. Changed by {by}.",
        len(member_ids),
        names=_named(_, who, by_id, member_ids),
        days=_.listed(days(_, period, today) for period in periods[:MOST_LISTED]),
        by=who(by_id),
    )


def _named(_: Words, who: Names, by_id: int, member_ids: Sequence[int]) -> Markup:
    return _.listed(who(each) if each == by_id else who.mention(each) for each in member_ids)


def not_away(_: Words, who: Names, member_id: int, period: Period | None, today: date) -> Markup:
    if period:
        when = days(_, period, today)
        return _("{name} is not marked as away {days}.", name=who(member_id), days=when)
    return _("{name} is not marked as away, now or later.", name=who(member_id))


def already_withdrawn(_: Words) -> Markup:
    return _("That absence is already taken back.")


def nothing_outdated(_: Words) -> Markup:
    return _("Every bill already counts the right days.")


def shared_again(_: Words, shared: Sequence[Expense]) -> Markup:
    return _("Shared again by days: {numbers}.", numbers=_numbers(_, shared))


def _numbers(_: Words, listed: Sequence[Expense]) -> Markup:
    return _.listed(first_few([f"#{expense.number}" for expense in listed], MOST_NUMBERS))


def with_offer(_: Words, screen: Screen, member_id: int, outdated: Sequence[Expense]) -> Screen:
    if not outdated:
        return screen
    warning = _.ngettext(
        "⚠️ {numbers} was added before this, and does not count it until it is shared again.",
        "⚠️ {numbers} were added before this, and do not count it until shared again.",
        len(outdated),
        numbers=_numbers(_, outdated),
    )
    offer = button(_("Share again by days"), "recount", member_id)
    return replace(screen, text=lines(screen.text, warning), buttons=[*screen.buttons, [offer]])
