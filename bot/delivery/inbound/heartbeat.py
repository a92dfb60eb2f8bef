"""When the bot last reached Telegram, in real time: shifting the clock does not move it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

INTERVALS_IN_AN_OUTAGE = 3

_IS_RECENT = (
    "(SELECT beat_at IS NULL OR beat_at > clock_timestamp() - :outage_after FROM heartbeat)"
)

# Don't expire anything until the heartbeat has extended the deadlines by the outage's length.
MAY_WORK = f"""(
    {_IS_RECENT} OR NOT EXISTS (SELECT FROM settlements WHERE expires_at <= (SELECT quits_now()))
)"""

_RECORD = text("""
    UPDATE heartbeat SET beat_at = clock_timestamp()
    FROM (SELECT beat_at FROM heartbeat FOR NO KEY UPDATE) AS last
    RETURNING coalesce(heartbeat.beat_at - last.beat_at, '0'), quits_now()
""")


@dataclass(frozen=True, slots=True)
class Gap:
    length: timedelta
    ended_at: datetime

    @property
    def began_at(self) -> datetime:
        return self.ended_at - self.length


def interval(hold: timedelta) -> timedelta:
    """At most 1% of a hold, within bounds, so that an undetected outage costs little of it."""
    return min(max(hold / 100, timedelta(seconds=0.5)), timedelta(seconds=10))


def outage_after(hold: timedelta) -> timedelta:
    return interval(hold) * INTERVALS_IN_AN_OUTAGE


async def record(connection: AsyncConnection) -> Gap:
    """Returns the time since the last heartbeat. Only the first process sees an outage."""
    return Gap(*(await connection.execute(_RECORD)).one())


async def may_work(connection: AsyncConnection, hold: timedelta) -> bool:
    values = {"outage_after": outage_after(hold)}
    return bool(await connection.scalar(text(f"SELECT {MAY_WORK}"), values))


async def is_recent(connection: AsyncConnection, hold: timedelta) -> bool:
    """False during an outage, and until the next heartbeat has extended the deadlines."""
    values = {"outage_after": outage_after(hold)}
    return bool(await connection.scalar(text(f"SELECT {_IS_RECENT}"), values))
