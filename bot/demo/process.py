"""The `quits demo` process, which deletes its database when a signal or a failure ends it."""

import asyncio
import errno
import logging
import signal
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from bot.database.connect import Database, open_embedded
from bot.database.opening import migrate
from bot.demo.trip import play
from bot.errors import CannotContinue
from bot.logs import configure_logs

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def serve(port: int) -> None:
    configure_logs([])
    logging.getLogger("bot").setLevel(logging.WARNING)
    for stop_signal in STOP_SIGNALS:
        signal.signal(stop_signal, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt, asyncio.CancelledError),
        TemporaryDirectory(prefix="quits-demo-") as folder,
        open_embedded(Path(folder), fsync="off") as database,
    ):
        migrate(database)
        try:
            asyncio.run(_play_until_stopped(database, port))
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
            raise CannotContinue(f"Port {port} is not free. Choose another with --port.") from None
        finally:
            # A second Ctrl-C must not interrupt the cleanup.
            for stop_signal in STOP_SIGNALS:
                signal.signal(stop_signal, signal.SIG_IGN)


async def _play_until_stopped(database: Database, port: int) -> None:
    playing = asyncio.create_task(play(database, port, _invite))
    for stop_signal in STOP_SIGNALS:
        asyncio.get_running_loop().add_signal_handler(stop_signal, playing.cancel)
    await playing


def _invite(url: str) -> None:
    typer.echo(f"The demo is at {url}\nCtrl-C ends it, and nothing is kept.")
    if sys.stdout.isatty():
        # Some browsers return only once they are closed.
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
