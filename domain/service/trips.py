"""Starting and ending trips, and who comes along."""

from collections.abc import Collection
from dataclasses import replace

from domain.model.groups import Trip
from domain.model.money import Currency
from domain.model.refusals.members import NobodyTravels, NoTrip
from domain.service.work import Work
from domain.store import trips


async def start(work: Work, name: str, currency: Currency | None) -> Trip:
    """With all members. The caller has ended the trip before it."""
    trip = await trips.add(work, Trip(0, name, currency, frozenset(), work.now))
    work.group = replace(work.group, trip=trip, everyone_used_at=work.now)
    return trip


async def end(work: Work) -> Trip:
    if work.group.trip is None:
        raise NoTrip
    ended = replace(work.group.trip, ended_at=work.now)
    await trips.save(work, ended)
    work.group = replace(work.group, trip=None, everyone_used_at=work.now)
    return ended


async def leave_at_home(work: Work, trip: Trip, member_ids: Collection[int]) -> None:
    """Everyone else travels."""
    if all(member.id in member_ids for member in work.roster.active):
        raise NobodyTravels
    await change(work, replace(trip, stays_home=frozenset(member_ids)))


async def change(work: Work, changed: Trip) -> None:
    await trips.save(work, changed)
    work.group = replace(work.group, trip=changed)
