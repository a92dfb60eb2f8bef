"""News of expired claims, held back until quiet hours end."""

from datetime import datetime

from sqlalchemy import BigInteger, Table, delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.store.clock import NOW
from domain.core.store.scope import Scope
from domain.core.store.tables import Moment, key, metadata, required

morning_notices = Table(
    "morning_notices",
    metadata,
    key("settlement_id", BigInteger),
    required("group_id", BigInteger),
    required("due_at", Moment),
)

_IS_DUE = morning_notices.c.due_at <= NOW


async def hold_back(scope: Scope, settlement_id: int, due_at: datetime) -> None:
    await scope.run(
        insert(morning_notices), group_id=scope.group_id, settlement_id=settlement_id, due_at=due_at
    )


async def groups_due(connection: AsyncConnection) -> list[int]:
    due = select(morning_notices.c.group_id).where(_IS_DUE).distinct()
    return list((await connection.execute(due)).scalars())


async def take_due(scope: Scope) -> list[int]:
    """The ids of their settlements."""
    taken = delete(morning_notices).where(_IS_DUE, morning_notices.c.group_id == scope.group_id)
    return sorted((await scope.run(taken.returning(morning_notices.c.settlement_id))).scalars())
