"""What the sweeps have to do, across all groups. Each query reads only rows that are due."""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import delete, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.store.clock import NOW
from domain.core.store.scope import Scope
from domain.payments.model.settlements import State
from domain.payments.store.settlements import debt_checks, settlements

_SETTLEMENTS = text("""
    SELECT group_id, id, NULL::bigint FROM settlements WHERE expires_at <= (SELECT quits_now())
    UNION ALL
    SELECT group_id, settlement_id, NULL FROM transfers
    WHERE state = 'posted' AND settles_at <= (SELECT quits_now())
    UNION ALL
    SELECT group_id, settlement_id, id FROM debt_checks
""")

_GROUPS_TO_REMIND = select(settlements.c.group_id).where(settlements.c.remind_at <= NOW).distinct()

_ANY_RUNNING = text("SELECT EXISTS (SELECT FROM settlements WHERE expires_at > :since)")

# Every write first reads its group's row, so this excludes them all. An advisory lock for each
# group could overflow the server's lock table.
_LOCK_ALL_GROUPS = text("LOCK TABLE groups")
# All groups queue behind a waiting table lock, so give up quickly. The caller retries.
_WAIT_BRIEFLY = text("SET LOCAL lock_timeout = '100ms'")

_EXTEND_HOLDS = text("""
    WITH extended AS (
        UPDATE settlements SET expires_at = expires_at + :outage
        WHERE expires_at > :since
        RETURNING id, expires_at
    )
    UPDATE transfers SET expires_at = extended.expires_at FROM extended
    WHERE settlement_id = extended.id AND state = 'funds_reserved'
""")


async def settlements_to_review(connection: AsyncConnection) -> dict[tuple[int, int], list[int]]:
    """By group and settlement, the ids of its queued debt checks."""
    found: dict[tuple[int, int], list[int]] = {}
    for group_id, settlement_id, check_id in await connection.execute(_SETTLEMENTS):
        found.setdefault((group_id, settlement_id), []).extend([check_id] if check_id else [])
    return found


async def finish_debt_checks(connection: AsyncConnection, check_ids: Collection[int]) -> None:
    await connection.execute(delete(debt_checks).where(debt_checks.c.id.in_(check_ids)))


async def drop_debt_checks(scope: Scope) -> None:
    await scope.run(delete(debt_checks).where(debt_checks.c.group_id == scope.group_id))


async def groups_to_remind(connection: AsyncConnection) -> list[int]:
    return list(await connection.scalars(_GROUPS_TO_REMIND))


async def groups_with_holds(connection: AsyncConnection, at: datetime) -> list[int]:
    running = settlements.c.expires_at > at, settlements.c.state == State.MARKED_PAID
    found = await connection.execute(select(settlements.c.group_id).where(*running).distinct())
    return list(found.scalars())


async def extend_holds(connection: AsyncConnection, since: datetime, outage: timedelta) -> None:
    """Add the outage to every hold and open request that was still running at `since`."""
    if await connection.scalar(_ANY_RUNNING, {"since": since}):
        await connection.execute(_WAIT_BRIEFLY)
        await connection.execute(_LOCK_ALL_GROUPS)
        await connection.execute(_EXTEND_HOLDS, {"since": since, "outage": outage})
