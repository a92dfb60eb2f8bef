"""Ticking an expense's sharers on its card. Nothing changes until the ticks are saved."""

from dataclasses import replace

from domain.core.service.transaction import GroupTransaction
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.splits import Portion
from domain.expenses.service import sharing
from domain.expenses.store import sharer_picks


async def start(tx: GroupTransaction, expense: Expense) -> set[int]:
    picked = {tx.roster.successor(sharer).id for sharer in expense.division.shares}
    await sharer_picks.save(tx, expense.number, picked)
    return picked


async def of(tx: GroupTransaction, expense: Expense) -> set[int]:
    return await sharer_picks.load(tx, expense.number)


async def tick(tx: GroupTransaction, expense: Expense, member_id: int, *, is_on: bool) -> set[int]:
    picked = await of(tx, expense)
    picked = picked | {member_id} if is_on else picked - {member_id}
    await sharer_picks.save(tx, expense.number, picked)
    return picked


async def terms_as_picked(tx: GroupTransaction, expense: Expense) -> Terms:
    return await shared_by(tx, expense.terms, await of(tx, expense))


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
