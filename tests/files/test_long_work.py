import asyncio

import pytest

from bot.chat.long_work import take_a_slot
from bot.delivery.inbound.workers import Fetcher, NeedsFetching


async def test_long_work_leaves_its_worker_and_runs_two_at_a_time_however_it_ends():
    with pytest.raises(NeedsFetching) as left:
        take_a_slot(Fetcher())
    started = asyncio.Queue()

    async def work(number):
        await left.value.fetch()
        started.put_nowait(number)
        await asyncio.Event().wait()

    tasks = [asyncio.create_task(work(number)) for number in range(3)]
    assert [await started.get(), await started.get()] == [0, 1]
    assert started.empty()
    tasks[0].cancel()
    assert await asyncio.wait_for(started.get(), 5) == 2
    for each in tasks:
        each.cancel()
    await asyncio.wait(tasks)
