"""APScheduler only wakes the sweeps. What is due, and when, is in the database."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime

import structlog
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from sqlalchemy.exc import SQLAlchemyError

from bot import metrics
from bot.chat.runtime import Runtime
from bot.delivery.inbound import heartbeat
from bot.features.collections.handlers.cards import remind_late_payers
from bot.features.erasure.handlers.erasure import erase_due_groups, review_erasures
from bot.features.payments.handlers.cards import review_settlements, tell_what_expired
from bot.features.payments.handlers.reminders import send_due_reminders
from bot.features.payments.handlers.statements import send_due_statements
from bot.features.schedules.handlers.cards import post_due_schedules
from bot.features.setup.handlers.sweeps import (
    forget_old_rows,
    tell_of_lost_messages,
    tell_of_restore,
)

log = structlog.get_logger()

Sweep = Callable[[Runtime], Awaitable[None]]

# In the order in which they run. Each must be safe to repeat.
SWEEPS: list[Sweep] = [
    # Before the reminders, so that nobody is reminded of what has just expired.
    review_settlements,
    review_erasures,
    tell_of_lost_messages,
    # It takes along the group's other reminders, so that they all come in one message.
    remind_late_payers,
    send_due_reminders,
    tell_of_restore,
    post_due_schedules,
    # After the schedules, so that the plan has today's rent in it.
    send_due_statements,
    tell_what_expired,
]
# These may take minutes, so they run beside the others.
SLOW_SWEEPS: list[Sweep] = [erase_due_groups, forget_old_rows]


async def sweep(runtime: Runtime) -> None:
    """One round of every sweep, for a clock that has been moved."""
    await _quick_round(runtime)
    await runtime.background.wait()
    await _slow_round(runtime)


async def _quick_round(runtime: Runtime) -> None:
    with metrics.SWEEP_SECONDS.time():
        await _run(runtime, SWEEPS)


async def _slow_round(runtime: Runtime) -> None:
    await _run(runtime, SLOW_SWEEPS)


async def _run(runtime: Runtime, sweeps: Sequence[Sweep]) -> None:
    if not await _may_work(runtime):
        return
    for each in sweeps:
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
        async with runtime.reading() as connection:
            return await heartbeat.may_work(connection, runtime.runner.timings.hold)
    except SQLAlchemyError as error:
        log.warning("cannot sweep", error=type(error).__name__)
        return False


async def sweep_until(stopping: asyncio.Event, runtime: Runtime) -> None:
    running: dict[Sweep, asyncio.Lock] = {_quick_round: asyncio.Lock(), _slow_round: asyncio.Lock()}

    async def wake(one_round: Sweep) -> None:
        if not running[one_round].locked():
            async with running[one_round]:
                await one_round(runtime)

    scheduler = AsyncIOScheduler(timezone=UTC)
    for one_round in running:
        scheduler.add_job(
            wake,
            "interval",
            args=[one_round],
            seconds=runtime.settings.sweep_seconds,
            next_run_time=datetime.now(UTC),
            # The default drops a run that starts a second late.
            misfire_grace_time=None,
            max_instances=2,
        )
    scheduler.start()
    try:
        await stopping.wait()
        # Shutting down cancels a running job, so those in hand are waited for.
        for lock in running.values():
            await lock.acquire()
        await runtime.background.wait()
    finally:
        scheduler.shutdown()
        await runtime.background.cancel()
