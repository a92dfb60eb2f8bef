"""Expenses that were recorded together. A batch goes by the number of its first."""

from collections.abc import Collection, Sequence

from sqlalchemy import BigInteger, Integer, Table, func, insert, select

from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, required
from domain.expenses.model.expenses import Expense
from domain.expenses.store import expenses

expense_batches = Table(
    "expense_batches",
    metadata,
    key("group_id", BigInteger),
    key("number", Integer),
    required("first_number", Integer),
)


async def keep(scope: Scope, numbers: Sequence[int]) -> None:
    rows = [(scope.group_id, number, numbers[0]) for number in numbers]
    await scope.run(insert(expense_batches).values(rows))


async def holding(scope: Scope, numbers: Collection[int]) -> list[list[Expense]]:
    """Each batch that holds one of these expenses."""
    batches = expense_batches.c
    wanted = expense_batches.alias().c
    firsts = select(wanted.first_number).where(
        wanted.group_id == scope.group_id, wanted.number == func.any(list(numbers))
    )
    found = await scope.run(
        select(func.array_agg(batches.number))
        .where(batches.group_id == scope.group_id, batches.first_number.in_(firsts))
        .group_by(batches.first_number)
    )
    return [await expenses.load(scope, batch) for batch in found.scalars().all()]
