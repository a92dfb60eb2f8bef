"""People in chats, with a stopwatch: from an update's arrival at the API to the bot's answer."""

import asyncio
from contextlib import asynccontextmanager
from itertools import count
from statistics import median
from time import perf_counter

from bot.demo.telegram.chats import User
from bot.demo.telegram.clients import Clients
from tests.support.bot_api.server import SimulatedApi, SimulatedWorld

NAMES = ("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gil", "Hal")
# Long enough for the bot to be back in its long poll, with nothing in hand.
IDLE_SECONDS = 0.05


class Driver:
    def __init__(self, world, url):
        self.world, self.url, self.clients = world, url, Clients(world)
        self.people = [
            world.add_user(User(user_id, name, name.lower(), language_code="en"))
            for user_id, name in zip(count(101), NAMES)
        ]
        self.last_drawn = None
        self._awaited = 0
        self._answered = asyncio.Event()
        world.watchers.append(self._notice)

    @classmethod
    @asynccontextmanager
    async def serving(cls):
        world = SimulatedWorld()
        async with SimulatedApi(world).serving() as url:
            yield cls(world, url)

    def chat(self):
        chat = self.world.add_group("Friends", self.people)
        chat.bot_status = "administrator"
        return chat

    async def groups(self, how_many):
        """Chats of eight members who use euros."""
        chats = [self.chat() for _ in range(how_many)]
        await self.all_say((self.people[0], chat, "/currency EUR") for chat in chats)
        await self.all_say((person, chat, "/join") for chat in chats for person in self.people)
        return chats

    async def seconds_for(self, action, answers=1):
        """Until the bot has sent or redrawn that many messages."""
        self._awaited = answers
        self._answered.clear()
        start = perf_counter()
        action()
        async with asyncio.timeout(60 + answers / 10):
            await self._answered.wait()
        return perf_counter() - start

    async def all_say(self, lines):
        """Updates a second, when they all arrive at once."""
        lines = list(lines)
        seconds = await self.seconds_for(lambda: [self.clients.say(*x) for x in lines], len(lines))
        return len(lines) / seconds

    async def says(self, person, chat, text):
        """Seconds, on an idle bot."""
        await asyncio.sleep(IDLE_SECONDS)
        return await self.seconds_for(lambda: self.clients.say(person, chat, text))

    async def taps(self, person, card, label):
        await asyncio.sleep(IDLE_SECONDS)
        [data] = [
            key["callback_data"] for row in card.keyboard for key in row if label in key["text"]
        ]
        return await self.seconds_for(lambda: self.clients.tap(person, card, data))

    def forget_messages(self):
        """Or this process would grow with the run."""
        for chat in self.world.chats.values():
            chat.messages.clear()
            chat.calls.clear()

    def _notice(self, message):
        if message.sender is self.world.bot:
            self.last_drawn = message
            self._awaited -= 1
            if self._awaited == 0:
                self._answered.set()


async def median_ms(measure, times):
    return 1000 * median([await measure(index) for index in range(times)])
