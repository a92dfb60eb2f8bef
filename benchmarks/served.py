"""The programs under test, each in a process of its own."""

import asyncio
import re
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp
from sqlalchemy import text

from bot.app import open_runner
from bot.database.opening import migrate
from bot.settings import default_settings
from tests.support.process import QUITS, environment, url_of


@dataclass
class Served:
    pid: int
    port: int
    engine: object
    runner: object

    @property
    def megabytes(self):
        kilobytes = subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.pid)])
        return int(kilobytes) * 1024 / 10**6

    async def require(self, count, rows):
        """A refusal is an answer too, so each measure checks that its work was really done."""
        async with self.engine.connect() as connection:
            found = await connection.scalar(text(f"SELECT count(*) FROM {rows}"))
        assert found == count, f"{found} rows of {rows}, not {count}"

    async def change(self, statement):
        async with self.engine.begin() as connection:
            await connection.execute(text(statement))

    async def sweep_totals(self):
        """How many sweeps it has run, and in how many seconds."""
        async with aiohttp.request("GET", f"http://127.0.0.1:{self.port}/metrics") as response:
            page = await response.text()
        return [
            float(re.search(rf"^quits_sweep_seconds_{total} (\S+)", page, re.MULTILINE)[1])
            for total in ("count", "sum")
        ]


@asynccontextmanager
async def serving_quits(driver, database, **settings):
    """The real `quits run`, with pacing off, on a database that needs no migration."""
    migrate(database)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    variables = environment(
        bot_token=driver.world.token,
        telegram_url=driver.url,
        database_url=url_of(database),
        backups="off",
        rates_url="off",
        send_limits="off",
        http_port=port,
        **settings,
    )
    async with (
        _running(driver, QUITS, "run", env=variables, cwd=Path(__file__).parent) as process,
        open_runner(default_settings(), database) as (engine, runner),
    ):
        served = Served(process.pid, port, engine, runner)
        yield served
        await served.require(0, "inbox WHERE attempts > 0")


def serving_echo(driver):
    return _running(
        driver, sys.executable, "-m", "benchmarks.echo_bot", driver.url, driver.world.token
    )


@asynccontextmanager
async def _running(driver, *command, **options):
    polls = driver.world.call_counts["getUpdates"]
    process = await asyncio.create_subprocess_exec(*command, **options)
    try:
        while driver.world.call_counts["getUpdates"] == polls:
            assert process.returncode is None, f"{command} ended before it polled"
            await asyncio.sleep(0.05)
        yield process
    finally:
        process.terminate()
        await process.wait()
