"""The cooldown between reminders to one person about another."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from domain.core.store.scope import Scope
from domain.core.store.tables import nudges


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
