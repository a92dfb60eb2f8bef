"""Joining or leaving the sharers of a recorded expense.

A sharer leaves a fresh expense at once, and an older one if its payer agrees. A newcomer is offered
the recent expenses for everyone that they joined too late for.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from domain.core.model import rights
from domain.core.model.actors import Actor, Role, roles_of
from domain.core.model.members import Member, Roster
from domain.core.service.idempotency import idempotent
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.expenses import Expense, Terms, owner_roles
from domain.expenses.model.refusals import (
    AlreadyObjected,
    CannotOptOut,
    ExpenseIsVoid,
    NoObjection,
    NotASharer,
    NothingMissed,
    NotYourOffer,
    OnlyPayerAgrees,
)
from domain.expenses.model.splits import Portion
from domain.expenses.service import saving
from domain.expenses.service.expenses import find
from domain.expenses.service.sharing import Presence
from domain.expenses.store import expenses, sharers
from domain.people.model.members import own_roles
from domain.people.service import members

FREE_FOR = timedelta(hours=24)
# The group got only a silent line of it, so people may notice it late, even after settling up.
PRIVATE_FREE_FOR = timedelta(days=7)


@use_case(rights.TAKE_PART)
@idempotent("not me")
async def opt_out(tx: GroupTransaction, actor: Actor, number: int) -> bool:
    """False if it now waits for the payer."""
    expense, without_actor = await find(tx, number), partial(_without, tx.roster, actor.id)
    without_actor(expense)
    if not (_is_payer(tx, actor, expense) or await _is_fresh(tx, expense)):
        if not await sharers.add_objection(tx, number, expense.version, actor.id):
            raise AlreadyObjected(number)
        return False
    await saving.revise(tx, actor.id, [number], without_actor)
    return True


@use_case(rights.ANSWER_OBJECTION)
@idempotent("answer objection")
async def answer_objection(
    tx: GroupTransaction,
    actor: Actor,
    number: int,
    member_id: int,
    agrees: bool,
    *,
    others: Sequence[int] = (),
) -> None:
    """`others` get the same answer, in the same revision."""
    expense, member_ids = await find(tx, number), [member_id, *others]
    without_them = partial(_without_all, tx.roster, member_ids)
    speaks_for_payer = _is_payer(tx, actor, expense) or all(
        any(
            Role.RECIPIENT in roles_of(actor.id, each, payer, tx.roster, confirming=agrees)
            for payer in expense.division.paid
        )
        for each in member_ids
    )
    refusal = OnlyPayerAgrees(tuple(expense.division.paid))
    rights.ANSWER_OBJECTION.require(actor, {Role.PAYER} if speaks_for_payer else set(), refusal)
    if agrees:
        without_them(expense)
    if not await sharers.answer_objections(tx, number, member_ids):
        raise NoObjection
    if agrees:
        await saving.revise(tx, actor.id, [number], without_them)


async def objectors(tx: GroupTransaction, expense: Expense) -> list[int]:
    """The sharers whose "not me" waits for the payer."""
    waiting = [] if expense.void else await sharers.open_objections(tx, expense.number)
    sharer_ids = [portion.who for portion in expense.terms.split.sharers]
    return sorted(each for _number, each in waiting if tx.roster.is_among(each, sharer_ids))


async def _is_fresh(tx: GroupTransaction, expense: Expense) -> bool:
    age = tx.now - expense.recorded_at
    if expense.was_added_in_private:
        return age <= PRIVATE_FREE_FOR
    return age <= FREE_FOR and not await sharers.payment_since(tx, expense.recorded_at)


def _is_payer(tx: GroupTransaction, actor: Actor, expense: Expense) -> bool:
    return tx.roster.is_among(actor.member_id, expense.division.paid)


def _without_all(roster: Roster, member_ids: Sequence[int], expense: Expense) -> Terms | None:
    for member_id in member_ids:
        if (terms := _without(roster, member_id, expense)) is None:
            return None
        expense = replace(expense, terms=terms)
    return expense.terms


def _without(roster: Roster, member_id: int, expense: Expense) -> Terms | None:
    """Refuses if the member cannot leave. A debt is voided, since nobody takes it over."""
    if expense.void:
        raise ExpenseIsVoid(expense.number)
    split = expense.terms.split
    others = tuple(each for each in split.sharers if roster.successor(each.who).id != member_id)
    if len(others) == len(split.sharers):
        raise NotASharer(expense.number, member_id)
    if split.debt:
        return None
    mine = set(split.sharers) - set(others)
    has_own_part = not all(each.is_by_weight for each in mine)
    if has_own_part or not any(each.shares_the_rest and each.weight != 0 for each in others):
        raise CannotOptOut(expense.number)
    split = replace(split, sharers=others, excluded=(*split.excluded, member_id))
    return replace(expense.terms, split=split)


RECENT = timedelta(days=14)
MOST_OFFERED = 30


async def missed_by(
    tx: GroupTransaction, newcomers: Sequence[Member]
) -> tuple[list[Member], list[Expense]]:
    """Those who missed any recent expense, by id, and what any of them missed, oldest first."""
    latest = reversed(await expenses.latest(tx, MOST_OFFERED))
    recent = [expense for expense in latest if expense.recorded_at > tx.now - RECENT]
    late = {m.id: m for m in newcomers if any(_is_offered(tx.roster, m, each) for each in recent)}
    missed = [each for each in recent if any(_is_offered(tx.roster, m, each) for m in newcomers)]
    return [late[member_id] for member_id in sorted(late)], missed


def newcomers_of(tx: GroupTransaction, member_ids: Sequence[int]) -> list[Member]:
    """Those whom an offer names. Of several, any who have left drop out."""
    named = {each.id: each for each in map(tx.roster.successor, member_ids)}
    return [each for each in named.values() if each.is_active or not member_ids[1:]]


async def still_missed_by(
    tx: GroupTransaction, newcomers: Sequence[Member], first: int, last: int
) -> list[Expense]:
    """Those that any of them still misses, of the offered numbers from `first` to `last`."""
    offered = await expenses.load(tx, range(first, min(last + 1, first + MOST_OFFERED)))
    return [each for each in offered if any(_is_offered(tx.roster, m, each) for m in newcomers)]


async def find_offer(
    tx: GroupTransaction, actor: Actor, member_ids: Sequence[int], first: int, last: int
) -> list[int]:
    """The numbers of the offered expenses that the actor may add all the newcomers to."""
    newcomers = newcomers_of(tx, member_ids)
    missed = await still_missed_by(tx, newcomers, first, last)
    named_id = newcomers[0].id if newcomers else member_ids[0]
    if not (missed and newcomers[0].has_joined):
        raise NothingMissed(named_id)

    def may_decide(expense: Expense) -> bool:
        roles = owner_roles(actor.member_id, expense.author_id, (), tx.roster)
        return all(
            rights.ADD_NEWCOMER.allows(actor, roles | own_roles(actor, member.id))
            for member in newcomers
        )

    if numbers := [expense.number for expense in missed if may_decide(expense)]:
        return numbers
    raise NotYourOffer(named_id)


@use_case(rights.ADD_NEWCOMER)
@idempotent("catch up")
async def catch_up(
    tx: GroupTransaction, actor: Actor, member_ids: Sequence[int], first: int, last: int
) -> list[int]:
    numbers = await find_offer(tx, actor, member_ids, first, last)
    return await _add(tx, actor, newcomers_of(tx, member_ids), numbers)


@use_case(rights.TAKE_PART)
@idempotent("opt in")
async def opt_in(tx: GroupTransaction, actor: Actor, number: int) -> None:
    """The actor joins the group. A leaver comes back only for an expense that they missed."""
    member = tx.roster[actor.id]
    has_missed = _has_missed(tx.roster, member, await find(tx, number))
    if member.has_joined and not has_missed:
        raise NothingMissed(member.id)
    if not member.is_active:
        await members.join(tx, member)
    if has_missed:
        await _add(tx, actor, [member], [number])


async def _add(
    tx: GroupTransaction, actor: Actor, newcomers: Sequence[Member], numbers: list[int]
) -> list[int]:
    presence = await Presence.load(tx)

    def with_newcomers(expense: Expense) -> Terms:
        split = expense.terms.split
        portions = [
            presence.weighed(Portion(member.id), split.period)
            for member in newcomers
            if _has_missed(tx.roster, member, expense)
        ]
        if not portions:
            raise NothingMissed(newcomers[0].id)
        return expense.terms.with_sharers(*split.sharers, *portions)

    return await saving.revise(tx, actor.id, numbers, with_newcomers)


def _has_missed(roster: Roster, member: Member, expense: Expense) -> bool:
    split = expense.terms.split
    named = (*(portion.who for portion in split.sharers), *split.excluded)
    return split.everyone and not expense.void and not roster.is_among(member.id, named)


def _is_offered(roster: Roster, member: Member, expense: Expense) -> bool:
    """A bill by days lived has all its residents, and a forgotten member's share cannot move."""
    return _has_missed(roster, member, expense) and not any(
        portion.by_days_lived or roster.successor(portion.who).is_forgotten
        for portion in expense.terms.split.sharers
    )
