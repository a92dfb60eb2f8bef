"""Telegram's limits on sending, kept in the database so that they hold across processes."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.tables import recent_sends

ALL_CHATS = 0

# At most this many sends in this time. Each time has a margin for delays on the way.
Limit = tuple[int, timedelta]
OVERALL: list[Limit] = [(30, timedelta(seconds=1.1))]
PRIVATE: list[Limit] = [(1, timedelta(seconds=1.05))]
GROUP: list[Limit] = [*PRIVATE, (20, timedelta(seconds=61))]

# Every sender takes the row of all chats first, so two cannot deadlock.
_LOCK = text(f"""
    INSERT INTO recent_sends AS sends VALUES ({ALL_CHATS}, '{{}}'), (:chat_id, '{{}}')
    ON CONFLICT (chat_id) DO UPDATE SET sent_at = sends.sent_at
    RETURNING chat_id, sent_at, quits_now() AS now
""")


async def take_slot(connection: AsyncConnection, chat_id: int) -> timedelta:
    """Zero if the send may go now, and has been counted. Else how long it must wait."""
    rows = (await connection.execute(_LOCK, {"chat_id": chat_id})).all()
    now = rows[-1].now
    wait = max(time_to_wait(row.sent_at, _limits_of(row.chat_id), now) for row in rows)
    if not wait:
        for row in rows:
            most = max(count for count, _ in _limits_of(row.chat_id))
            its_row = update(recent_sends).where(recent_sends.c.chat_id == row.chat_id)
            await connection.execute(its_row, {"sent_at": [*row.sent_at, now][-most:]})
    return wait


def time_to_wait(sent_at: Sequence[datetime], limits: Sequence[Limit], now: datetime) -> timedelta:
    waits = [sent_at[-count] + window - now for count, window in limits if len(sent_at) >= count]
    return max([timedelta(0), *waits])


def _limits_of(chat_id: int) -> list[Limit]:
    if chat_id == ALL_CHATS:
        return OVERALL
    return PRIVATE if chat_id > 0 else GROUP
