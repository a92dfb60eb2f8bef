"""Keeping a queue's row while waiting on the network, with no transaction open.

A lease is short and renewed, so the row of a killed process is free again within seconds.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from sqlalchemy import Table, text
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncEngine

LEASE_END = "clock_timestamp() + interval '3.5 seconds'"
RENEW_SECONDS = 1

IS_READY = """
    not_before <= (SELECT quits_now())
    AND (leased_until IS NULL OR leased_until < clock_timestamp())
"""


@asynccontextmanager
async def renewed(engine: AsyncEngine, queue: Table, row_id: int) -> AsyncIterator[None]:
    renewal = asyncio.create_task(_renew(engine, queue, row_id))
    try:
        yield
    finally:
        renewal.cancel()


async def _renew(engine: AsyncEngine, queue: Table, row_id: int) -> None:
    async def extend() -> None:
        statement = text(f"""
            UPDATE {queue.name} SET leased_until = {LEASE_END}
            WHERE id = :id AND leased_until IS NOT NULL
        """)
        # If the lease lapses the work may be repeated, which both queues allow for.
        with suppress(SQLAlchemyError):
            async with engine.begin() as connection:
                await connection.execute(statement, {"id": row_id})

    while True:
        await asyncio.sleep(RENEW_SECONDS)
        await asyncio.shield(extend())
