"""Taking back a member's own change of an expense."""

from collections.abc import Collection, Mapping

from domain.core.service.idempotency import Act, Outcome
from domain.core.service.transaction import Work
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.refusals import ExpenseChanged
from domain.expenses.service.expenses import revise
from domain.expenses.store import expenses


async def revert(work: Work, act: Act, made: Mapping[int, int]) -> Outcome[list[int]]:
    """Return each expense to how it stood before the version in `made`, by number.

    An expense that was added is voided, whatever has happened to it since. Any other change is
    taken back only while it still stands, so that nobody else's later change is lost.
    """
    versions = await versions_of(work, made)

    def revision(expense: Expense) -> Terms | None:
        number, version = expense.number, made[expense.number]
        if version == 1:
            return None
        if _standing(versions[number, version]) != _standing(expense):
            raise ExpenseChanged(number)
        return _standing(versions[number, version - 1])

    return await revise(work, act, made, revision, ("revert", sorted(made.items())))


async def versions_of(work: Work, numbers: Collection[int]) -> dict[tuple[int, int], Expense]:
    """By number and version. The current ones are read first, so that none is missed."""
    known = [*await expenses.load(work, numbers), *await expenses.earlier_versions(work, numbers)]
    return {(each.number, each.version): each for each in known}


def _standing(expense: Expense) -> Terms | None:
    return None if expense.void else expense.terms
