"""Undoing a change of a group's setup. The caller must hold the group's exclusive lock.

A change is found by comparing the setup before and after, so no use case needs its own inverse.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from domain.core.model.members import Standing
from domain.core.service.transaction import GroupTransaction
from domain.core.store import groups
from domain.people.model.refusals import ChangedSince, LeftByChoice, NothingToUndo
from domain.people.model.setup import Setup, SetupChange
from domain.people.service import members
from domain.people.service import trips as trip_service
from domain.people.store import absences, setup_changes, teams, trips


@dataclass(frozen=True, slots=True)
class Undoable:
    """Begun before a use case, and kept after it."""

    tx: GroupTransaction
    author_id: int
    # What it came from, such as a chat message, so that an edit of that can find it.
    origin: str
    before: Setup

    async def keep(self) -> SetupChange | None:
        """None if nothing has changed."""
        change = SetupChange.between(self.author_id, self.before, await _current(self.tx))
        return change and await setup_changes.add(self.tx, self.origin, change)

    async def next(self) -> "Undoable":
        """For a further change by the same message, with an Undo of its own."""
        return await begin(self.tx, self.author_id, self.origin)


async def begin(tx: GroupTransaction, author_id: int, origin: str) -> Undoable:
    return Undoable(tx, author_id, origin, await _current(tx))


async def find(tx: GroupTransaction, change_id: int) -> SetupChange:
    if change := await setup_changes.find(tx, change_id):
        return change
    raise NothingToUndo


async def latest(tx: GroupTransaction, is_wanted: Callable[[SetupChange], object]) -> SetupChange:
    if change := next(filter(is_wanted, await setup_changes.of_group(tx)), None):
        return change
    raise NothingToUndo


async def made_by_message(tx: GroupTransaction, origin: str) -> list[SetupChange]:
    return await setup_changes.of_origin(tx, origin)


async def undo(tx: GroupTransaction, change: SetupChange, actor_id: int) -> None:
    """Anyone who could make the change may undo it. Recorded expenses stay as they are."""
    if not change.still_stands(await _current(tx)):
        raise ChangedSince
    before = change.before
    if change.started_trip_id:
        await trip_service.discard(tx)
    # Only one trip runs at a time, so those that end go first.
    for trip in sorted(before.trips.values(), key=lambda trip: trip.ended_at is None):
        await trips.save(tx, trip)
    for name in change.team_names:
        if name in before.teams:
            await teams.save(tx, name, [tx.roster.successor(m).id for m in before.teams[name]])
        else:
            await teams.remove(tx, name)
    for member_id in change.weighed_ids:
        weight = before.weights.get(member_id, Fraction(1))
        await members.set_weight(tx, tx.roster[member_id], weight)
    for member_id, period in change.after.absences:
        await absences.remove_exactly(tx, member_id, period)
    for member_id, period in before.absences:
        await absences.add(tx, member_id, period)
    for member_id in change.after.standings:
        await _restore_standing(tx, change, member_id, actor_id)
    await setup_changes.remove(tx, change.id)
    tx.group, _ = await groups.load(tx)


async def _restore_standing(
    tx: GroupTransaction, change: SetupChange, member_id: int, actor_id: int
) -> None:
    member, earlier = tx.roster[member_id], change.before.standings.get(member_id)
    if earlier is Standing.ACTIVE:
        if member_id == change.author_id != actor_id:
            raise LeftByChoice(member_id)
        await members.join(tx, member, never_left=True)
    elif earlier is Standing.LEFT:
        await members.leave(tx, member)
    else:
        await members.dismiss(tx, member)


async def _current(tx: GroupTransaction) -> Setup:
    everybody = tx.roster.with_merged
    return Setup(
        trips={trip.id: trip for trip in await trips.of_group(tx)},
        teams=await teams.of_group(tx),
        standings={member.id: member.standing for member in everybody if member.has_joined},
        weights={member.id: member.weight for member in everybody if member.weight != 1},
        absences=await absences.of_group(tx),
    )
