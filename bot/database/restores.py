"""The record of each restore, and of the groups that have not been told of it yet."""

from datetime import datetime

from sqlalchemy import BigInteger, Connection, Table, delete, exists, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.store.tables import Moment, key, metadata, required

restores = Table(
    "restores",
    metadata,
    key("id", BigInteger),
    required("backed_up_at", Moment),
    required("restored_at", Moment),
)

notices = Table(
    "restore_notices", metadata, key("group_id", BigInteger), required("lost_since", Moment)
)

_GROUPS_TO_TELL = select(notices.c.group_id)

# A backup of release 0.1.0 has no timestamp, so its last heartbeat or update is used.
_RECORD = text("""
    WITH restore AS (
        INSERT INTO restores (backed_up_at) SELECT coalesce(:taken_at, greatest(
            (SELECT beat_at + shift FROM heartbeat, clock), (SELECT max(received_at) FROM inbox)
        ), quits_now())
        RETURNING backed_up_at
    ), dated AS (
        -- Telegram's dates are whole seconds. In the backup's second, trust only the last answer.
        UPDATE sent_ranges SET sent_before = least(sent_before, greatest(
            date_trunc('second', backed_up_at), last_update_at + '0.25 seconds'
        ))
        FROM restore, chats LEFT JOIN (
            SELECT chat_id, max(received_at) AS last_update_at FROM inbox GROUP BY chat_id
        ) AS updates ON chats.id = updates.chat_id
        WHERE sent_ranges.chat_id = chats.id AND sent_before IS NOT NULL
    ), noted AS (
        INSERT INTO restore_notices
        SELECT group_id, backed_up_at FROM chats, restore
        WHERE group_id IS NOT NULL AND upgraded_to IS NULL AND reachable
        ON CONFLICT DO NOTHING
    )
    SELECT backed_up_at FROM restore
""")


def record(connection: Connection, taken_at: datetime | None) -> datetime:
    """Returns the time at which the backup was taken."""
    moment: datetime = connection.execute(_RECORD, {"taken_at": taken_at}).scalar_one()
    return moment


async def any_since(connection: AsyncConnection, moment: datetime) -> bool:
    return bool(await connection.scalar(select(exists().where(restores.c.restored_at > moment))))


async def groups_to_tell(connection: AsyncConnection) -> list[int]:
    return list(await connection.scalars(_GROUPS_TO_TELL))


async def take_notice(connection: AsyncConnection, group_id: int) -> datetime | None:
    """Since when the group's changes are lost. None if another process has told it."""
    taken = delete(notices).where(notices.c.group_id == group_id).returning(notices.c.lost_since)
    return (await connection.execute(taken)).scalar()
