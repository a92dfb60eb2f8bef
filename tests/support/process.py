"""`quits` as an operator runs it: a process of its own, set up by its environment."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

QUITS = Path(sys.executable).with_name("quits")


def environment(**settings):
    """This process's, with only the given settings: `bot_token` becomes QUITS_BOT_TOKEN."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("QUITS_")}
    return inherited | {f"QUITS_{name.upper()}": str(value) for name, value in settings.items()}


def url_of(database):
    return database.url.set(drivername="postgresql").render_as_string(hide_password=False)


@asynccontextmanager
async def started(*arguments, program=QUITS, stdin=None, **settings):
    """In an empty folder, so that no .env and no real data is read. It is killed at the end."""
    with TemporaryDirectory() as folder:
        process = await asyncio.create_subprocess_exec(
            program,
            *map(str, arguments),
            env=environment(**{"data_dir": folder} | settings),
            cwd=folder,
            stdin=stdin,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        try:
            yield process
        finally:
            if process.returncode is None:
                process.kill()
            await process.communicate()


async def run_command(*arguments, **settings):
    """The exit status, standard output and standard error."""
    async with started(*arguments, **settings) as process:
        out, err = await process.communicate()
        return process.returncode, out.decode(), err.decode()
