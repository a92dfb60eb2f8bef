"""The durable inbox: updates in order within a chat, and chats in parallel."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.chats import Chat
from bot.delivery.inbound.arrivals import Arrival
from bot.delivery.inbound.heartbeat import MAY_WORK, outage_after
from bot.delivery.queues import IS_READY, LEASE_END
from bot.delivery.tables import chats, inbox
from domain.core.store.clock import NOW
from domain.core.store.pipeline import defer

# Telegram resends for a day at most.
KEEP_FINGERPRINTS = timedelta(days=2)
KEEP_PARKED = timedelta(days=30)

# Filter out repeats first: ON CONFLICT would wait for the worker that holds the original.
_STORE = text("""
    WITH stored AS (
        INSERT INTO inbox (fingerprint, chat_id, payload)
        SELECT * FROM unnest(
            CAST(:fingerprints AS bytea[]), CAST(:chat_ids AS bigint[]), CAST(:payloads AS text[])
        ) AS new (fingerprint, chat_id, payload)
        WHERE (SELECT id FROM inbox WHERE fingerprint = new.fingerprint) IS NULL
        ON CONFLICT (fingerprint) DO NOTHING
    )
    SELECT pg_notify('inbox', :notification) WHERE :notification <> ''
""")

_SKIP_FLUSH = text("SET LOCAL synchronous_commit = off")
# The least that a transaction can write. Its commit flushes all of the log before it.
_FLUSH = text("SELECT pg_logical_emit_message(true, 'quits', '')")

_WAS_AN_ANSWER = text("""
    SELECT replied_id IS NOT NULL FROM message_log
    WHERE chat_id = :chat_id AND message_id = :message_id
""")

_IS_FIRST_IN_CHAT = """
    id = (SELECT min(id) FROM inbox WHERE chat_id = waiting.chat_id AND state = 'pending')
"""

# Claiming marks the row as done. Until that commits, others see it as pending and locked.
# MATERIALIZED, since a join may run a subquery again, and each run would claim one more row.
_FINISHING = f"""
    WITH claimed AS MATERIALIZED ({{claimed}})
    UPDATE inbox SET state = 'done', payload = NULL, leased_until = NULL
    FROM claimed LEFT JOIN chats ON chats.id = claimed.chat_id
    WHERE inbox.id = claimed.id
    RETURNING set_config('lock_timeout', :lock_timeout, true),
        claimed.id, claimed.chat_id, claimed.payload, inbox.is_suspect,
        {", ".join(map(str, chats.c))}
"""
_CLAIM_NEXT = text(
    _FINISHING.format(
        claimed=f"""
        SELECT id, chat_id, payload FROM inbox AS waiting
        WHERE state = 'pending' AND not_before < 'infinity'
            AND {MAY_WORK} AND {IS_READY} AND {_IS_FIRST_IN_CHAT}
        ORDER BY not_before, id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
        """
    )
)
_CLAIM_LEASED = text(
    _FINISHING.format(
        claimed=f"""
        SELECT id, chat_id, payload FROM inbox WHERE id = :id AND state = 'pending' AND {MAY_WORK}
        FOR NO KEY UPDATE
        """
    )
)

# No need to wait for the disk: a lease that is lost in a crash would have expired anyway.
_LEASE = text(f"""
    UPDATE inbox SET leased_until = {LEASE_END}
    FROM set_config('synchronous_commit', 'off', true)
    WHERE id = :id AND state = 'pending' AND (:is_renewal OR {IS_READY})
""")

# After each unfinished start it waits longer. So a process that keeps being ended as soon as it is
# up, for whatever reason, counts nothing more against an update that only stood first in line.
_SUSPECT = text(f"""
    UPDATE inbox SET
        is_suspect = true,
        not_before = CASE WHEN unfinished_starts = 0 THEN not_before
            ELSE quits_now() + least(unfinished_starts, 3) * interval '1 second' END
    WHERE id = ANY(ARRAY(
        SELECT id FROM inbox AS waiting WHERE state = 'pending' AND {_IS_FIRST_IN_CHAT}
        FOR NO KEY UPDATE SKIP LOCKED
    ))
