"""Telegram's limits on sending, kept in the database so that they hold across processes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

ALL = 0

# At most this many sends in this time. Each time has a margin for delays on the way.
Limit = tuple[int, timedelta]
OVERALL: list[Limit] = [(30, timedelta(seconds=1.25))]
PRIVATE: list[Limit] = [(1, timedelta(seconds=1.05))]

# A group's 20 sends in 61 seconds are spread: after a burst, one goes every 3.8 seconds.
PER_MINUTE = 20
BURST = 5
STEP = timedelta(seconds=61) / (PER_MINUTE - BURST + 1)
GROUP: list[Limit] = [
    *PRIVATE,
    *((count, STEP * (count - BURST + 1)) for count in range(BURST, PER_MINUTE + 1)),
]

# Every sender locks the row for all chats first, so two cannot deadlock.
_LOCK = text(f"""
    INSERT INTO recent_sends AS sends VALUES ({ALL}, '{{}}'), (:chat_id, '{{}}')
    ON CONFLICT (chat_id) DO UPDATE SET sent_at = sends.sent_at
    RETURNING sent_at, quits_now() AS now
""")

_COUNT = text(f"""
    UPDATE recent_sends SET sent_at = (CAST(:now AS timestamptz) || sent_at)[1 : {OVERALL[0][0]}]
    WHERE chat_id IN ({ALL}, :chat_id)
""")

_FORGET_OLD = text("""
    DELETE FROM recent_sends WHERE chat_id IN (
        SELECT chat_id FROM recent_sends
        WHERE coalesce(sent_at[1] < (SELECT quits_now()) - interval '2 minutes', true)
        FOR UPDATE SKIP LOCKED
    )
""")


@dataclass(frozen=True, slots=True)
class Pace:
    """One chat's sends before this one, the newest first."""

    latest: Sequence[datetime]
    limits: Sequence[Limit]
    now: datetime

    def times(self, count: int) -> list[timedelta]:
        """How soon each of the next sends may go."""
        sends = [*self.latest]
        for _ in range(count):
            ends = [sends[most - 1] + window for most, window in self.limits if len(sends) >= most]
            sends.insert(0, max([self.now, *ends]))
        return [at - self.now for at in reversed(sends[:count])]


async def take_slot(connection: AsyncConnection, chat_id: int) -> Pace | timedelta:
    """The time to wait or, if the send may go now and has been counted, the chat's pace."""
    overall, own = (await connection.execute(_LOCK, {"chat_id": chat_id})).all()
    pace = Pace(own.sent_at, PRIVATE if chat_id > 0 else GROUP, own.now)
    if wait := max(pace.times(1) + Pace(overall.sent_at, OVERALL, own.now).times(1)):
        return wait
    await connection.execute(_COUNT, {"chat_id": chat_id, "now": own.now})
    return pace


async def forget_old(connection: AsyncConnection) -> None:
    await connection.execute(_FORGET_OLD)
