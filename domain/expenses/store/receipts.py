"""The photos and documents that are kept with expenses."""

from collections.abc import Collection, Iterable

from sqlalchemy import BigInteger, Integer, Table, Text, func, select
from sqlalchemy.dialects.postgresql import insert

from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, required
from domain.expenses.model.expenses import Receipt

receipts = Table(
    "receipts",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("number", Integer),
    required("file_id", Text),
    required("kind", Text),
)


async def add(scope: Scope, added: Iterable[tuple[int, str, str]]) -> None:
    """Each is an expense's number, a file's id and its kind."""
    rows = [
        {"group_id": scope.group_id, "number": number, "file_id": file_id, "kind": kind}
        for number, file_id, kind in added
    ]
    if rows:
        await scope.connection.execute(insert(receipts).on_conflict_do_nothing(), rows)


async def of_expense(scope: Scope, number: int) -> list[Receipt]:
    kept = select(receipts).filter_by(group_id=scope.group_id, number=number)
    return [Receipt(row.file_id, row.kind) for row in await scope.run(kept.order_by(receipts.c.id))]


async def among(scope: Scope, numbers: Collection[int]) -> set[int]:
    """The numbers of those expenses that have a receipt."""
    ours = select(receipts.c.number).filter_by(group_id=scope.group_id)
    return set((await scope.run(ours.where(receipts.c.number == func.any([*numbers])))).scalars())
