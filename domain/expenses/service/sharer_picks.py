"""Ticking an expense's sharers on its card. Nothing changes until the ticks are saved."""

from dataclasses import replace

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.splits import Portion
from domain.expenses.service import sharing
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


async def shared_by(tx: GroupTransaction, terms: Terms, picked: set[int]) -> Terms:
    """Those who stay keep their weights, unless anyone had a part of their own."""
    split = terms.split
    was = {tx.roster.successor(portion.who).id: portion for portion in split.sharers}
    if picked == was.keys():
        return terms
    kept = {who: was[who] for who in was if who in picked and split.is_by_heads}
    new = (Portion(who) for who in sorted(picked - kept.keys()))
    split = replace(
        split,
        sharers=(*kept.values(), *await sharing.weighed(tx, new, split.period)),
        excluded=tuple(sorted({*split.excluded, *was} - picked)),
    )
    return replace(terms, split=split)
