"""The real bot, in this process, between a local Bot API server and a real database."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime, timedelta

from pydantic import SecretStr
from sqlalchemy import text

from bot import jobs
from bot.app import running
from bot.demo.telegram.server import serve_bot_api
from bot.demo.telegram.world import World
from bot.settings import default_settings
from domain.store import clock
from domain.store.audit import breaches
from tests.support.chat import Telegram

# Work that the bot could do now. What waits for a later time does not count.
PENDING = text("""
    SELECT EXISTS (
        SELECT FROM (
            SELECT DISTINCT ON (chat_id) not_before FROM inbox WHERE state = 'pending'
            ORDER BY chat_id, id
        ) AS first WHERE not_before <= quits_now() + interval '1 second'
    ) OR EXISTS (
        SELECT FROM (SELECT DISTINCT ON (chat_id) not_before FROM outbox ORDER BY chat_id, id)
        AS first WHERE not_before <= quits_now()
    )
""")


class Stack:
    def __init__(self, database):
        self.database = database
        self.shift = timedelta(0)
        self.world = World(now=lambda: self.now)
        self.telegram = Telegram(self.world, self.settle)
        self.expects_parked = False
        self.settings = None
        self.bot = None
        self._running = AsyncExitStack()

    @property
    def now(self):
        return datetime.now(UTC) + self.shift

    @property
    def engine(self):
        return self.bot.runtime.engine

    async def start(self):
        self.bot = await self._running.enter_async_context(running(self.settings, self.database))

    async def stop(self):
        await self._running.aclose()

    async def restart(self):
        await self.stop()
        await self.start()

    async def group(self, *names, currency="EUR", **kind):
        """A chat in which everyone has joined and the currency is set."""
        chat = await self.telegram.group(*names, wait=False, **kind)
        if currency:
            await chat.people[0].says(f"/currency {currency}", wait=False)
        for person in chat.people:
            await person.says("/join", wait=False)
        await self.settle()
        return chat

    async def settle(self):
        """Return once the bot has done all that is pending."""
        async with asyncio.timeout(30):
            await self.world.updates.drained()
            while self._is_busy() or (await self.sql(PENDING))[0][0] or self._is_busy():  # noqa: ASYNC110
                await asyncio.sleep(0.002)

    async def sweep(self):
        await jobs.sweep(self.bot.runtime)
        await self.settle()

    async def skip(self, *, sweep=True, **time):
        """Move the clock on, by the arguments of `timedelta`."""
        async with self.engine.begin() as connection:
            self.shift = await clock.skip(connection, timedelta(**time))
        if sweep:
            await self.sweep()

    async def skip_to(self, moment, *, sweep=True):
        """`moment` is ISO 8601 with a zone. It may lie in the past if nothing has happened yet."""
        await self.skip(
            seconds=(datetime.fromisoformat(moment) - self.now).total_seconds(), sweep=sweep
        )

    async def sql(self, statement, **values):
        async with self.engine.begin() as connection:
            statement = text(statement) if isinstance(statement, str) else statement
            result = await connection.execute(statement, values)
            return result.all() if result.returns_rows else []

    async def audit(self):
        async with self.engine.connect() as connection:
            return await breaches(connection)

    def _is_busy(self):
        return self.bot.workers.errands or self.bot.sender.in_flight


@asynccontextmanager
async def running_stack(database, **settings):
    """It fails a test that leaves the books out of order, or an update parked."""
    stack = Stack(database)
    async with serve_bot_api(stack.world) as url:
        stack.settings = default_settings(
            **{
                "bot_token": SecretStr(stack.world.token),
                "telegram_url": url,
                "rates_url": "off",
                "send_limits": False,
                # Tests sweep when they choose to.
                "sweep_seconds": 86_400,
                **settings,
            }
        )
        await stack.start()
        try:
            yield stack
            assert await stack.audit() == {}
            parked = await stack.sql("SELECT payload FROM inbox WHERE state = 'parked'")
            assert stack.expects_parked or not parked
        finally:
            await stack.stop()
