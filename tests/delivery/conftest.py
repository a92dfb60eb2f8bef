import asyncio
from unittest import mock

import pytest

from bot.delivery.outbound.sender import Sender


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
