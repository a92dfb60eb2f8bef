"""Ticking an expense's sharers on its card. Nothing changes until the ticks are saved."""

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.expenses import Expense
from domain.expenses.service.expenses import require_may_change
from domain.expenses.store import sharer_picks


@use_case(rights.CHANGE_EXPENSE)
async def start(tx: GroupTransaction, actor: Actor, expense: Expense) -> set[int]:
    require_may_change(tx, actor, expense)
    picked = {tx.roster.successor(sharer).id for sharer in expense.division.shares}
    await sharer_picks.save(tx, expense.number, picked)
    return picked


async def of(tx: GroupTransaction, expense: Expense) -> set[int]:
    return await sharer_picks.load(tx, expense.number)


@use_case(rights.CHANGE_EXPENSE)
async def tick(
    tx: GroupTransaction, actor: Actor, expense: Expense, member_id: int, *, is_on: bool
) -> set[int]:
    require_may_change(tx, actor, expense)
    picked = await of(tx, expense)
    picked = picked | {member_id} if is_on else picked - {member_id}
    await sharer_picks.save(tx, expense.number, picked)
    return picked
