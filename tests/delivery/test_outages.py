import asyncio
import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot import jobs
from bot.delivery.inbound import heartbeat
from bot.features.setup.views.outage import send_again
from bot.language.catalogs import words_in
from domain.payments.store import due
from tests.database.helpers import sql
from tests.support.operations import until

NOTICE = "I was offline and missed"
WAITS_FOR_A_LOCK = """
    SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'
"""


@pytest.fixture
async def claim(ana, ben):
    await ana.says("/add 30 pizza")
    return await ben.says("/paid @ana 10")


async def stay_down(quits, **time):
    await quits.stop()
    length = timedelta(**time)
    quits.shift += length
    sql(quits.database, f"UPDATE clock SET shift = shift + '{length}'")
    sql(quits.database, f"UPDATE heartbeat SET beat_at = beat_at - interval '{length}'")


async def come_back(quits):
    await quits.start()
    await until(lambda: quits.sql("SELECT 1 FROM heartbeat WHERE beat_at > now() - interval '1m'"))
    await quits.sweep()


async def state(quits):
    return (await quits.sql("SELECT state FROM settlements"))[0].state


def notices(chat):
    return [card for card in chat.bot_messages if NOTICE in card.text]


async def test_a_hold_gets_back_the_time_that_the_bot_was_down_and_no_more(quits, chat, claim):
    await quits.skip(days=6, hours=20)
    await stay_down(quits, hours=10)
    await come_back(quits)

    await quits.skip(hours=3, minutes=58)
    assert await state(quits) == "marked_paid"
    await quits.skip(minutes=3)
    assert await state(quits) == "expired"
    assert notices(chat) == []


def test_even_a_restart_counts_as_an_outage_where_holds_last_seconds():
    assert heartbeat.outage_after(timedelta(seconds=3)) == timedelta(seconds=1.5)


async def test_nothing_expires_a_hold_until_telegram_is_heard_again(quits, chat, ana, claim):
    await stay_down(quits, days=8)
    deaf = quits.world.faults.fail(method="getUpdates", times=None)
    await ana.taps(claim, "Confirm", wait=False)
    tap = quits.world.updates.last
    quits.world.updates.drop_pending()
    stored = "INSERT INTO inbox (fingerprint, chat_id, payload) VALUES ('tap', {}, $${}$$)"
    sql(quits.database, stored.format(chat.id, json.dumps(tap)))

    await quits.start()
    await jobs.sweep(quits.bot.runtime)
    await until(lambda: deaf.hits > 1)
    assert await state(quits) == "marked_paid"

    deaf.clear()
    await quits.settle()
    assert await state(quits) == "confirmed"


async def test_holds_are_extended_only_once_the_writes_in_hand_have_ended(quits, claim):
    async def extend():
        async with quits.engine.begin() as connection:
            await due.extend_holds(connection, quits.now, timedelta(hours=1))

    [(group_id, before)] = await quits.sql("SELECT group_id, expires_at FROM settlements")
    async with quits.engine.begin() as writer:
        await quits.bot.runtime.runner.open(writer, group_id)
        extending = asyncio.create_task(extend())
        await until(lambda: extending.done() or quits.sql(WAITS_FOR_A_LOCK))
        assert not extending.done()
    await extending
    assert await quits.sql("SELECT expires_at FROM settlements") == [(before + timedelta(hours=1),)]


async def test_active_chats_are_told_once_of_an_outage_that_telegram_did_not_cover(quits, chat):
    dormant = await quits.group("Dev")
    await quits.sql("UPDATE chats SET active_on = active_on - 60 WHERE id = :id", id=dormant.id)
    [(began,)] = await quits.sql("SELECT beat_at FROM heartbeat")
    await stay_down(quits, days=3)
    await come_back(quits)
    await quits.stop()
    await come_back(quits)

    [notice] = notices(chat)
    first, last = began.astimezone(UTC), began.astimezone(UTC) + timedelta(days=2)
    assert f"from {first.day} {first:%B}" in notice.text
    assert f"to {last.day} {last:%B}" in notice.text
    assert notices(dormant) == []


def test_the_lost_period_is_given_in_the_groups_time():
    start, end = datetime(2026, 7, 3, 22, 5, tzinfo=UTC), datetime(2026, 7, 5, 7, 30, tzinfo=UTC)
    text = send_again(words_in("en"), start, end, ZoneInfo("Europe/Prague")).text
    assert "from 4 July, 00:05 to 5 July, 09:30 (Europe/Prague)" in text


async def test_whoever_has_a_claim_waiting_is_asked_once_to_tap_again(quits, chat, ana, claim):
    await stay_down(quits, seconds=100)
    await come_back(quits)
    await until(lambda: quits.sql("SELECT 1 FROM heartbeat WHERE beat_at > now() - interval '9s'"))
    assert chat.last == claim

    idle = await quits.group("Dev")
    await stay_down(quits, seconds=200)
    await come_back(quits)
    await quits.stop()
    await come_back(quits)
    [notice] = [card for card in chat.bot_messages + idle.bot_messages if "tap again" in card.text]
    assert notice.mentions == [ana.id]
    await ana.taps(notice, "Confirm")
    assert await state(quits) == "confirmed"


async def test_both_apologies_for_an_outage_are_one_message(quits, chat, ana, claim):
    await stay_down(quits, days=3)
    await come_back(quits)
    [notice] = notices(chat)
    assert "tap again" in notice.text
    await ana.taps(notice, "Confirm")
    assert await state(quits) == "confirmed"
    assert "send those expenses" in notice.text
