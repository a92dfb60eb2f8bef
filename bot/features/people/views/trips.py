"""A trip's card, the list of trips, and the question of who "everyone" is after a long pause."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.chat.views.paging import listing
from bot.delivery.outbound.screen import (
    Asked,
    Choice,
    Screen,
    button,
    first_few,
    in_rows,
    lines,
    sentences,
)
from bot.language.catalogs import Words
from domain.core.model.groups import Group, Trip
from domain.core.model.members import Member
from domain.core.model.money import Money

PEOPLE_ON_A_PAGE = 30
MOST_TOTALS = 30
# About as many as a phone shows in one row of buttons.
_CHARACTERS_A_ROW = 36

SAME, OVER, CHOOSE, DONE, MORE = "same", "over", "choose", "done", "more"
START, RENAME, END, SHOW = "start", "rename", "end", "show"


def card(
    _: Words, group: Group, page: int, ended: Trip | None = None, *, may_have_bookings: bool = False
) -> Screen:
    trip, who, active = group.trip, Names(group.roster), group.roster.active
    assert trip is not None
    currency = group.spending_currency
    text = lines(
        sentences(
            _("✈️ The trip <b>{trip}</b> is on, until <code>/trip end</code>.", trip=trip.name),
            _("Amounts are in {currency}.", currency=currency.code) if currency else None,
        ),
        _("That ends the trip {trip}.", trip=ended.name) if ended else None,
        sentences(_travellers(_, group), _("Tap whoever stays home.") if active else None),
    )
    pages = in_rows(active, PEOPLE_ON_A_PAGE) or [[]]
    page %= len(pages)
    toggles = []
    for member in pages[page]:
        at_home = member.id in trip.stays_home
        label = _traveller_label(who, member, at_home)
        toggles.append(button(label, "travels", trip.id, member.id, int(at_home), page))
    more = [[button(_("More ›"), "travellers", trip.id, page + 1)]] if len(pages) > 1 else []
    longest = max((len(toggle.text) for toggle in toggles), default=0)
    rows = in_rows(toggles, max(3, min(_CHARACTERS_A_ROW // (longest + 1), 5)))
    bookings = [button(_("🧾 Add earlier bookings"), "bookings", trip.id)] * may_have_bookings
    return Screen(text, [row for row in (*rows, *more, bookings) if row])


def defaults(_: Words, group: Group) -> Iterator[Markup]:
    yield _travellers(_, group)
    if currency := group.spending_currency:
        yield _("Amounts with no currency are in {code}.", code=currency.code)


def from_now_on(_: Words) -> Markup:
    return _("That counts for expenses added from now on.")


def ask_what_is_meant(_: Words, running: Trip | None, name: str) -> Asked:
    text = lines(
        _("Is “{name}” the name of a new trip? It would start now.", name=name),
        _("That ends the trip {trip}.", trip=running.name) if running else None,
    )
    choices = [Choice(_("Yes, start it"), START)]
    if running:
        choices += [
            Choice(_("No, rename the trip that is on"), RENAME),
            Choice(_("No, just end that trip"), END),
        ]
    return text, [*choices, Choice(_("No, show the trips"), SHOW)]


def usage(_: Words) -> Markup:
    return _(
        "Give the trip’s name: <code>/trip Prague CZK</code> starts one, "
        "and <code>/trip rename Praha</code> renames it."
    )


def ended(_: Words, group: Group, trip: Trip, totals: Sequence[Money]) -> Screen:
    text = lines(
        _(
            "🏁 The trip <b>{trip}</b> is over. It cost {total}.",
            trip=trip.name,
            total=cost(_, totals),
        )
        if totals
        else _("🏁 The trip <b>{trip}</b> is over.", trip=trip.name),
        sentences(
            _("Amounts are in {code} again.", code=group.currency.code)
            if group.currency and trip.currency not in (None, group.currency)
            else None,
            _("All members share new expenses again.") if trip.stays_home else None,
        )
        or None,
    )
    return Screen(text, hints={"settle a trip": _("/settle shows what is still owed.")})


def overview(
    _: Words,
    group: Group,
    trips: Sequence[Trip],
    totals: Mapping[int, Sequence[Money]],
    today: date,
    page: int,
) -> Screen:
    body = []
    for trip in trips:
        facts = {
            "trip": trip.name,
            "first": _.day(group.day_of(trip.started_at), today),
            "total": cost(_, totals.get(trip.id, ())),
        }
        if trip.ended_at:
            last = _.day(group.day_of(trip.ended_at), today)
            body.append(_("🏁 {trip}, {first} – {last}: {total}", last=last, **facts))
        else:
            body += [_("✈️ <b>{trip}</b>, since {first}: {total}", **facts), _travellers(_, group)]
    heading = _("<b>Trips</b>") if trips else _("There has been no trip yet.")
    hints = (
        {"trip end": _("Back home? <code>/trip end</code>")}
        if group.trip
        else {"trip": _("Start one with its name and currency: <code>/trip Prague CZK</code>")}
    )
    screen = listing(_, heading, body, page, "trips", hints)
    who_comes = [[button(_("Who comes"), "travellers", group.trip.id, 0)]] if group.trip else []
    return replace(screen, buttons=[*screen.buttons, *who_comes])


def ask_same_people(_: Words, group: Group, since: date, today: date) -> Asked:
    facts = {
        "day": _.day(since, today),
        "names": Names(group.roster).listed(_, (member.id for member in group.everyone)),
    }
    same, choose = Choice(_("Yes, the same people"), SAME), Choice(_("Choose who"), CHOOSE)
    if trip := group.trip:
        text = _(
            "It has been quiet since {day}. Is this still the trip {trip}, with {names}?",
            trip=trip.name,
            **facts,
        )
        return text, [same, Choice(_("It’s over: all members"), OVER), choose]
    text = _("It has been quiet since {day}. Is this for the same people: {names}?", **facts)
    return text, [same, choose]


def ask_who_stays_home(_: Words, group: Group, at_home: Collection[int], page: int) -> Asked:
    who, pages = Names(group.roster), in_rows(group.roster.active, PEOPLE_ON_A_PAGE)
    choices = [
        Choice(_traveller_label(who, member, member.id in at_home), str(member.id))
        for member in pages[page % len(pages)]
    ]
    if len(pages) > 1:
        choices.append(Choice(_("More ›"), MORE))
    if len(at_home) < len(group.roster.active):
        choices.append(Choice(_("Done"), DONE))
    return _("Tap whoever is not part of it this time, then <b>Done</b>."), choices


def _travellers(_: Words, group: Group) -> Markup:
    names = Names(group.roster).listed(_, (member.id for member in group.everyone))
    if not group.everyone:
        return _("Nobody is on it yet. /join to come along.")
    return _("“Everyone” now means {names}.", names=names)


def _traveller_label(who: Names, member: Member, at_home: bool) -> str:
    return f"{'🏠' if at_home else '✅'} {who(member.id)}"


def cost(_: Words, totals: Sequence[Money]) -> str:
    amounts = first_few([_.money(total) for total in totals], MOST_TOTALS)
    return " + ".join(amounts) or _("nothing spent")
