"""Starting and ending trips, and who comes along."""

from collections.abc import Collection
from dataclasses import replace

from domain.core.model.groups import Trip
from domain.core.model.money import Currency
from domain.core.model.text import folded
from domain.core.service.transaction import GroupTransaction
from domain.expenses.store import bills
from domain.people.model.members import Selection
from domain.people.model.refusals import NobodyTravels, NoTrip
from domain.people.service import members
from domain.people.store import trips


async def start(tx: GroupTransaction, name: str, currency: Currency | None) -> Trip:
    """With all members. The caller has ended the trip before it."""
    trip = await trips.add(tx, Trip(0, name, currency, frozenset(), tx.now))
    tx.group = replace(tx.group, trip=trip, everyone_used_at=tx.now)
    return trip


async def end(tx: GroupTransaction) -> Trip:
    ended = replace(running(tx), ended_at=tx.now)
    await trips.save(tx, ended)
    tx.group = replace(tx.group, trip=None, everyone_used_at=tx.now)
    return ended


async def resume(tx: GroupTransaction, folded_name: str) -> None:
    """The trip of this name or, with none given, the last one goes on. Any other ends."""
    named = (t for t in await trips.of_group(tx) if folded_name in ("", folded(t.name)))
    if (trip := next(named, None)) is None:
        raise NoTrip
    if tx.group.trip and trip.ended_at:
        await end(tx)
    await change(tx, replace(trip, ended_at=None))


async def discard(tx: GroupTransaction) -> None:
    """The running trip only ends if expenses have been added to it."""
    await bills.remove_trip_if_unused(tx, (await end(tx)).id)


async def choose_travellers(tx: GroupTransaction, selection: Selection) -> None:
    """Whoever is named as coming joins the group, as if named in an expense."""
    for person in (*selection.only, *selection.added):
        if not (member := await members.identify(tx, person)).is_active:
            await members.bring_in(tx, member)
    trip, current = running(tx), [member.id for member in tx.group.everyone]
    coming = await members.selected(tx, selection, current)
    known = {*trip.stays_home, *(member.id for member in tx.roster.active)}
    known |= set(await members.ids_of(tx, selection.removed))
    await leave_at_home(tx, trip, known - set(coming))


def running(tx: GroupTransaction) -> Trip:
    if tx.group.trip is None:
        raise NoTrip
    return tx.group.trip


async def leave_at_home(tx: GroupTransaction, trip: Trip, member_ids: Collection[int]) -> None:
    """Everyone else travels."""
    if all(member.id in member_ids for member in tx.roster.active):
        raise NobodyTravels
    await change(tx, replace(trip, stays_home=frozenset(member_ids)))


async def change(tx: GroupTransaction, changed: Trip) -> None:
    await trips.save(tx, changed)
    tx.group = replace(tx.group, trip=changed)
