"""The cooldown between reminders, and the notices that wait for the end of quiet hours."""

from datetime import datetime

from sqlalchemy import BigInteger, Table, delete, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.store.clock import NOW
from domain.core.store.scope import Scope
from domain.core.store.tables import Moment, key, metadata, required

nudges = Table(
    "nudges",
    metadata,
    key("member_id", BigInteger),
    key("about_id", BigInteger),
    required("nudged_at", Moment),
    required("quiet_until", Moment),
)

morning_notices = Table(
    "morning_notices",
    metadata,
    key("settlement_id", BigInteger),
    required("group_id", BigInteger),
    required("due_at", Moment),
)

_IS_DUE = morning_notices.c.due_at <= NOW
_GROUPS_DUE = select(morning_notices.c.group_id).where(_IS_DUE).distinct()


async def start_cooldown(
    scope: Scope, member_id: int, about_id: int, now: datetime, until: datetime
) -> datetime | None:
    """None if it started. Else the end of the cooldown that is still running."""
    times = {"nudged_at": now, "quiet_until": until}
    started = await scope.run(
        insert(nudges)
        .values(member_id=member_id, about_id=about_id, **times)
        .on_conflict_do_update(
            index_elements=["member_id", "about_id"], set_=times, where=nudges.c.quiet_until <= now
        )
        .returning(nudges.c.member_id)
    )
    if started.first():
        return None
    running = select(nudges.c.quiet_until).filter_by(member_id=member_id, about_id=about_id)
    quiet_until: datetime = (await scope.run(running)).scalar_one()
    return quiet_until


async def defer_notice(scope: Scope, settlement_id: int, due_at: datetime) -> None:
    await scope.run(
        insert(morning_notices), group_id=scope.group_id, settlement_id=settlement_id, due_at=due_at
    )


async def groups_with_notices(connection: AsyncConnection) -> list[int]:
    return list(await connection.scalars(_GROUPS_DUE))


async def take_due_notices(scope: Scope) -> list[int]:
    """Delete the notices that are due, and return their settlements' ids."""
    taken = delete(morning_notices).where(_IS_DUE, morning_notices.c.group_id == scope.group_id)
    return sorted((await scope.run(taken.returning(morning_notices.c.settlement_id))).scalars())
