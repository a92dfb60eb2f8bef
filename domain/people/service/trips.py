"""Starting and ending trips, and who comes along."""

from collections.abc import Collection
from dataclasses import replace

from domain.core.model import limits, rights
from domain.core.model.actors import Actor
from domain.core.model.groups import Trip
from domain.core.model.money import Currency
from domain.core.model.text import folded
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.people.model.members import Selection
from domain.people.model.refusals import NobodyTravels, NoTrip, TripIsOver, TripNameTooLong
from domain.people.service import members
from domain.people.store import trips


async def of_group(tx: GroupTransaction) -> list[Trip]:
    """Newest first."""
    return await trips.of_group(tx)


def running(tx: GroupTransaction, trip_id: int | None = None) -> Trip:
    trip = tx.group.trip
    if trip and trip_id in (None, trip.id):
        return trip
    raise NoTrip if trip_id is None else TripIsOver


def require_valid_name(name: str) -> None:
    if len(name) > limits.NAME_CHARACTERS:
        raise TripNameTooLong


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def start(
    tx: GroupTransaction, actor: Actor, name: str, currency: Currency | None, travellers: Selection
) -> Trip | None:
    """Only one trip runs at a time. Returns the one that this ends."""
    require_valid_name(name)
    ended = tx.group.trip and await end(tx, actor)
    trip = await trips.add(tx, Trip(0, name, currency, frozenset(), tx.now))
    tx.group = replace(tx.group, trip=trip, everyone_used_at=tx.now)
    await _choose_travellers(tx, travellers)
    return ended


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def change(
    tx: GroupTransaction, actor: Actor, name: str, currency: Currency | None, travellers: Selection
) -> None:
    """The running trip keeps its name and its travellers unless new ones are given."""
    require_valid_name(name)
    trip = running(tx)
    await _save(tx, replace(trip, name=name or trip.name, currency=currency))
    await _choose_travellers(tx, travellers)


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def end(tx: GroupTransaction, actor: Actor, folded_name: str = "") -> Trip:
    """A name, if one is given, must be the running trip's."""
    if folded_name and not (tx.group.trip and folded(tx.group.trip.name) == folded_name):
        raise TripIsOver
    ended = replace(running(tx), ended_at=tx.now)
    await trips.save(tx, ended)
    tx.group = replace(tx.group, trip=None, everyone_used_at=tx.now)
    return ended


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def resume(tx: GroupTransaction, actor: Actor, folded_name: str) -> None:
    """Reopen the trip of this name or, with none given, the last one. Any other trip ends."""
    named = (t for t in await trips.of_group(tx) if folded_name in ("", folded(t.name)))
    if (trip := next(named, None)) is None:
        raise NoTrip
    if tx.group.trip and trip.ended_at:
        await end(tx, actor)
    await _save(tx, replace(trip, ended_at=None))


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def set_travelling(
    tx: GroupTransaction, actor: Actor, trip_id: int, member_id: int, comes: bool
) -> None:
    trip = running(tx, trip_id)
    at_home = trip.stays_home - {member_id} if comes else trip.stays_home | {member_id}
    await leave_at_home(tx, trip, at_home)


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def choose_everyone(
    tx: GroupTransaction, actor: Actor, name: str, at_home: Collection[int]
) -> None:
    """End the running trip. Leaving anyone out of "everyone" takes a new one, of this name."""
    if at_home:
        await start(tx, actor, name, None, Selection())
        await leave_at_home(tx, running(tx), at_home)
    elif tx.group.trip:
        await end(tx, actor)


async def leave_at_home(tx: GroupTransaction, trip: Trip, member_ids: Collection[int]) -> None:
    """Everyone else travels."""
    if all(member.id in member_ids for member in tx.roster.active):
        raise NobodyTravels
    await _save(tx, replace(trip, stays_home=frozenset(member_ids)))


async def _choose_travellers(tx: GroupTransaction, selection: Selection) -> None:
    """Whoever is named as coming also joins the group."""
    if not selection:
        return
    for person in (*selection.only, *selection.added):
        if not (member := await members.identify(tx, person)).is_active:
            await members.bring_in(tx, member)
    trip, current = running(tx), [member.id for member in tx.group.everyone]
    coming = await members.selected(tx, selection, current)
    known = {*trip.stays_home, *(member.id for member in tx.roster.active)}
    known |= set(await members.ids_of(tx, selection.removed))
    await leave_at_home(tx, trip, known - set(coming))


async def _save(tx: GroupTransaction, trip: Trip) -> None:
    await trips.save(tx, trip)
    tx.group = replace(tx.group, trip=trip)
