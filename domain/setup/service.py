"""Undoing a change of a group's setup, or of its expenses.

A change of the setup is found by comparing snapshots, so no use case needs an inverse.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from fractions import Fraction

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.members import Member, Standing
from domain.core.model.money import Money
from domain.core.service.idempotency import idempotent
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.core.store import groups
from domain.expenses.model.expenses import Expense, Terms, joins_anothers, owner_roles
from domain.expenses.model.refusals import ExpenseChanged, NotYourExpense
from domain.expenses.service import saving
from domain.expenses.store import bills, expenses
from domain.people.model.members import own_roles
from domain.people.model.refusals import ChangedSince, LeftByChoice, NothingToUndo, NotIn
from domain.people.model.setup import Setup, SetupChange
from domain.people.service import members
from domain.people.service import trips as trip_service
from domain.people.store import absences, residence, setup_changes, teams, trips
from domain.schedules import store as schedules
from domain.schedules.model.schedules import ORIGIN


async def snapshot(tx: GroupTransaction) -> Setup:
    """It takes the exclusive lock, so that the next snapshot differs only by our own changes."""
    tx.require_exclusive_lock()
    everybody = tx.roster.with_merged
    return Setup(
        trips={trip.id: trip for trip in await trips.of_group(tx)},
        teams=await teams.of_group(tx),
        standings={member.id: member.standing for member in everybody if member.has_joined},
        weights={member.id: member.weight for member in everybody if member.weight != 1},
        absences=await absences.of_group(tx),
    )


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def record(
    tx: GroupTransaction, actor: Actor, origin: str, before: Setup
) -> SetupChange | None:
    """Store what has changed since the snapshot, if anything. `origin` names the message."""
    change = SetupChange.between(actor.id, before, await snapshot(tx))
    return change and await setup_changes.add(tx, origin, change)


async def trip_costs(tx: GroupTransaction) -> dict[int, list[Money]]:
    """By trip id, for the trips on which something was spent."""
    return await expenses.trip_totals(tx, [trip.id for trip in await trips.of_group(tx)])


async def find(tx: GroupTransaction, change_id: int) -> SetupChange:
    if found := await setup_changes.of_group(tx, id=change_id):
        return found[0]
    raise NothingToUndo


async def latest(tx: GroupTransaction, is_wanted: Callable[[SetupChange], object]) -> SetupChange:
    if change := next(filter(is_wanted, await setup_changes.of_group(tx)), None):
        return change
    raise NothingToUndo


async def made_by_message(tx: GroupTransaction, origin: str) -> list[SetupChange]:
    return await setup_changes.of_group(tx, origin=origin)


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def undo(tx: GroupTransaction, actor: Actor, change: SetupChange) -> None:
    """Anyone who could make the change may undo it. Recorded expenses stay as they are."""
    if not change.can_be_undone(await snapshot(tx)):
        raise ChangedSince
    before = change.before
    if change.started_trip_id:
        ended = await trip_service.end(tx, actor)
        await bills.remove_trip_if_unused(tx, ended.id)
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
        await _restore_standing(tx, actor, change, member_id)
    await setup_changes.remove(tx, change.id)
    tx.group, _ = await groups.load(tx)


async def _restore_standing(
    tx: GroupTransaction, actor: Actor, change: SetupChange, member_id: int
) -> None:
    member, earlier = tx.roster[member_id], change.before.standings.get(member_id)
    if earlier is Standing.ACTIVE:
        if member_id == change.author_id:
            rights.COME_BACK.require(actor, own_roles(actor, member_id), LeftByChoice(member_id))
        await members.join(tx, member, never_left=True)
    elif earlier is Standing.LEFT or await _is_in_use(tx, member):
        await members.leave(tx, member)
    else:
        await _undo_joining(tx, member)


async def _is_in_use(tx: GroupTransaction, member: Member) -> bool:
    scheduled = any(member.id in schedule.people for schedule in await schedules.unended(tx))
    return scheduled or await members.has_an_account(tx, member)


async def _undo_joining(tx: GroupTransaction, member: Member) -> None:
    if not member.is_active:
        raise NotIn(member.id)
    await residence.forget(tx, [member.id])
    for name, member_ids in (await teams.of_group(tx)).items():
        if others := [each for each in member_ids if each != member.id]:
            await teams.save(tx, name, others)
    await members.change(tx, replace(member, standing=Standing.ONLOOKER))


@use_case(rights.UNDO_OWN_CHANGE)
@idempotent("revert")
async def revert_expenses(tx: GroupTransaction, actor: Actor, made: Mapping[int, int]) -> list[int]:
    """Return each expense to its state before the version in `made`, by number.

    An added expense is voided, whatever has happened to it since. Any other change is reverted
    only if nothing has changed since, so that nobody else's later change is lost.
    """
    versions = await expense_versions(tx, made)
    schedule_authors = {
        f"{ORIGIN}{each.number}": each.author_id for each in await schedules.load(tx)
    }

    def reverted(current: Expense) -> Terms | None:
        number = current.number
        before, after = (versions.get((number, made[number] - back)) for back in (1, 0))
        if after is None or (before and joins_anothers(actor.id, before, after, tx.roster)):
            raise NotYourExpense(number)
        maker_id = after.changed_by or schedule_authors.get(after.origin or "")
        roles = owner_roles(actor.id, maker_id, (), tx.roster)
        rights.UNDO_OWN_CHANGE.require(actor, roles, NotYourExpense(number))
        if before and after.current_terms != current.current_terms:
            raise ExpenseChanged(number)
        return before.current_terms if before else None

    return await saving.revise(tx, actor.id, made, reverted)


async def expense_versions(
    tx: GroupTransaction, numbers: Collection[int]
) -> dict[tuple[int, int], Expense]:
    """By number and version. The current ones are read first, so that none is missed."""
    known = [*await expenses.load(tx, numbers), *await expenses.earlier_versions(tx, numbers)]
    return {(each.number, each.version): each for each in known}
