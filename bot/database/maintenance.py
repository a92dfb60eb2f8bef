"""What a running bot does for its database: restarting the embedded server, and backups."""

import asyncio
from collections.abc import Callable

import structlog

from bot import metrics
from bot.database.automatic_backups import AutomaticBackups
from bot.database.connect import Database
from bot.errors import CannotContinue

log = structlog.get_logger()

REVIVE_SECONDS = 1
BACKUP_CHECK_SECONDS = 600


async def keep_alive(database: Database) -> None:
    await _repeat(database.revive, REVIVE_SECONDS, "cannot restart the database")


async def keep_backed_up(backups: AutomaticBackups) -> None:
    metrics.BACKED_UP_AT.set_function(lambda: max(backups.written_at().values(), default=0))
    await _repeat(backups.make_daily, BACKUP_CHECK_SECONDS, "the daily backup failed")


async def _repeat(task: Callable[[], None], pause_seconds: float, failure: str) -> None:
    while True:
        try:
            await asyncio.to_thread(task)
        except (CannotContinue, OSError) as reason:
            log.error(failure, reason=str(reason))
        await asyncio.sleep(pause_seconds)
