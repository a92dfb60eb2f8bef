"""Adding someone to the recent "everyone" expenses that they joined too late for."""

from collections.abc import Collection
from datetime import timedelta

from domain.core.model.actors import Actor
from domain.core.model.members import Member, Roster
from domain.core.service.idempotency import Outcome
from domain.core.service.transaction import GroupTransaction
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.refusals import NothingMissed
from domain.expenses.model.splits import Portion
from domain.expenses.service.expenses import revise
from domain.expenses.service.sharing import weighed
from domain.expenses.store import expenses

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
    """Of the expenses that were offered, from number `first` to `last`."""
    offered = await expenses.load(tx, range(first, min(last + 1, first + MOST_OFFERED)))
    return [expense for expense in offered if _is_offered(tx.roster, member, expense)]


async def catch_up(
    tx: GroupTransaction, actor: Actor, member: Member, numbers: Collection[int]
) -> Outcome[list[int]]:
    def with_member(expense: Expense) -> Terms:
        if not has_missed(tx.roster, member, expense):
            raise NothingMissed(member.id)
        split = expense.terms.split
        return expense.terms.with_sharers(*split.sharers, *portions[split.period])

    periods = {expense.terms.split.period for expense in await expenses.load(tx, numbers)}
    portions = {period: await weighed(tx, [Portion(member.id)], period) for period in periods}
    return await revise(tx, actor, numbers, with_member, ("catch up", member.id, sorted(numbers)))


def has_missed(roster: Roster, member: Member, expense: Expense) -> bool:
    split = expense.terms.split
    named = (*(portion.who for portion in split.sharers), *split.excluded)
    return split.everyone and not expense.void and not roster.is_among(member.id, named)


def _is_offered(roster: Roster, member: Member, expense: Expense) -> bool:
    """A bill by days lived already has all who lived there, and a forgotten share cannot change."""
    return has_missed(roster, member, expense) and not any(
        portion.by_days_lived or roster.successor(portion.who).is_forgotten
        for portion in expense.terms.split.sharers
    )
