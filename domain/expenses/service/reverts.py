"""Taking back a member's own change of an expense."""

from collections.abc import Collection, Mapping

from domain.core.model.actors import Actor
from domain.core.service.idempotency import idempotent
from domain.core.service.transaction import GroupTransaction
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.refusals import ExpenseChanged
from domain.expenses.service.saving import revise
from domain.expenses.store import expenses


@idempotent("revert")
async def revert(tx: GroupTransaction, actor: Actor, made: Mapping[int, int]) -> list[int]:
    """Return each expense to how it stood before the version in `made`, by number.

    An expense that was added is voided, whatever has happened to it since. Any other change is
    taken back only while it still stands, so that nobody else's later change is lost.
    """
    versions = await versions_of(tx, made)

    def revision(expense: Expense) -> Terms | None:
        number, version = expense.number, made[expense.number]
        if version == 1:
            return None
        if versions[number, version].current_terms != expense.current_terms:
            raise ExpenseChanged(number)
        return versions[number, version - 1].current_terms

    return await revise(tx, actor.id, made, revision)


async def versions_of(
    tx: GroupTransaction, numbers: Collection[int]
) -> dict[tuple[int, int], Expense]:
    """By number and version. The current ones are read first, so that none is missed."""
    known = [*await expenses.load(tx, numbers), *await expenses.earlier_versions(tx, numbers)]
    return {(each.number, each.version): each for each in known}
