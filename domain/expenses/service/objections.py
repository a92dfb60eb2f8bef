"""Not me: a sharer leaves a fresh expense at once, and an older one if its payer agrees."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from domain.core.model import rights
from domain.core.model.actors import Actor, Role, roles_of
from domain.core.model.members import Roster
from domain.core.service.idempotency import idempotent
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.refusals import (
    AlreadyObjected,
    CannotOptOut,
    ExpenseIsVoid,
    NoObjection,
    NotASharer,
    OnlyPayerAgrees,
)
from domain.expenses.service import expenses, saving
from domain.expenses.store import sharers

FREE_FOR = timedelta(hours=24)


@use_case(rights.TAKE_PART)
@idempotent("not me")
async def opt_out(tx: GroupTransaction, actor: Actor, number: int) -> bool:
    """False if it now waits for the payer."""
    expense, without_actor = await expenses.find(tx, number), partial(_without, tx.roster, actor.id)
    without_actor(expense)
    if not _is_payer(tx, actor, expense) and (
        tx.now - expense.recorded_at > FREE_FOR
        or await sharers.payment_since(tx, expense.recorded_at)
    ):
        if not await sharers.add_objection(tx, number, expense.version, actor.id):
            raise AlreadyObjected(number)
        return False
    await saving.revise(tx, actor.id, [number], without_actor)
    return True


@use_case(rights.ANSWER_OBJECTION)
@idempotent("answer objection")
async def answer(
    tx: GroupTransaction, actor: Actor, number: int, member_id: int, agrees: bool
) -> None:
    expense = await expenses.find(tx, number)
    without_member = partial(_without, tx.roster, member_id)
    speaks_for_payer = _is_payer(tx, actor, expense) or any(
        Role.RECIPIENT in roles_of(actor.id, member_id, payer, tx.roster, confirming=agrees)
        for payer in expense.division.paid
    )
    refusal = OnlyPayerAgrees(tuple(expense.division.paid))
    rights.ANSWER_OBJECTION.require(actor, {Role.PAYER} if speaks_for_payer else set(), refusal)
    if agrees:
        without_member(expense)
    if not await sharers.answer_objection(tx, number, member_id):
        raise NoObjection
    if agrees:
        await saving.revise(tx, actor.id, [number], without_member)


def _is_payer(tx: GroupTransaction, actor: Actor, expense: Expense) -> bool:
    return tx.roster.is_among(actor.member_id, expense.division.paid)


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
