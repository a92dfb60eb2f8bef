import asyncio
import inspect
import json
import socket
from contextlib import AsyncExitStack, asynccontextmanager

from tests.database.helpers import sql
from tests.support.bot_api.server import SimulatedApi, SimulatedWorld
from tests.support.chat import Telegram
from tests.support.process import started, url_of

QUEUED = """
    SELECT (SELECT count(*) FROM inbox WHERE state = 'pending') + (SELECT count(*) FROM outbox)
"""


async def until(condition):
    """It asks less often as it waits, since a condition may cost a new connection."""
    pause_seconds = 0.002
    async with asyncio.timeout(60):
        while not (await met if inspect.isawaitable(met := condition()) else met):
            await asyncio.sleep(pause_seconds)
            pause_seconds = min(1.5 * pause_seconds, 0.1)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def webhook_settings():
    return {"webhook_url": f"http://127.0.0.1:{free_port()}/telegram", "http_host": "127.0.0.1"}


async def logged(process, event):
    async with asyncio.timeout(60):
        while json.loads(await process.stderr.readline())["event"] != event:
            pass


class Deployment:
    """Real `quits run` processes, with a local Bot API server."""

    def __init__(self, database, settings, processes):
        self.database = database
        self.settings = settings
        self.world = SimulatedWorld()
        self.telegram = Telegram(self.world, self.settle)
        self._processes = processes

    async def start(self, **settings):
        return await self._processes.enter_async_context(started("run", **self.settings | settings))

    async def settle(self):
        await until(lambda: not self.world.updates.pending)
        await until(lambda: sql(self.database, QUEUED) == [(0,)])

    async def group(self, *names):
        """Its messages wait for the first process."""
        chat = await self.telegram.group(*names, wait=False)
        await chat.people[0].says("/currency EUR", wait=False)
        for person in chat.people:
            await person.says("/join", wait=False)
        return chat


@asynccontextmanager
async def deployed(database, **settings):
    if "data_dir" not in settings:
        settings.setdefault("database_url", url_of(database))
    processes = AsyncExitStack()
    deployment = Deployment(database, settings, processes)
    async with SimulatedApi(deployment.world).serving() as url, processes:
        local = {"telegram_url": url, "rates_url": "off", "send_limits": "off"}
        settings.update(local, bot_token=deployment.world.token)
        yield deployment