""")

_COUNT_START = text(f"""
    UPDATE inbox SET
        is_suspect = false, unfinished_starts = unfinished_starts + 1, leased_until = {LEASE_END}
    WHERE id = :id AND state = 'pending' AND is_suspect
    RETURNING unfinished_starts
""")

# The pause grows with the update's age. A postponed start does not count as a crash.
_POSTPONE = text("""
    UPDATE inbox SET
        not_before = quits_now() + least(greatest((quits_now() - received_at) / 4, :least), :most),
        leased_until = NULL,
        is_suspect = unfinished_starts > 1,
        unfinished_starts = greatest(unfinished_starts - 1, 0)
    FROM set_config('synchronous_commit', 'off', true)
    WHERE id = :id AND state = 'pending'
    RETURNING not_before - quits_now()
""")

_TRY_A_WRITE = text("INSERT INTO inbox (fingerprint, chat_id, state) VALUES (:unique, 0, 'done')")

_FAIL = text("""
    UPDATE inbox SET
        attempts = attempts + 1,
        state = CASE WHEN attempts + 1 < :most_attempts THEN 'pending' ELSE 'parked' END,
        not_before = quits_now() + :pause,
        leased_until = NULL
    WHERE id = :id AND state = 'pending'
    RETURNING state
""")

_WAITING_NOTICES = text("""
    SELECT payload FROM inbox WHERE state = 'pending' AND strpos(payload, '"migrate_') > 0
