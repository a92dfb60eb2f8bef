"""Two bots on one database."""

import asyncio
from contextlib import asynccontextmanager

from bot import app, jobs
from bot.delivery import queues
from tests.support.operations import until

LISTENERS = """
    SELECT pid FROM pg_stat_activity WHERE datname = current_database()
      AND (query = 'SELECT' OR query LIKE 'SELECT pg_try_advisory_lock%')
"""


@asynccontextmanager
async def second_bot(quits):
    async def both_listen():
        return len(await quits.sql(LISTENERS)) == 2

    async with app.running(quits.settings, quits.database) as second:
        await until(both_listen)
        yield second


async def test_one_polls_and_the_other_takes_over_when_it_goes(quits, chat, ana):
    async with second_bot(quits):
        await ana.says("/add 30 pizza")
        assert quits.world.call_counts["deleteWebhook"] == 1
        await quits.stop()
        await ana.says("/add 12 wine", wait=False)
        await until(lambda: "wine" in chat.last.text)
        await quits.start()
    assert quits.world.refusals == []


async def test_a_bot_that_does_not_poll_hears_of_work_without_a_timer(
    quits, chat, ana, monkeypatch
):
    async def idle(*_):
        return False

    monkeypatch.setattr(queues, "POLL_SECONDS", 3600)
    monkeypatch.setattr(quits.bot.workers, "_attempt", idle)
    async with second_bot(quits):
        for title in ("pizza", "wine"):
            await ana.says(f"/add 30 {title}", wait=False)
            await until(lambda title=title: title in chat.last.text)


async def test_a_process_frozen_in_a_transaction_does_not_keep_its_group(
    quits, chat, ana, monkeypatch
):
    monkeypatch.setattr(app, "FROZEN_AFTER_SECONDS", 0.2)
    async with app.open_runner(quits.settings, quits.database) as (engine, runner):
        frozen = await engine.connect()
        await runner.open(frozen, 1, exclusive=True)
        assert "pizza" in (await ana.says("/add 30 pizza")).text
        await frozen.invalidate()


async def test_two_sweeps_at_once_remind_and_expire_once(quits, chat, ana, ben):
    await ana.says("/add 30 pizza")
    await ben.says("/paid @ana 10")
    async with second_bot(quits) as second:
        for days in (2, 6):
            before = len(chat.bot_messages)
            await quits.skip(days=days, sweep=False)
            await asyncio.gather(jobs.sweep(quits.bot.runtime), jobs.sweep(second.runtime))
            await quits.settle()
            assert len(chat.bot_messages) == before + 1
    assert await quits.sql("SELECT state FROM settlements") == [("expired",)]
