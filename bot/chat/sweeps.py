"""A sweep's transaction in one group. No group holds up another."""

from collections.abc import Awaitable, Callable, Iterable

import structlog
from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import metrics
from bot.chat.contexts import GroupContext
from bot.chat.groups import run_in_group
from bot.chat.runtime import Runtime
from bot.delivery import database_errors
from domain.core.service.runner import GroupUnavailable, committing

log = structlog.get_logger()

GroupAction = Callable[[GroupContext], Awaitable[None]]


async def limit_waiting(connection: AsyncConnection) -> None:
    """An import or a frozen process may hold a group's locks, and other groups are waiting."""
    await connection.execute(text("SET LOCAL lock_timeout = '1s'"))


async def sweep_groups(
    runtime: Runtime,
    find_due: Callable[[AsyncConnection], Awaitable[Iterable[int]]],
    action: GroupAction,
    *,
    exclusive: bool = False,
) -> None:
    async with runtime.reading() as connection:
        group_ids = await find_due(connection)
    for group_id in group_ids:
        await sweep_group(runtime, group_id, action, exclusive=exclusive)


async def sweep_group(
    runtime: Runtime, group_id: int, action: GroupAction, *, exclusive: bool = False
) -> bool:
    """False if the group is locked, as by an import, or the action fails. Then it stays due."""
    async with runtime.engine.connect() as connection:
        try:
            async with committing(connection):
                await limit_waiting(connection)
                await run_in_group(
                    runtime, connection, group_id, action, exclusive=exclusive, wait=False
                )
        except GroupUnavailable:
            pass
        except Exception as error:
            # This may be an outage, after which holds are extended before any may expire.
            if connection.invalidated:
                raise
            if not database_errors.is_contention(error):
                metrics.SWEEP_FAILURES.inc()
                log.exception("a sweep failed in one group", group_id=group_id)
        else:
            runtime.outbox_wakeup.notify()
            return True
    return False
