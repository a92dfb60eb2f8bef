"""Not me: leaving an expense at once while it is fresh, and later with its payer's agreement."""

from dataclasses import replace
from datetime import timedelta

from domain.core.model.members import Roster
from domain.core.model.roles import Role, roles_of
from domain.core.service.idempotency import Act
from domain.core.service.transaction import Work
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.refusals import (
    AlreadyObjected,
    CannotOptOut,
    ExpenseIsVoid,
    NoObjection,
    NotASharer,
    OnlyPayerAgrees,
)
from domain.expenses.service import expenses
from domain.expenses.store import objections

FREE_FOR = timedelta(hours=24)


async def opt_out(work: Work, act: Act, expense: Expense) -> bool:
    """False if it now waits for the payer."""
    member_id = act.actor_id
    assert member_id is not None
    _without(expense, member_id, work.roster)
    if not _is_payer(work, act, expense) and (
        work.now - expense.recorded_at > FREE_FOR
        or await objections.payment_since(work, expense.recorded_at)
    ):
        if not await objections.make(work, expense.number, expense.version, member_id):
            raise AlreadyObjected(expense.number)
        return False
    await _take_out(work, act, expense.number, member_id)
    return True


async def answer(work: Work, act: Act, expense: Expense, member_id: int, *, agrees: bool) -> None:
    speaks_for_payer = _is_payer(work, act, expense) or any(
        Role.RECIPIENT in roles_of(act.actor_id, member_id, payer, work.roster, confirming=agrees)
        for payer in expense.division.paid
    )
    if not speaks_for_payer:
        raise OnlyPayerAgrees(tuple(expense.division.paid))
    if agrees:
        _without(expense, member_id, work.roster)
    if not await objections.answer(work, expense.number, member_id):
        raise NoObjection
    if agrees:
        await _take_out(work, act, expense.number, member_id)


def _is_payer(work: Work, act: Act, expense: Expense) -> bool:
    return work.roster.is_among(act.actor_id, expense.division.paid)


async def _take_out(work: Work, act: Act, number: int, member_id: int) -> None:
    def revision(expense: Expense) -> Terms | None:
        return _without(expense, member_id, work.roster)

    await expenses.revise(work, act, [number], revision, ("not me", number, member_id))


def _without(expense: Expense, member_id: int, roster: Roster) -> Terms | None:
    """None voids it: nobody takes over a debt."""
    if expense.void:
        raise ExpenseIsVoid(expense.number)
    split = expense.terms.split
    others = tuple(each for each in split.sharers if roster.successor(each.who).id != member_id)
    if len(others) == len(split.sharers):
        raise NotASharer(expense.number, member_id)
    if split.debt:
        return None
    mine = set(split.sharers) - set(others)
    has_own_part = not all(each.is_a_head for each in mine)
    if has_own_part or not any(each.shares_the_rest and each.weight != 0 for each in others):
        raise CannotOptOut(expense.number)
    split = replace(split, sharers=others, excluded=(*split.excluded, member_id))
    return replace(expense.terms, split=split)
