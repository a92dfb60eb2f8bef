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
GROUP: list[Limit] = [*PRIVATE, (20, timedelta(seconds=61))]
# Our own limit, so that one member cannot use up the group's.
MEMBER: list[Limit] = [(16, timedelta(seconds=61))]

# Every sender locks the row for all chats first, so two cannot deadlock.
_LOCK = text(f"""
    INSERT INTO recent_sends AS sends
    SELECT chat_id, sender_id, '{{}}' FROM (
        VALUES ({ALL}, {ALL}), (CAST(:chat_id AS bigint), {ALL}),
            (:chat_id, CAST(:sender_id AS bigint))
    ) AS counted (chat_id, sender_id) WHERE sender_id IS NOT NULL
    ON CONFLICT (chat_id, sender_id) DO UPDATE SET sent_at = sends.sent_at
    RETURNING chat_id, sender_id, sent_at, quits_now() AS now
""")

_COUNT = text(f"""
    UPDATE recent_sends SET sent_at = (CAST(:now AS timestamptz) || sent_at)[1 : {OVERALL[0][0]}]
    WHERE (chat_id, sender_id) IN (({ALL}, {ALL}), (:chat_id, {ALL}), (:chat_id, :sender_id))
""")

_FORGET_OLD = text("""
    DELETE FROM recent_sends WHERE (chat_id, sender_id) IN (
        SELECT chat_id, sender_id FROM recent_sends
        WHERE coalesce(sent_at[1] < (SELECT quits_now()) - interval '2 minutes', true)
        FOR UPDATE SKIP LOCKED
    )
""")


@dataclass(frozen=True, slots=True)
class Delay:
    wait: timedelta
    # Only this member has reached a limit, so other people's messages may go first.
    is_senders_own: bool


async def take_slot(
    connection: AsyncConnection, chat_id: int, sender_id: int | None
) -> Delay | None:
    """None if the send may go now, and has been counted."""
    values = {"chat_id": chat_id, "sender_id": sender_id if chat_id < 0 else None}
    rows = (await connection.execute(_LOCK, values)).all()
    now = rows[-1].now
    wait, is_senders_own = max(
        (_time_to_wait(sent_at, _limits_of(chat, sender), now), sender != ALL)
        for chat, sender, sent_at, _ in rows
    )
    if wait:
        return Delay(wait, is_senders_own)
    await connection.execute(_COUNT, {**values, "now": now})
    return None


async def forget_old(connection: AsyncConnection) -> None:
    await connection.execute(_FORGET_OLD)


def _time_to_wait(latest: Sequence[datetime], limits: Sequence[Limit], now: datetime) -> timedelta:
    """`latest` has the newest send first."""
    waits = [latest[count - 1] + window - now for count, window in limits if len(latest) >= count]
    return max([timedelta(0), *waits])


def _limits_of(chat_id: int, sender_id: int) -> list[Limit]:
    if chat_id == ALL:
        return OVERALL
    if sender_id != ALL:
        return MEMBER
    return PRIVATE if chat_id > 0 else GROUP
