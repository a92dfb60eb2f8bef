"""The real bot in this process, with what tests need beyond the demo."""

from contextlib import asynccontextmanager, contextmanager
from datetime import datetime
from unittest import mock

from sqlalchemy import text

from bot.demo.local_bot import LocalBot
from domain.core.store.audit import breaches
from tests.support.bot_api.server import SimulatedApi, SimulatedWorld
from tests.support.chat import Telegram


class Stack(LocalBot):
    world_class = SimulatedWorld
    api_class = SimulatedApi

    def __init__(self, database):
        super().__init__(database)
        self.telegram = Telegram(self.world, self.settle)
        self.expects_parked = False

    async def restart(self):
        await self.stop()
        await self.start()

    async def group(self, *names, currency="EUR", **kind):
        """A chat in which everyone has joined and the currency is set."""
        # Unless it is an admin, the bot hears no bare command before its welcome.
        chat = await self.telegram.group(*names, wait=not kind.get("admin", True), **kind)
        if currency:
            await chat.people[0].says(f"/currency {currency}", wait=False)
        for person in chat.people:
            await person.says("/join", wait=False)
        await self.settle()
        return chat

    async def skip_to(self, moment, *, sweep=True):
        """`moment` is ISO 8601 with a zone. It may lie in the past if nothing has happened yet."""
        ahead = datetime.fromisoformat(moment) - self.now
        await self.skip(seconds=ahead.total_seconds(), sweep=sweep)

    async def sql(self, statement, **values):
        async with self.engine.begin() as connection:
            statement = text(statement) if isinstance(statement, str) else statement
            result = await connection.execute(statement, values)
            return result.all() if result.returns_rows else []

    async def audit(self):
        async with self.engine.connect() as connection:
            return await breaches(connection)


@contextmanager
def short_start(transport):
    """A bot that starts in here sets no menus, sweeps only when told, and mostly skips HTTP.

    A restart brings all three back.
    """

    async def no_menus(bot):
        pass

    async def no_sweeps(stopping, runtime):
        await stopping.wait()
        await runtime.background.cancel()

    with (
        mock.patch("bot.app._set_menus", no_menus),
        mock.patch("bot.jobs.sweep_until", no_sweeps),
        mock.patch("bot.delivery.client.Transport", transport),
    ):
        yield


@asynccontextmanager
async def running_stack(database, **settings):
    """It fails a test that leaves the books out of order, or an update parked."""
    # Tests sweep when they choose to.
    async with Stack.serving(database, **{"sweep_seconds": 86_400} | settings) as stack:
        yield stack
        assert await stack.audit() == {}
        parked = await stack.sql("SELECT payload FROM inbox WHERE state = 'parked'")
        assert stack.expects_parked or not parked
