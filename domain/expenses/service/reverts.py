"""Taking back a member's own change of an expense."""

from collections.abc import Collection, Mapping

from domain.core.model.actors import Actor
from domain.core.service.idempotency import Outcome
from domain.core.service.transaction import GroupTransaction
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.refusals import ExpenseChanged
from domain.expenses.service.expenses import revise
from domain.expenses.store import expenses


async def revert(tx: GroupTransaction, actor: Actor, made: Mapping[int, int]) -> Outcome[list[int]]:
    """Return each expense to how it stood before the version in `made`, by number.

    An expense that was added is voided, whatever has happened to it since. Any other change is
    taken back only while it still stands, so that nobody else's later change is lost.
    """
    versions = await versions_of(tx, made)

    def revision(expense: Expense) -> Terms | None:
        number, version = expense.number, made[expense.number]
        if version == 1:
            return None
        if _standing(versions[number, version]) != _standing(expense):
            raise ExpenseChanged(number)
        return _standing(versions[number, version - 1])

    return await revise(tx, actor, made, revision, ("revert", sorted(made.items())))


async def versions_of(
    tx: GroupTransaction, numbers: Collection[int]
) -> dict[tuple[int, int], Expense]:
    """By number and version. The current ones are read first, so that none is missed."""
    known = [*await expenses.load(tx, numbers), *await expenses.earlier_versions(tx, numbers)]
    return {(each.number, each.version): each for each in known}


def _standing(expense: Expense) -> Terms | None:
    return None if expense.void else expense.terms
