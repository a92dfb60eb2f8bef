"""Ticking an expense's sharers on its card. Nothing changes until the ticks are saved."""

from dataclasses import replace

from domain.core.service.transaction import Work
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.splits import Portion
from domain.expenses.service import sharing
from domain.expenses.store import sharer_picks


async def start(work: Work, expense: Expense) -> set[int]:
    picked = {work.roster.successor(sharer).id for sharer in expense.division.shares}
    await sharer_picks.save(work, expense.number, picked)
    return picked


async def of(work: Work, expense: Expense) -> set[int]:
    return await sharer_picks.load(work, expense.number)


async def tick(work: Work, expense: Expense, member_id: int, *, is_on: bool) -> set[int]:
    picked = await of(work, expense)
    picked = picked | {member_id} if is_on else picked - {member_id}
    await sharer_picks.save(work, expense.number, picked)
    return picked


async def terms_as_picked(work: Work, expense: Expense) -> Terms:
    return await shared_by(work, expense.terms, await of(work, expense))


async def shared_by(work: Work, terms: Terms, picked: set[int]) -> Terms:
    """Those who stay keep their weights, unless anyone had a part of their own."""
    split = terms.split
    was = {work.roster.successor(portion.who).id: portion for portion in split.sharers}
    if picked == was.keys():
        return terms
    kept = {who: was[who] for who in was if who in picked and split.is_by_heads}
    new = (Portion(who) for who in sorted(picked - kept.keys()))
    split = replace(
        split,
        sharers=(*kept.values(), *await sharing.weighed(work, new, split.period)),
        excluded=tuple(sorted({*split.excluded, *was} - picked)),
    )
    return replace(terms, split=split)
