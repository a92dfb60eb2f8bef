"""When the bot last heard Telegram. It is kept in real time, which no shift of the clock moves."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

INTERVALS_IN_AN_OUTAGE = 3

_IS_RECENT = (
    "(SELECT beat_at IS NULL OR beat_at > clock_timestamp() - :outage_after FROM heartbeat)"
)

# Nothing expires until a beat has extended the deadlines by the length of the outage.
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
    """Shorter where holds are short, so that an outage too brief to notice costs little of one."""
    return min(max(hold / 100, timedelta(seconds=0.5)), timedelta(seconds=10))


def outage_after(hold: timedelta) -> timedelta:
    return interval(hold) * INTERVALS_IN_AN_OUTAGE


async def record(connection: AsyncConnection) -> Gap:
    """The silence that this beat ends. Of many processes, only the first sees an outage."""
    return Gap(*(await connection.execute(_RECORD)).one())


async def may_work(connection: AsyncConnection, hold: timedelta) -> bool:
    values = {"outage_after": outage_after(hold)}
    return bool(await connection.scalar(text(f"SELECT {MAY_WORK}"), values))


async def is_recent(connection: AsyncConnection, hold: timedelta) -> bool:
    """False during an outage, and until a beat has made up for it."""
    values = {"outage_after": outage_after(hold)}
    return bool(await connection.scalar(text(f"SELECT {_IS_RECENT}"), values))
