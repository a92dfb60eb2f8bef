"""Adding someone to the recent "everyone" expenses that they joined too late for."""

from datetime import timedelta

from domain.core.model import rights
from domain.core.model.actors import Actor, Role
from domain.core.model.members import Member, Roster
from domain.core.service.idempotency import idempotent
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.expenses import Expense, Terms, owner_roles
from domain.expenses.model.refusals import NothingMissed, NotYourOffer
from domain.expenses.model.splits import Portion
from domain.expenses.service import saving
from domain.expenses.service.expenses import find
from domain.expenses.service.sharing import Presence
from domain.expenses.store import expenses
from domain.people.service import members

RECENT = timedelta(days=14)
MOST_OFFERED = 30


async def missed_by(tx: GroupTransaction, member: Member) -> list[Expense]:
    """Oldest first."""
    return [
        expense
        for expense in reversed(await expenses.latest(tx, MOST_OFFERED))
        if expense.recorded_at > tx.now - RECENT and _is_offered(tx.roster, member, expense)
    ]


async def still_missed_by(
    tx: GroupTransaction, member: Member, first: int, last: int
) -> list[Expense]:
    """Those that the member still misses, of the offered numbers from `first` to `last`."""
    offered = await expenses.load(tx, range(first, min(last + 1, first + MOST_OFFERED)))
    return [expense for expense in offered if _is_offered(tx.roster, member, expense)]


async def find_offer(
    tx: GroupTransaction, actor: Actor, member: Member, first: int, last: int
) -> list[int]:
    """The numbers of the offered expenses that the actor may add the newcomer to."""
    missed = await still_missed_by(tx, member, first, last)
    if not (missed and member.has_joined):
        raise NothingMissed(member.id)

    def may_decide(expense: Expense) -> bool:
        roles = owner_roles(actor.member_id, expense.author_id, (), tx.roster)
        return rights.ADD_NEWCOMER.allows(
            actor, {Role.SELF} if actor.member_id == member.id else roles
        )

    if numbers := [expense.number for expense in missed if may_decide(expense)]:
        return numbers
    raise NotYourOffer(member.id)


@use_case(rights.ADD_NEWCOMER)
@idempotent("catch up")
async def catch_up(
    tx: GroupTransaction, actor: Actor, member_id: int, first: int, last: int
) -> list[int]:
    member = tx.roster.successor(member_id)
    return await _add(tx, actor, member, await find_offer(tx, actor, member, first, last))


@use_case(rights.TAKE_PART)
@idempotent("opt in")
async def opt_in(tx: GroupTransaction, actor: Actor, number: int) -> None:
    """The actor joins the group if they have not, and shares this expense if they missed it."""
    expense, member = await find(tx, number), tx.roster[actor.id]
    if not member.is_active:
        await members.join(tx, member)
    if _has_missed(tx.roster, member, expense):
        await _add(tx, actor, member, [number])
    elif member.is_active:
        raise NothingMissed(member.id)


async def _add(tx: GroupTransaction, actor: Actor, member: Member, numbers: list[int]) -> list[int]:
    presence = await Presence.load(tx)

    def with_member(expense: Expense) -> Terms:
        if not _has_missed(tx.roster, member, expense):
            raise NothingMissed(member.id)
        split = expense.terms.split
        portion = presence.weighed(Portion(member.id), split.period)
        return expense.terms.with_sharers(*split.sharers, portion)

    return await saving.revise(tx, actor.id, numbers, with_member)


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
