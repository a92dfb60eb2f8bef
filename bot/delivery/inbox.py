"""The durable inbox: updates in order within a chat, and chats in parallel."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.arrivals import Arrival
from bot.delivery.heartbeat import MAY_WORK, outage_after
from bot.delivery.leases import IS_READY, LEASE_END
from bot.delivery.tables import inbox
from domain.store.clock import NOW

# Telegram resends for a day at most.
KEEP_FINGERPRINTS = timedelta(days=2)
KEEP_PARKED = timedelta(days=30)

_STORE = text("""
    WITH stored AS (
        INSERT INTO inbox (fingerprint, chat_id, payload)
        SELECT * FROM unnest(
            CAST(:fingerprints AS bytea[]), CAST(:chat_ids AS bigint[]), CAST(:payloads AS text[])
        )
        ON CONFLICT (fingerprint) DO NOTHING
    )
    SELECT pg_notify('inbox', :news) WHERE :news <> ''
""")

# The claim is also the "done": until it commits, others see a pending row that is locked.
_FINISHING = """
    UPDATE inbox SET state = 'done', payload = NULL, leased_until = NULL
    FROM ({claimed}) AS claimed WHERE inbox.id = claimed.id
    RETURNING claimed.id, inbox.chat_id, claimed.payload
"""
_CLAIM_NEXT = text(
    _FINISHING.format(
        claimed=f"""
        SELECT id, payload FROM inbox AS waiting
        WHERE state = 'pending' AND {MAY_WORK} AND {IS_READY} AND id = (
            SELECT min(id) FROM inbox WHERE chat_id = waiting.chat_id AND state = 'pending'
        )
        ORDER BY id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
        """
    )
)
_CLAIM_LEASED = text(
    _FINISHING.format(
        claimed=f"""
        SELECT id, payload FROM inbox WHERE id = :id AND state = 'pending' AND {MAY_WORK}
        FOR NO KEY UPDATE
        """
    )
)

_LEASE = text(f"""
    UPDATE inbox SET leased_until = {LEASE_END}
    WHERE id = :id AND state = 'pending' AND (:is_renewal OR {IS_READY})
""")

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
class Claimed:
    id: int
    chat_id: int
    payload: str


async def store(connection: AsyncConnection, arrivals: Sequence[Arrival], news: str = "") -> None:
    """`news` wakes the other processes. Only intake gives it: notifying commits queue up."""
    values = {
        "news": news,
        "fingerprints": [arrival.fingerprint for arrival in arrivals],
        "chat_ids": [arrival.chat_id for arrival in arrivals],
        "payloads": [arrival.payload for arrival in arrivals],
    }
    await connection.execute(_STORE, values)


async def claim(
    connection: AsyncConnection, hold: timedelta, leased_id: int | None = None
) -> Claimed | None:
    """The oldest update with no earlier unfinished one in its chat, or the one leased."""
    statement = _CLAIM_NEXT if leased_id is None else _CLAIM_LEASED
    values = {"id": leased_id, "outage_after": outage_after(hold)}
    row = (await connection.execute(statement, values)).first()
    return Claimed(*row) if row else None


async def lease(connection: AsyncConnection, claimed: Claimed, *, is_renewal: bool) -> bool:
    """Keep an update for this process alone to take up again. False if another has it."""
    leased = await connection.execute(_LEASE, {"id": claimed.id, "is_renewal": is_renewal})
    return leased.rowcount == 1


async def fail(
    connection: AsyncConnection, claimed: Claimed, most_attempts: int, pause: timedelta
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


async def parked(connection: AsyncConnection) -> list[tuple[int, int, datetime]]:
    """The id, the chat and the time of each."""
    rows = select(inbox.c.id, inbox.c.chat_id, inbox.c.received_at).where(inbox.c.state == "parked")
    return [(*row,) for row in await connection.execute(rows.order_by(inbox.c.id))]


async def retry_parked(connection: AsyncConnection) -> int:
    put_back = update(inbox).where(inbox.c.state == "parked").values(state="pending", attempts=0)
    return (await connection.execute(put_back)).rowcount


async def forget_old(connection: AsyncConnection) -> None:
    await connection.execute(
        delete(inbox).where(
            text("state <> 'pending'"),
            inbox.c.received_at < NOW - KEEP_FINGERPRINTS,
            (inbox.c.state == "done") | (inbox.c.received_at < NOW - KEEP_PARKED),
        )
    )
