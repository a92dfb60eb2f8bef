"""`quits demo`."""

import asyncio
import errno
import signal
import sys
import webbrowser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from bot.commands import quits
from bot.database.connect import Database, open_embedded
from bot.database.migrate import migrate
from bot.errors import CannotContinue
from bot.logs import configure_logs


@quits.command()
def demo(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 0,
) -> None:
    """Try the real bot in a chat page, with no token and no network."""
    configure_logs([])
    with (
        TemporaryDirectory(prefix="quits-demo-") as folder,
        open_embedded(Path(folder), fsync="off") as database,
    ):
        migrate(database)
        try:
            asyncio.run(_serve(database, port))
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
            raise CannotContinue(f"Port {port} is not free. Choose another with --port.") from None


async def _serve(database: Database, port: int) -> None:
    from bot.demo.trip import serve_demo

    stopped = asyncio.Event()
    for stop_signal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(stop_signal, stopped.set)
    async with serve_demo(database, port) as url:
        typer.echo(f"The demo is at {url}\nCtrl-C ends it, and nothing is kept.")
        if sys.stdout.isatty():
            await asyncio.to_thread(webbrowser.open, url)
        await stopped.wait()
