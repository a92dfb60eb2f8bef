"""APScheduler only wakes the sweeps. What is due, and when, is in the database."""

import asyncio
from datetime import UTC, datetime

import structlog
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot import metrics
from bot.conversation.routes import routes
from bot.conversation.runtime import Runtime
from bot.delivery import heartbeat

log = structlog.get_logger()


async def sweep(runtime: Runtime) -> None:
    for each in routes.sweeps:
        try:
            async with runtime.engine.connect() as connection:
                if not await heartbeat.may_work(connection, runtime.books.timings.hold):
                    return
            await each(runtime)
        except Exception:
            metrics.SWEEP_FAILURES.inc()
            log.exception("a sweep failed", sweep=each.__name__)


async def sweep_until(stopping: asyncio.Event, runtime: Runtime) -> None:
    one_at_a_time = asyncio.Lock()

    async def wake() -> None:
        if not one_at_a_time.locked():
            async with one_at_a_time:
                await sweep(runtime)

    scheduler = AsyncIOScheduler(timezone=UTC)
    scheduler.add_job(
        wake,
        "interval",
        seconds=runtime.settings.sweep_seconds,
        next_run_time=datetime.now(UTC),
        # The default drops a run that starts a second late.
        misfire_grace_time=None,
        max_instances=2,
    )
    scheduler.start()
    try:
        await stopping.wait()
        # Shutting down cancels a running job, so the one in hand is waited for.
        await one_at_a_time.acquire()
    finally:
        scheduler.shutdown()
