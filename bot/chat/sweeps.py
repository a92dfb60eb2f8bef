"""A sweep's transaction in one group. No group holds up another."""

from collections.abc import Awaitable, Callable

import structlog
from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import metrics
from bot.chat.announcing import announce
from bot.chat.contexts import GroupContext
from bot.chat.entering import open_group
from bot.chat.runtime import Runtime
from bot.delivery import chats, database_faults
from domain.core.store import locks

log = structlog.get_logger()

Chore = Callable[[GroupContext], Awaitable[None]]

# A frozen process may hold some of a group's rows, and the other groups are waiting.
_LIMIT_WAITING = text("SET LOCAL lock_timeout = '1s'")


async def sweep_group(
    runtime: Runtime, group_id: int, chore: Chore, *, exclusive: bool = False
) -> bool:
    """False if the group is locked, as by an import, or the chore fails. Then it stays due."""
    async with runtime.engine.connect() as connection:
        try:
            if await locks.try_group(connection, group_id, exclusive=exclusive):
                await connection.execute(_LIMIT_WAITING)
                await _do(runtime, connection, group_id, chore)
                await connection.commit()
                runtime.outbox_bell.ring()
                return True
        except Exception as error:
            # This may be an outage, after which holds are extended before any may expire.
            if connection.invalidated:
                raise
            if not database_faults.is_contention(error):
                metrics.SWEEP_FAILURES.inc()
                log.exception("a sweep failed in one group", group_id=group_id)
    return False


async def _do(runtime: Runtime, connection: AsyncConnection, group_id: int, chore: Chore) -> None:
    # A group may have been adopted since the sweep found it. Nothing in it is due by now.
    chat = await chats.of_group(connection, group_id) or await chats.of_adopted(
        connection, group_id
    )
    if chat is None:  # It has been erased.
        return
    ctx = await open_group(runtime, connection, chat)
    await chore(ctx)
    await announce(ctx)
    if not chat.is_allowed(runtime.settings.allowed_chats):
        ctx.mail.posted.clear()
    await ctx.mail.flush(connection, ctx.group_words)
