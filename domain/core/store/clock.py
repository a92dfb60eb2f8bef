"""The one clock, which is the database's."""

from datetime import datetime, timedelta

from sqlalchemy import func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.store.tables import Moment, clock

# As a subquery it is read once for a statement, which lets an index serve the comparison.
NOW = select(func.quits_now(type_=Moment)).scalar_subquery()


async def read(connection: AsyncConnection) -> datetime:
    now: datetime = (await connection.execute(select(NOW))).scalar_one()
    return now


async def skip(connection: AsyncConnection, time: timedelta) -> timedelta:
    """Move the clock on, for the tests and the demo. Returns how far ahead it now is."""
    moved = update(clock).values(shift=clock.c.shift + time).returning(clock.c.shift)
    shift: timedelta = (await connection.execute(moved)).scalar_one()
    return shift
