"""Not me: leaving an expense at once while it is fresh, and later with its payer's agreement."""

from dataclasses import replace
from datetime import timedelta

from domain.core.model.actors import Actor, Role
from domain.core.model.members import Roster
from domain.core.model.stand_ins import roles_of
from domain.core.service.transaction import GroupTransaction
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


async def opt_out(tx: GroupTransaction, actor: Actor, expense: Expense) -> bool:
    """False if it now waits for the payer."""
    member_id = actor.member_id
    assert member_id is not None
    _without(expense, member_id, tx.roster)
    if not _is_payer(tx, actor, expense) and (
        tx.now - expense.recorded_at > FREE_FOR
        or await objections.payment_since(tx, expense.recorded_at)
    ):
        if not await objections.make(tx, expense.number, expense.version, member_id):
            raise AlreadyObjected(expense.number)
        return False
    await _take_out(tx, actor, expense.number, member_id)
    return True


async def answer(
    tx: GroupTransaction, actor: Actor, expense: Expense, member_id: int, *, agrees: bool
) -> None:
    speaks_for_payer = _is_payer(tx, actor, expense) or any(
        Role.RECIPIENT in roles_of(actor.member_id, member_id, payer, tx.roster, confirming=agrees)
        for payer in expense.division.paid
    )
    if not speaks_for_payer:
        raise OnlyPayerAgrees(tuple(expense.division.paid))
    if agrees:
        _without(expense, member_id, tx.roster)
    if not await objections.answer(tx, expense.number, member_id):
        raise NoObjection
    if agrees:
        await _take_out(tx, actor, expense.number, member_id)


def _is_payer(tx: GroupTransaction, actor: Actor, expense: Expense) -> bool:
    return tx.roster.is_among(actor.member_id, expense.division.paid)


async def _take_out(tx: GroupTransaction, actor: Actor, number: int, member_id: int) -> None:
    def revision(expense: Expense) -> Terms | None:
        return _without(expense, member_id, tx.roster)

    await expenses.revise(tx, actor, [number], revision, ("not me", number, member_id))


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
