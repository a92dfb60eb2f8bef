"""What the inbox and the outbox share: wake-ups, leases on their rows, and their backlog."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Table, text
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

_BACKLOG = text("""
    SELECT * FROM
        (SELECT count(*), coalesce(quits_now() - min(received_at), '0')
         FROM inbox WHERE state = 'pending') AS inbox,
        (SELECT count(*), coalesce(quits_now() - min(queued_at), '0') FROM outbox) AS outbox,
        (SELECT count(*) FROM inbox WHERE state = 'parked') AS parked,
        (SELECT clock_timestamp() - beat_at FROM heartbeat) AS silence
""")

# Polling finds the rows that another process wrote, and leases that have expired.
POLL_SECONDS = 1

# A lease is short and renewed, so the row of a killed process is free again within seconds.
LEASE_END = "clock_timestamp() + interval '3.5 seconds'"
RENEW_SECONDS = 1

IS_READY = """
    not_before <= (SELECT quits_now())
    AND (leased_until IS NULL OR leased_until < clock_timestamp())
"""


class Wakeup:
    """Wakes the loops that wait for rows, so that no work waits for a timer."""

    def __init__(self, listeners: int = 1) -> None:
        self._signals: asyncio.Queue[None] = asyncio.Queue(listeners)

    def notify(self, listeners: int = 1) -> None:
        with suppress(asyncio.QueueFull):
            for _ in range(listeners):
                self._signals.put_nowait(None)

    def notify_after(self, seconds: float) -> None:
        asyncio.get_running_loop().call_later(seconds, self.notify)

    async def wait(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(POLL_SECONDS):
                await self._signals.get()


@dataclass(frozen=True, slots=True)
class Queue:
    count: int
    oldest: timedelta


@dataclass(frozen=True, slots=True)
class Backlog:
    inbox: Queue
    outbox: Queue
    parked_count: int
    # The time since the last heartbeat, or None before the first.
    silence: timedelta | None


async def backlog(connection: AsyncConnection) -> Backlog:
    row = (await connection.execute(_BACKLOG)).one()
    return Backlog(Queue(*row[:2]), Queue(*row[2:4]), *row[4:])


@asynccontextmanager
async def keeping_lease(engine: AsyncEngine, queue: Table, row_id: int) -> AsyncIterator[None]:
    """Keep a row while waiting on the network, with no transaction open."""
    renewal = asyncio.create_task(_renew_lease(engine, queue, row_id))
    try:
        yield
    finally:
        renewal.cancel()


async def _renew_lease(engine: AsyncEngine, queue: Table, row_id: int) -> None:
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
