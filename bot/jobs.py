"""APScheduler only wakes the sweeps. What is due, and when, is in the database."""

import asyncio
from datetime import UTC, datetime

import structlog
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from sqlalchemy.exc import SQLAlchemyError

from bot import metrics
from bot.conversation.routes import routes
from bot.conversation.runtime import Runtime
from bot.delivery import heartbeat

log = structlog.get_logger()


async def sweep(runtime: Runtime) -> None:
    with metrics.SWEEP_SECONDS.time():
        if not await _may_work(runtime):
            return
        for each in routes.sweeps:
            try:
                await each(runtime)
            except Exception:
                metrics.SWEEP_FAILURES.inc()
                log.exception("a sweep failed", sweep=each.__name__)
                # The failure may have been the start of an outage.
                if not await _may_work(runtime):
                    return


async def _may_work(runtime: Runtime) -> bool:
    try:
        async with runtime.engine.connect() as connection:
            return await heartbeat.may_work(connection, runtime.books.timings.hold)
    except SQLAlchemyError as error:
        log.warning("cannot sweep", error=type(error).__name__)
        return False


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
