import asyncio
from datetime import timedelta

import pytest
from pydantic import SecretStr
from sqlalchemy import text

from bot import app
from bot.app import open_runner, running
from bot.chat.dispatch import Dispatcher
from bot.delivery.inbound import inbox
from bot.delivery.inbound.arrivals import Arrival
from bot.errors import CannotContinue
from bot.settings import read_settings
from tests.database.helpers import sql
from tests.support.operations import until, webhook_settings

# A sequence counts the refusals, since it does not roll back.
BREAK_THE_INBOX = """
    CREATE SEQUENCE refusals;
    ALTER TABLE inbox ADD CONSTRAINT broken CHECK (nextval('refusals') < 0) NOT VALID
"""

ADD_UPDATES = """
    INSERT INTO inbox (fingerprint, chat_id, payload, state)
    SELECT uuid_send(gen_random_uuid()), -n, '', '{state}' FROM generate_series(1, {count}) AS n
"""
ROWS_READ = text(
    "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'inbox'"
)


@pytest.mark.parametrize("settings", [{}, webhook_settings()], ids=["polling", "webhook"])
async def test_an_update_is_not_acknowledged_before_it_is_stored(quits, chat, ana):
    async def was_refused_twice():
        return await quits.sql("SELECT 1 FROM refusals WHERE last_value >= 2")

    await quits.sql(BREAK_THE_INBOX)
    await ana.says("/add 30 pizza", wait=False)
    await until(lambda: was_refused_twice() if quits.world.updates.pending else True)
    assert quits.world.updates.pending

    await quits.sql("ALTER TABLE inbox DROP CONSTRAINT broken")
    await quits.settle()
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}


async def test_workers_may_see_an_update_early_but_storing_returns_once_it_is_on_disk(
    desk, database
):
    seen = []

    def look():
        seen.extend(sql(database, "SELECT pg_current_wal_insert_lsn()::text FROM inbox"))

    async with desk.engine.connect() as connection:
        await inbox.store_durably(connection, [Arrival(b"1", -1, "{}")], "", look)
    [(stored_by,)] = seen
    assert sql(database, f"SELECT pg_current_wal_flush_lsn() > '{stored_by}'") == [(True,)]


async def test_a_claim_that_was_planned_for_a_small_inbox_reads_little_of_a_backlog(database):
    async def rows_read_by_a_claim():
        async with engine.connect() as connection:
            before = await connection.scalar(ROWS_READ)
            await inbox.claim(connection, timedelta(days=7))
            return await connection.scalar(ROWS_READ) - before

    sql(database, ADD_UPDATES.format(state="done", count=50) + "; ANALYZE inbox")
    async with open_runner(read_settings(), database) as (engine, _):
        # The server settles on a plan at the sixth use.
        for _ in range(8):
            await rows_read_by_a_claim()
        sql(database, ADD_UPDATES.format(state="pending", count=200))
        assert 0 < await rows_read_by_a_claim() < 20


async def test_updates_of_no_known_shape_hold_up_no_other(quits, ana, parks_at_once):
    for content in (None, [], "text", {"chat": {"id": 2**63}}, {"chat": None}):
        quits.world.updates.push({"message": content})
    assert "pizza" in (await ana.says("/add 30 pizza")).text


async def test_a_poisoned_update_is_parked_its_sender_told_and_the_chat_goes_on(
    quits, chat, ana, parks_at_once
):
    await quits.sql("ALTER TABLE expenses ADD CHECK (title <> 'poison')")
    await ana.says("/add 60 poison", wait=False)
    poisoned = ana.last_message
    await ana.says("/add 30 pizza")

    assert chat.bot_messages[-2].reply_to == poisoned
    assert await quits.sql("SELECT count(*) FROM inbox WHERE state = 'parked'") == [(1,)]
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}


async def test_an_update_that_also_breaks_the_apology_is_parked(
    quits, chat, ana, parks_at_once, monkeypatch
):
    monkeypatch.setattr(Dispatcher, "apologise", lambda *_: 1 / 0)
    unparseable = {"chat": {"id": chat.id, "type": "group"}, "text": "/add", "date": "never"}
    quits.world.updates.push({"message": unparseable})

    assert "pizza" in (await ana.says("/add 30 pizza")).text
    assert await quits.sql("SELECT count(*) FROM inbox WHERE state = 'parked'") == [(1,)]


async def test_polling_waits_as_long_as_a_429_asks(quits, ana, monkeypatch):
    pauses, sleep = [], asyncio.sleep

    async def noted(seconds):
        pauses.append(seconds)
        await sleep(0 if seconds == 77 else seconds)

    monkeypatch.setattr(asyncio, "sleep", noted)
    quits.world.faults.flood(77, method="getUpdates")
    await ana.says("/add 30 pizza")
    await ana.says("/add 12 wine")
    assert 77 in pauses


async def test_telegram_failing_at_the_start_is_waited_out(quits, ana):
    await quits.stop()
    quits.world.commands.clear()
    methods = ("getMe", "setMyCommands", "deleteWebhook", "getUpdates")
    faults = [quits.world.faults.fail(method=method) for method in methods]
    await quits.start()

    assert "pizza" in (await ana.says("/add 30 pizza")).text
    assert all(fault.hits for fault in faults)
    assert quits.world.commands


async def test_a_wrong_token_is_one_sentence_without_the_token(quits):
    settings = quits.settings.model_copy(update={"bot_token": SecretStr("1:wrong")})
    with pytest.raises(CannotContinue, match=r"^Telegram does not accept the token in \w+\.$"):
        async with running(settings, quits.database):
            pass


async def test_a_background_task_that_dies_is_not_survived(quits, ana, monkeypatch):
    monkeypatch.setattr(quits.bot.workers, "_attempt", lambda *_: 1 / 0)
    await ana.says("/add 30 pizza", wait=False)
    await quits.bot.supervisor.failure()
    with pytest.raises(ZeroDivisionError):
        await quits.stop()
    await quits.start()


async def test_a_stop_does_not_wait_for_ever_and_the_next_start_does_the_rest(
    quits, chat, ana, monkeypatch
):
    monkeypatch.setattr(app, "FINISH_SENDING_SECONDS", 0.01)
    jam = quits.world.faults.stall(method="sendMessage")
    await ana.says("/add 30 pizza", wait=False)
    await jam.struck.wait()
    await quits.stop()

    sql(quits.database, "UPDATE outbox SET leased_until = NULL")
    await quits.start()
    await quits.settle()
    assert "pizza" in chat.last.text
