"""The life of a `quits run` process: it serves until a signal or a failure, and then it ends."""

import asyncio
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable

import structlog
import uvloop

from bot import metrics
from bot.app import running
from bot.database.automatic_backups import AutomaticBackups
from bot.database.connect import Database
from bot.database.opening import backups_of, migrate, open_existing
from bot.errors import CannotContinue
from bot.logs import configure_logs
from bot.settings import Settings
from bot.supervisor import Supervisor, cancel_and_wait

log = structlog.get_logger()

# Within the ten seconds that Docker allows. To end abruptly loses nothing.
LONGEST_STOP_SECONDS = 9
REVIVE_SECONDS = 1
BACKUP_CHECK_SECONDS = 600


def serve(settings: Settings) -> None:
    secrets = (settings.bot_token, settings.webhook_secret, settings.database_url)
    configure_logs(secret.get_secret_value() for secret in secrets if secret)
    deadline = threading.Timer(LONGEST_STOP_SECONDS, _end_abruptly)
    deadline.daemon = True
    try:
        with open_existing(settings, may_be_new=True) as database:
            migrate(database, backups_of(settings, database))
            uvloop.run(_serve_until_stopped(settings, database, deadline))
    except CannotContinue:
        raise
    except Exception:
        # Python's own traceback would not have the secrets blanked.
        log.exception("stopped by a failure")
        sys.exit(1)
    log.info("stopped")


async def _serve_until_stopped(
    settings: Settings, database: Database, deadline: threading.Timer
) -> None:
    stop = asyncio.Event()
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stop_signal, stop.set)
    serving = asyncio.Event()

    async def stop_on_failure(supervisor: Supervisor) -> None:
        await supervisor.failure()
        stop.set()

    async def run_bot(supervisor: Supervisor) -> None:
        async with running(settings, database) as bot:
            # The modules live for ever, so the collector need not look at them again.
            gc.freeze()
            serving.set()
            supervisor.start(stop_on_failure(bot.supervisor))
            if backups := backups_of(settings, database):
                supervisor.start(_keep_backed_up(backups))
            await stop.wait()

    async with Supervisor() as supervisor:
        supervisor.start(stop_on_failure(supervisor))
        if database.embedded:
            supervisor.start(
                _repeat(database.revive, REVIVE_SECONDS, "cannot restart the database")
            )
        bot_task = supervisor.start(run_bot(supervisor))
        await stop.wait()
        deadline.start()
        if serving.is_set():
            log.info("stopping")
            await asyncio.wait([bot_task])
        else:
            # It may be waiting for Telegram, and has no work in hand.
            await cancel_and_wait([bot_task])


async def _keep_backed_up(backups: AutomaticBackups) -> None:
    metrics.BACKED_UP_AT.set_function(lambda: max(backups.written_at().values(), default=0))
    await _repeat(backups.make_daily, BACKUP_CHECK_SECONDS, "the daily backup failed")


async def _repeat(task: Callable[[], None], pause_seconds: float, failure: str) -> None:
    while True:
        try:
            await asyncio.to_thread(task)
        except (CannotContinue, OSError) as reason:
            log.error(failure, reason=str(reason))
        await asyncio.sleep(pause_seconds)


def _end_abruptly() -> None:
    log.error("stopped without waiting any longer", seconds=LONGEST_STOP_SECONDS)
    os._exit(1)
