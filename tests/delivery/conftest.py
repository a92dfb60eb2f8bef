import asyncio
from unittest import mock

import pytest

from bot.delivery.outbound.sender import Sender
from bot.delivery.transport import Transport


@pytest.fixture
def transport():
    """Here every call goes over HTTP."""
    return Transport


THINGS = ["bread", "milk", "soap", "fuel", "maps", "cake", "beer", "wine", "pizza", "taxi"]


@pytest.fixture
async def paced(quits, chat):
    """The group is set up first, at full speed."""
    quits.settings = quits.settings.model_copy(update={"send_limits": True})
    await quits.restart()
    quits.world.rates.enforced = True


@pytest.fixture
def tick(quits):
    """The clock jumps only between sends, or one would arrive long after its turn."""
    may_start, start_some = asyncio.Lock(), Sender._start_some

    async def start_between_jumps(sender):
        async with may_start:
            await start_some(sender)

    async def tick(*other_processes, seconds=1.1):
        processes = quits.bot, *other_processes
        async with may_start:
            if sends := [send for each in processes for send in each.sender.in_flight]:
                await asyncio.wait(sends)
            await quits.skip(seconds=seconds, sweep=False)
        for process in processes:
            process.runtime.outbox_wakeup.notify()
        await quits.settle()

    with mock.patch.object(Sender, "_start_some", start_between_jumps):
        yield tick


@pytest.fixture
def drain(quits, tick):
    async def drain():
        for _ in range(60):
            if not await quits.sql("SELECT FROM outbox"):
                return
            await tick(seconds=3.9)
        pytest.fail("messages are still waiting")

    return drain


@pytest.fixture
def rush(quits, chat, paced, drain):
    async def rush(*lines):
        """Ten expenses and then the lines, all at once. Returns the joined message."""
        for number in range(1, 11):
            await chat.people[number % 8].says(
                f"/add {number * 8} {THINGS[number - 1]}", wait=False
            )
        for person, text in lines:
            await person.says(text, wait=False)
        await quits.settle()
        await drain()
        return next(card for card in chat.bot_messages if "for taxi" in card.text)

    return rush