""")


@dataclass(frozen=True, slots=True)
class ClaimedUpdate:
    id: int
    chat_id: int
    payload: str
    is_suspect: bool
    # Nearly every update needs its chat's row, so that comes with the claim.
    chat: Chat | None


@dataclass(frozen=True, slots=True)
class ParkedUpdate:
    id: int
    chat_id: int
    received_at: datetime
    sender_was_told: bool


async def store(connection: AsyncConnection, arrivals: Sequence[Arrival]) -> None:
    """It wakes no other process, since NOTIFY serialises commits."""
    await connection.execute(_STORE, await _values(connection, arrivals, ""))


async def store_durably(
    connection: AsyncConnection,
    arrivals: Sequence[Arrival],
    notification: str,
    on_visible: Callable[[], None],
) -> None:
    """Returns once they are on disk. Workers may start sooner, since their commits flush them too.

    `notification` wakes other processes.
    """
    async with connection.begin():
        await defer(connection, _SKIP_FLUSH)
        await defer(connection, _STORE, await _values(connection, arrivals, notification))
    on_visible()
    async with connection.begin():
        await defer(connection, _FLUSH)


async def _values(
    connection: AsyncConnection, arrivals: Sequence[Arrival], notification: str
) -> dict[str, object]:
    return {
        "notification": notification,
        "fingerprints": [arrival.fingerprint for arrival in arrivals],
        "chat_ids": [arrival.chat_id for arrival in arrivals],
        "payloads": [await _payload_of(connection, arrival) for arrival in arrivals],
    }


async def _payload_of(connection: AsyncConnection, arrival: Arrival) -> str:
    if arrival.if_answer:
        message_id, payload = arrival.if_answer
        place = {"chat_id": arrival.chat_id, "message_id": message_id}
        if await connection.scalar(_WAS_AN_ANSWER, place):
            return payload
    return arrival.payload


async def try_a_write(connection: AsyncConnection) -> None:
    """Fails where storing an update would. The caller rolls it back."""
    await connection.execute(_TRY_A_WRITE, {"unique": secrets.token_bytes(16)})


async def claim(
    connection: AsyncConnection,
    hold: timedelta,
    leased_id: int | None = None,
    lock_wait: timedelta | None = None,
) -> ClaimedUpdate | None:
    """The oldest update with no earlier unfinished one in its chat, or the one leased.

    A postponed update goes behind the others, so that it cannot starve them.
    The rest of the transaction fails rather than wait longer than `lock_wait` for a lock.
    """
    statement = _CLAIM_NEXT if leased_id is None else _CLAIM_LEASED
    lock_timeout = f"{lock_wait.total_seconds() if lock_wait else 0}s"
    values = {"id": leased_id, "outage_after": outage_after(hold), "lock_timeout": lock_timeout}
    if (row := (await connection.execute(statement, values)).first()) is None:
        return None
    _, inbox_id, chat_id, payload, is_suspect, *chat = row
    return ClaimedUpdate(inbox_id, chat_id, payload, is_suspect, chat[0] and Chat(*chat))


async def lease(connection: AsyncConnection, claimed: ClaimedUpdate, *, is_renewal: bool) -> bool:
    """Reserve an update for this process to resume. False if another has it."""
    leased = await connection.execute(_LEASE, {"id": claimed.id, "is_renewal": is_renewal})
    return leased.rowcount == 1


async def suspect_unfinished(connection: AsyncConnection) -> None:
    """Mark as suspect each update that a process may have been handling when it ended."""
    await connection.execute(_SUSPECT)


async def count_start(connection: AsyncConnection, claimed: ClaimedUpdate) -> int | None:
    """Lease a suspect update, and return its count of starts. None if another worker has it."""
    starts: int | None = await connection.scalar(_COUNT_START, {"id": claimed.id})
    return starts


async def postpone(
    connection: AsyncConnection, claimed: ClaimedUpdate, least: timedelta, most: timedelta
) -> timedelta:
    """Does not count as a failed attempt. Returns the pause."""
    values = {"id": claimed.id, "least": least, "most": most}
    return await connection.scalar(_POSTPONE, values) or least


async def fail(
    connection: AsyncConnection, claimed: ClaimedUpdate, most_attempts: int, pause: timedelta
) -> bool:
    """Count a failed attempt. True if it was the last, and the update is now parked."""
    values = {"id": claimed.id, "most_attempts": most_attempts, "pause": pause}
    return (await connection.execute(_FAIL, values)).scalar() == "parked"


async def waiting_upgrade_notices(connection: AsyncConnection) -> list[str]:
    return list((await connection.execute(_WAITING_NOTICES)).scalars())


async def has_backlog(connection: AsyncConnection, chat_id: int, before_id: int) -> bool:
    waiting = inbox.c
    earlier = select(waiting.id).where(
        text("state = 'pending'"), waiting.chat_id == chat_id, waiting.id < before_id
    )
    return (await connection.execute(earlier.limit(1))).first() is not None


async def note_told(connection: AsyncConnection, claimed: ClaimedUpdate) -> None:
    await connection.execute(update(inbox).filter_by(id=claimed.id).values(sender_was_told=True))


async def parked(connection: AsyncConnection) -> list[ParkedUpdate]:
    columns = inbox.c["id", "chat_id", "received_at", "sender_was_told"]
    rows = select(*columns).where(inbox.c.state == "parked").order_by(inbox.c.id)
    return [ParkedUpdate(*row) for row in await connection.execute(rows)]


async def retry_parked(connection: AsyncConnection) -> tuple[int, int]:
    """How many were put back, and how many dropped because their senders were told."""
    each = update(inbox).where(inbox.c.state == "parked")
    drop = each.where(inbox.c.sender_was_told).values(state="done", payload=None)
    put_back = each.where(~inbox.c.sender_was_told).values(
        state="pending", attempts=0, unfinished_starts=0
    )
    return (await connection.execute(put_back)).rowcount, (await connection.execute(drop)).rowcount


async def forget_old(connection: AsyncConnection) -> None:
    await connection.execute(
        delete(inbox).where(
            text("state <> 'pending'"),
            inbox.c.received_at < NOW - KEEP_FINGERPRINTS,
            (inbox.c.state == "done") | (inbox.c.received_at < NOW - KEEP_PARKED),
        )
    )
