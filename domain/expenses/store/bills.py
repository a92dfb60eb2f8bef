"""Itemised bills."""

from pydantic import TypeAdapter
from sqlalchemy import BigInteger, Table, Text, delete, exists, select, update
from sqlalchemy.dialects.postgresql import JSONB, insert

from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, required
from domain.expenses.model.bills import Bill
from domain.expenses.store.expenses import expenses
from domain.people.store.trips import trips

bills = Table(
    "bills",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("origin", Text),
    required("content", JSONB),
)

_BILL = TypeAdapter(Bill)


async def create(scope: Scope, origin: str, bill: Bill) -> int | None:
    """None if this message already has its bill."""
    content = _BILL.dump_python(bill, mode="json")
    new = insert(bills).values(group_id=scope.group_id, origin=origin, content=content)
    return (await scope.run(new.on_conflict_do_nothing().returning(bills.c.id))).scalar()


async def id_of(scope: Scope, origin: str) -> int | None:
    found = select(bills.c.id).filter_by(group_id=scope.group_id, origin=origin)
    return (await scope.run(found)).scalar()


async def lock(scope: Scope, bill_id: int) -> Bill | None:
    """This lock comes before the idempotency key of the expense that the bill becomes."""
    found = select(bills.c.content).filter_by(group_id=scope.group_id, id=bill_id)
    content = (await scope.run(found.with_for_update(key_share=True))).scalar()
    return _BILL.validate_python(content) if content else None


async def save(scope: Scope, bill_id: int, bill: Bill) -> Bill:
    ours = update(bills).filter_by(group_id=scope.group_id, id=bill_id)
    await scope.run(ours.values(content=_BILL.dump_python(bill, mode="json")))
    return bill


async def open_ones(scope: Scope) -> dict[int, Bill]:
    rows = await scope.run(select(bills).where(bills.c.group_id == scope.group_id))
    return {row.id: bill for row in rows if (bill := _BILL.validate_python(row.content)).is_open}


async def take_over(scope: Scope, bill_id: int, bill: Bill) -> None:
    """Move a bill here from another group. It keeps its id, so its buttons still work."""
    await scope.run(update(bills).where(bills.c.id == bill_id).values(group_id=scope.group_id))
    await save(scope, bill_id, bill)


async def remove_trip_if_unused(scope: Scope, trip_id: int) -> None:
    """An undone expense still belongs to its trip, and so does an open bill."""
    is_used = exists().where(expenses.c.trip_id == trip_id) | exists().where(
        bills.c.group_id == scope.group_id, bills.c.content["trip_id"].as_integer() == trip_id
    )
    await scope.run(delete(trips).where(trips.c.id == trip_id, ~is_used))
