"""The Undo of a change to trips, teams, members or absences, and what it brought back."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from markupsafe import Markup

from bot.chat.views.names import MOST_NAMED, Names
from bot.delivery.outbound.screen import Screen, button, first_few, lines
from bot.features.people.views import teams, trips
from bot.features.people.views.absences import days
from bot.language.catalogs import Words
from domain.core.model.groups import Group
from domain.core.model.members import Standing
from domain.people.model.setup import SetupChange

_CHARACTERS_IN_HALF_A_ROW = 22


def with_undo(_: Words, screen: Screen | Markup, change_id: int) -> Screen:
    shown = screen if isinstance(screen, Screen) else Screen(screen)
    rows, undo = [*shown.buttons], button(_("↩️ Undo"), "undo_change", change_id)
    # A button that is alone in its row has room beside it, unless a phone would cut its label.
    has_room = rows and len(rows[-1]) == 1 and len(rows[-1][0].text) <= _CHARACTERS_IN_HALF_A_ROW
    last = [*rows.pop(), undo] if has_room else [undo]
    return replace(shown, buttons=[*rows, last])


def replaced_by_edit(_: Words) -> Markup:
    return _("That message was edited, so this no longer holds.")


def undone_by(_: Words, name: str) -> Markup:
    return _("Undone by {name}.", name=name)


def undone(
    _: Words, group: Group, change: SetupChange, by_id: int, today: date, has_expenses: bool
) -> Markup:
    """How things stand now. `has_expenses` is about a trip that the change had started."""
    who = Names(group.roster)
    people = [*_people(_, who, change), *_absences(_, who, change, today)]
    return lines(
        *_trips(_, group, change, has_expenses),
        *(
            teams.team_is(_, who, name, group.teams[name])
            if name in group.teams
            else teams.deleted(_, name)
            for name in change.team_names
        ),
        *first_few(people, MOST_NAMED),
        undone_by(_, who(by_id)),
    )


def _trips(_: Words, group: Group, change: SetupChange, has_expenses: bool) -> Iterator[Markup]:
    if change.started_trip_id:
        name = change.after.trips[change.started_trip_id].name
        yield _("The trip <b>{trip}</b> is called off.", trip=name)
        if has_expenses:
            yield _("What was added on it keeps its currency and its people. /history shows it.")
    if change.after.trips:
        if group.trip:
            yield _("✈️ The trip <b>{trip}</b> is on.", trip=group.trip.name)
        yield from trips.defaults(_, group)


def _people(_: Words, who: Names, change: SetupChange) -> Iterator[Markup]:
    for member in (who.roster[each] for each in change.after.standings):
        name = who.mention(member.id)
        if member.is_active:
            yield _("{name} is back in.", name=name)
        elif member.standing is Standing.LEFT:
            yield _("{name} is out again. Their earlier expenses stay as they are.", name=name)
        else:
            yield _("{name} no longer shares new expenses.", name=name)
    for member in (who.roster[each] for each in change.weighed_ids):
        weight = _.number(member.weight)
        yield _("{name} counts as {weight} again.", name=who.mention(member.id), weight=weight)


def _absences(_: Words, who: Names, change: SetupChange, today: date) -> Iterator[Markup]:
    for member_id, period in change.before.absences or change.after.absences:
        facts = {"name": who.mention(member_id), "days": days(_, period, today)}
        if change.before.absences:
            yield _("🧳 {name} is away {days}.", **facts)
        else:
            yield _("{name} is no longer marked as away {days}.", **facts)
