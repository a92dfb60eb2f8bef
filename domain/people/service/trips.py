"""Starting and ending trips, and who comes along."""

from collections.abc import Collection
from dataclasses import replace

from domain.core.model.groups import Trip
from domain.core.model.money import Currency
from domain.core.model.text import folded
from domain.core.service.transaction import Work
from domain.people.model.refusals import NobodyTravels, NoTrip
from domain.people.model.selections import Selection
from domain.people.service import members
from domain.people.store import trips


async def start(work: Work, name: str, currency: Currency | None) -> Trip:
    """With all members. The caller has ended the trip before it."""
    trip = await trips.add(work, Trip(0, name, currency, frozenset(), work.now))
    work.group = replace(work.group, trip=trip, everyone_used_at=work.now)
    return trip


async def end(work: Work) -> Trip:
    ended = replace(running(work), ended_at=work.now)
    await trips.save(work, ended)
    work.group = replace(work.group, trip=None, everyone_used_at=work.now)
    return ended


async def resume(work: Work, folded_name: str) -> None:
    """The trip of this name or, with none given, the last one goes on. Any other ends."""
    named = (t for t in await trips.of_group(work) if folded_name in ("", folded(t.name)))
    if (trip := next(named, None)) is None:
        raise NoTrip
    if work.group.trip and trip.ended_at:
        await end(work)
    await change(work, replace(trip, ended_at=None))


async def discard(work: Work) -> None:
    """The running trip only ends if expenses have been added to it."""
    await trips.remove_if_unused(work, (await end(work)).id)


async def choose_travellers(work: Work, selection: Selection) -> None:
    """Whoever is named as coming joins the group, as if named in an expense."""
    for person in (*selection.only, *selection.added):
        if not (member := await members.identify(work, person)).is_active:
            await members.bring_in(work, member)
    trip, current = running(work), [member.id for member in work.group.everyone]
    coming = await members.selected(work, selection, current)
    known = {*trip.stays_home, *(member.id for member in work.roster.active)}
    known |= set(await members.ids_of(work, selection.removed))
    await leave_at_home(work, trip, known - set(coming))


def running(work: Work) -> Trip:
    if work.group.trip is None:
        raise NoTrip
    return work.group.trip


async def leave_at_home(work: Work, trip: Trip, member_ids: Collection[int]) -> None:
    """Everyone else travels."""
    if all(member.id in member_ids for member in work.roster.active):
        raise NobodyTravels
    await change(work, replace(trip, stays_home=frozenset(member_ids)))


async def change(work: Work, changed: Trip) -> None:
    await trips.save(work, changed)
    work.group = replace(work.group, trip=changed)
