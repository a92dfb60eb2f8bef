import asyncio

import pytest

from bot import jobs
from bot.demo.trip import play
from tests.support.process import started


async def test_a_demo_that_is_stopped_while_it_starts_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    async with started("demo") as process, asyncio.timeout(60):
        while not any(tmp_path.glob("*/postgres*/PG_VERSION")):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        process.terminate()
        assert await process.wait() == 0
    assert not any(tmp_path.glob("quits-demo-*"))


async def test_the_demo_ends_when_a_task_of_its_bot_fails(database, monkeypatch):
    is_open = asyncio.Event()

    async def fail_once_open(*_):
        await is_open.wait()
        raise ZeroDivisionError

    monkeypatch.setattr(jobs, "sweep_until", fail_once_open)
    with pytest.raises(ZeroDivisionError):
        await asyncio.wait_for(play(database, 0, lambda url: is_open.set()), 60)
