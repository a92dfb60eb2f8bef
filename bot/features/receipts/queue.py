"""The durable queue of pictures to read. Groups take turns, one picture each."""

from dataclasses import dataclass

from sqlalchemy import BigInteger, Integer, Table, insert, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.chat.drafts import Draft
from bot.delivery.queues import LEASE_END
from domain.core.model import limits
from domain.core.store.tables import Moment, key, metadata, optional, required

scans = Table(
    "scans",
    metadata,
    key("id", BigInteger),
    required("draft_id", BigInteger),
    required("draft_version", Integer),
    required("attempts", Integer),
    required("waiting_since", Moment),
    optional("leased_until", Moment),
)

# A picture whose draft has been dropped or replaced will not be read, so it does not count.
_WAITING = text("""
    SELECT count(*) FILTER (WHERE group_id = :group_id), count(*)
    FROM scans JOIN drafts ON drafts.id = draft_id
    WHERE version = draft_version AND said IS NOT NULL
""")

_CLAIM = text(f"""
    UPDATE scans SET leased_until = {LEASE_END}, attempts = attempts + 1 FROM drafts
    WHERE drafts.id = draft_id AND scans.id = (
        SELECT id FROM scans WHERE leased_until IS NULL OR leased_until < clock_timestamp()
        ORDER BY waiting_since, id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
    )
    RETURNING scans.id, group_id, draft_id, draft_version, attempts
""")

# A draft may have moved to an upgraded chat's older books. Then it is claimed again, in those.
_FINISH = text("""
    DELETE FROM scans USING drafts
    WHERE scans.id = :id AND drafts.id = draft_id AND group_id = :group_id
""")

_SEND_TO_THE_BACK = text("""
    UPDATE scans SET waiting_since = (SELECT clock_timestamp()) WHERE id = ANY(ARRAY(
        SELECT scans.id FROM scans JOIN drafts ON drafts.id = draft_id WHERE group_id = :group_id
        FOR NO KEY UPDATE OF scans SKIP LOCKED
    ))
""")


@dataclass(frozen=True, slots=True)
class ClaimedScan:
    id: int
    group_id: int
    draft_id: int
    draft_version: int
    # Includes this one. It is counted first, in case the picture ends the process.
    attempts: int


async def has_room(connection: AsyncConnection, group_id: int) -> bool:
    of_group, in_all = (await connection.execute(_WAITING, {"group_id": group_id})).one()
    return bool(of_group < limits.WAITING_SCANS_PER_GROUP and in_all < limits.WAITING_SCANS)


async def add(connection: AsyncConnection, draft: Draft) -> None:
    await connection.execute(insert(scans).values(draft_id=draft.id, draft_version=draft.version))


async def claim(connection: AsyncConnection) -> ClaimedScan | None:
    row = (await connection.execute(_CLAIM)).first()
    return ClaimedScan(*row) if row else None


async def finish(connection: AsyncConnection, claimed: ClaimedScan) -> None:
    """The group's other pictures go behind those of the groups that were waiting meanwhile."""
    await connection.execute(_FINISH, {"id": claimed.id, "group_id": claimed.group_id})
    await connection.execute(_SEND_TO_THE_BACK, {"group_id": claimed.group_id})


async def postpone(connection: AsyncConnection, claimed: ClaimedScan) -> None:
    """It is tried again when its lease lapses, and this attempt does not count."""
    its_row = update(scans).where(scans.c.id == claimed.id)
    await connection.execute(its_row.values(attempts=claimed.attempts - 1))
    await connection.execute(_SEND_TO_THE_BACK, {"group_id": claimed.group_id})
