"""How far behind the bot is, for `quits status` and /metrics."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

_BACKLOG = text("""
    SELECT * FROM
        (SELECT count(*), coalesce(quits_now() - min(received_at), '0')
         FROM inbox WHERE state = 'pending') AS inbox,
        (SELECT count(*), coalesce(quits_now() - min(queued_at), '0') FROM outbox) AS outbox,
        (SELECT count(*) FROM inbox WHERE state = 'parked') AS parked,
        (SELECT clock_timestamp() - beat_at FROM heartbeat) AS silence
""")


@dataclass(frozen=True, slots=True)
class Queue:
    count: int
    oldest: timedelta


@dataclass(frozen=True, slots=True)
class Backlog:
    inbox: Queue
    outbox: Queue
    parked_count: int
    # None until Telegram is first heard.
    silence: timedelta | None


async def backlog(connection: AsyncConnection) -> Backlog:
    row = (await connection.execute(_BACKLOG)).one()
    return Backlog(Queue(*row[:2]), Queue(*row[2:4]), *row[4:])
