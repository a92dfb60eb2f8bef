"""How each user wants to be paid. The details are the user's own, and belong to no group."""

from collections.abc import Collection
from dataclasses import asdict

from sqlalchemy import BigInteger, Table, Text, delete, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.store.clock import NOW
from domain.core.store.tables import Moment, key, metadata, optional, required
from domain.payments.model.payto import PayTo, SavedPayTo, Scheme

pay_details = Table(
    "pay_details",
    metadata,
    key("user_id", BigInteger),
    required("scheme", Text),
    required("address", Text),
    optional("holder", Text),
    optional("bic", Text),
    optional("note", Text),
    required("changed_at", Moment),
)


async def load(connection: AsyncConnection, user_ids: Collection[int]) -> dict[int, SavedPayTo]:
    rows = await connection.execute(select(pay_details).where(pay_details.c.user_id.in_(user_ids)))
    return {
        row.user_id: SavedPayTo(
            PayTo(Scheme(row.scheme), row.address, row.holder, row.bic, row.note), row.changed_at
        )
        for row in rows
    }


async def save(connection: AsyncConnection, user_id: int, details: PayTo) -> None:
    values = {**asdict(details), "changed_at": NOW}
    new = insert(pay_details).values(user_id=user_id, **values)
    await connection.execute(new.on_conflict_do_update(index_elements=["user_id"], set_=values))


async def remove(connection: AsyncConnection, user_id: int) -> None:
    await connection.execute(delete(pay_details).where(pay_details.c.user_id == user_id))
