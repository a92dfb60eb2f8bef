import asyncio
import json
import subprocess
import sys

import pytest

from bot import jobs, outages
from bot.delivery.inbound import heartbeat
from bot.features.erasure.purging import erase_group, rows_of_groups
from domain.core.model.actors import Actor
from tests.delivery.test_outages import WAITS_FOR_A_LOCK, come_back, stay_down
from tests.merges.test_upgrade import hide_the_upgrade, notify
from tests.support.operations import until
from tests.support.process import run_command, url_of

# The tables that hold nothing of any group, and the inbox, whose rows are emptied.
NO_GROUPS = {
    *("alembic_version", "clock", "currencies", "heartbeat", "pay_details", "rates", "restores"),
    "inbox",
}


async def asks_to_erase(admin):
    await admin.taps(await admin.says("/erase"), "Erase the books")
    return admin.chat.last


async def has_books(quits):
    return bool(await quits.sql("SELECT FROM groups"))


async def test_every_table_of_the_schema_is_erased_or_holds_nothing_of_a_group(quits, rows):
    async with quits.engine.connect() as connection:
        assert (await rows()).keys() - await rows_of_groups(connection) == NO_GROUPS


async def test_erasure_knows_every_table_whatever_else_has_been_imported(rows):
    code = "from bot.features.erasure.purging import all_tables; print(*all_tables())"
    known = subprocess.check_output([sys.executable, "-c", code], text=True).split()  # noqa: ASYNC221
    assert {*known, "alembic_version"} == (await rows()).keys()


@pytest.fixture
async def neighbours(quits, rows):
    """All that is stored before the group under test exists."""
    await quits.skip_to("2026-07-03T09:00Z")
    other = await quits.group("Dev", "Eli", title="Neighbours")
    await other.people[0].says("/add 30 soap")
    await other.people[0].taps(await other.people[1].says("/paid @dev 5"), "Confirm")
    await quits.skip(minutes=31)
    return await rows()


async def test_after_seven_days_nothing_is_left_and_the_neighbours_are_untouched(
    quits, neighbours, lived_in, rows, holding
):
    _, ana, cleo = lived_in.people
    old_id = lived_in.id
    await lived_in.upgrades()
    await cleo.private.says("/start")
    await cleo.leaves()
    export = await lived_in.export()
    card = await asks_to_erase(ana)
    sent = [each.document for each in lived_in.bot_messages if each.document][-1]
    assert json.loads(sent)["expenses"] == export["expenses"]
    notice = cleo.private.chat.last
    assert "Marmalade club" in notice.text
    assert "You owe €" in notice.text

    await quits.skip(days=6, hours=23)
    await quits.sweep()
    for chat in (lived_in, cleo.private.chat):
        assert sum("Less than a day" in each.text for each in chat.bot_messages) == 1
    assert await holding("Marmalade")
    await quits.skip(hours=1)
    assert "have erased" in lived_in.last.text
    assert card.buttons == notice.buttons == []

    assert await holding("Marmalade", "zebulon", "hotel", -old_id, -lived_in.id) == {}
    left = await rows()
    for table in left.keys() - NO_GROUPS - {"chats", "message_log", "sent_ranges", "shown_hints"}:
        assert left[table] == neighbours[table], table
    assert "privacy" not in (await ana.says("/start")).text
    assert "currency" in (await ana.says("/add 30 pizza")).text


async def test_only_an_admin_may_ask_and_nothing_happens_until_they_confirm(quits, chat, ana, ben):
    await ana.says("/add 30 pizza")
    assert "admins" in (await ben.says("/erase")).text
    question = await ana.says("/erase 1")
    assert "/void" in question.text
    assert (await ben.taps(question, "Erase the books")).show_alert
    await ana.taps(question, "Never mind")
    await quits.skip(days=8)
    assert await has_books(quits)


@pytest.mark.parametrize(
    "how", ["leaver", "member", "typed", "reply", "expense", "claim", "void", "repeat"]
)
async def test_whoever_has_a_balance_or_any_new_entry_stops_it(quits, chat, ana, ben, cleo, how):
    await ana.says("/add 30 pizza")
    if how == "repeat":
        await ana.says("/repeat weekly from tomorrow 9 milk")
    else:
        await cleo.private.says("/start")
        await cleo.leaves()
    card = await asks_to_erase(ana)
    assert ben.id in card.mentions
    match how:
        case "leaver":
            await cleo.private.taps(cleo.private.chat.last, "keep the books")
        case "member":
            await ben.taps(card, "keep the books")
        case "typed":
            await ben.says("/erase cancel")
        case "reply":
            still_on = await ben.says("hey, I still need those", reply_to=card)
            await ben.says("no, don't!", reply_to=still_on)
        case "expense":
            assert "won’t erase" in (await ben.says("/add 4 tea")).text
        case "claim":
            await ben.says("/paid @ana 10")
        case "void":
            await ana.says("/void 1")
    await quits.skip(days=2)
    await quits.skip(days=6)
    assert await has_books(quits)
    assert "The erasure is off" in card.text
    told = [each for each in chat.bot_messages if ana.id in each.mentions]
    lines = (line for each in told for line in each.text.splitlines())
    assert sum(line.startswith("Ana, ") and "eras" in line for line in lines) == 1


async def test_it_is_asked_for_in_plain_words_and_taken_back_by_undo(quits, chat, ana):
    await ana.taps(await ana.says("@quits_bot please erase everything"), "Erase the books")
    assert "called the erasure off" in (await ana.says("@quits_bot undo")).text
    ana.becomes(language_code="ru")
    assert (await ana.private.says("забудь меня")).button("Забыть меня")
    assert "/forgetme" in (await ana.private.says("/deleteme")).text


async def test_an_onlooker_or_an_old_button_stops_nothing(quits, chat, ana, ben):
    first = await asks_to_erase(ana)
    stale = first.snapshot()
    await ben.taps(first, "keep the books")
    card = await asks_to_erase(ana)
    dev = await chat.enters("Dev")
    assert (await dev.taps(card, "keep the books")).show_alert
    assert (await ben.taps(stale, "keep the books")).show_alert
    assert (await dev.says("/erase")).buttons == card.buttons
    await quits.skip(days=7)
    assert not await has_books(quits)


async def test_whoever_has_blocked_the_bot_is_called_in_the_group(quits, chat, ana, ben):
    await ana.says("/add 30 pizza with @ben")
    await ben.private.says("/start")
    ben.private.chat.room.bot_status = "kicked"
    await asks_to_erase(ana)
    assert [each.mentions for each in chat.bot_messages if "reach" in each.text] == [[ben.id]]


async def test_the_time_in_which_nobody_could_stop_it_is_given_back(quits, chat, ana):
    await asks_to_erase(ana)
    await stay_down(quits, days=10)
    await come_back(quits)
    assert await has_books(quits)
    await quits.skip(days=7, hours=1)
    assert not await has_books(quits)


async def test_a_heartbeat_that_overtakes_the_sweep_gives_the_time_back(quits, ana, monkeypatch):
    is_recent, overtaken = heartbeat.is_recent, asyncio.Event()

    async def after_a_heartbeat(*arguments):
        await outages._record_heartbeat(quits.bot.runtime)
        overtaken.set()
        return await is_recent(*arguments)

    async def is_overtaken():
        await jobs.sweep(quits.bot.runtime)
        return overtaken.is_set()

    await asks_to_erase(ana)
    await stay_down(quits, days=10)
    quits.world.faults.fail(method="getUpdates", times=None)
    await quits.start()
    monkeypatch.setattr(heartbeat, "is_recent", after_a_heartbeat)
    # The sweep at start-up may still hold the group.
    await until(is_overtaken)
    assert await has_books(quits)


async def test_nothing_is_erased_while_the_bot_cannot_hear_telegram(quits, chat, ana):
    await asks_to_erase(ana)
    await stay_down(quits, days=10)
    quits.world.faults.fail(method="getUpdates", times=None)
    await quits.start()
    await jobs.sweep(quits.bot.runtime)
    assert await has_books(quits)


@pytest.mark.parametrize("settings", [{"sweep_seconds": 0.05}])
async def test_a_long_erasure_delays_no_other_groups_deadline(quits, chat, ana):
    await asks_to_erase(ana)
    dev, eli = (await quits.group("Dev", "Eli")).people
    await dev.says("/add 30 soap")
    await quits.skip(days=2, sweep=False)
    await eli.says("/paid @dev 5")
    async with quits.engine.begin() as slowing:
        await slowing.exec_driver_sql("SELECT FROM members WHERE group_id = 1 FOR KEY SHARE")
        await quits.skip(days=6, sweep=False)
        await until(lambda: quits.sql(WAITS_FOR_A_LOCK))
        await quits.skip(days=2, sweep=False)
        await until(lambda: quits.sql("SELECT 1 FROM settlements WHERE state = 'expired'"))
    await until(lambda: quits.sql("SELECT 1 FROM groups HAVING count(*) = 1"))


async def test_old_buttons_do_nothing_to_the_books_that_follow(quits, chat, ana):
    old = await ana.says("/add 30 pizza")
    await asks_to_erase(ana)
    await quits.skip(days=7)
    await ana.says("/currency EUR")
    await ana.says("/add 900 flights for @ben")
    assert (await ana.taps(old, "Undo")).show_alert
    assert (await chat.nets("EUR"))["Ana"] == 90000


async def test_the_command_line_asks_first_and_then_erases_at_once(
    quits, lived_in, holding, run_here
):
    _, ana, cleo = lived_in.people
    await cleo.private.says("/start")
    quits.world.faults.flood(retry_after=3600, method="sendMessage", times=None)
    await ana.says("/nudge @cleo")
    assert "outbox" in await holding("Marmalade")
    erase, url = ("erase", f"--chat={lived_in.id}"), url_of(quits.database)

    status, out, error = await run_command(*erase, database_url=url)
    assert (status, "Marmalade club" in out, "Nothing was erased" in error) == (1, True, True)
    assert await has_books(quits)
    assert (await run_here(*erase, "--yes", database_url=url))[0] == 0
    assert await holding("Marmalade", "zebulon", -lived_in.id) == {}
    status, _, error = await run_here(*erase, "--yes", database_url=url)
    assert (status, "No group has" in error) == (1, True)


async def test_books_begun_before_an_upgrade_was_known_are_covered_too(
    quits, chat, ana, ben, holding, no_wait_for_upgrade_notice
):
    hide_the_upgrade(quits, chat)
    await chat.upgrades([])
    await ben.says("/currency EUR")
    await ben.says("/add 8 Ben’s marmalade for me")
    notify(quits, chat, "new")
    await quits.settle()
    assert len(await quits.sql("SELECT FROM groups")) == 2

    await ben.private.taps(await ben.private.says("/forgetme"), "Forget me")
    assert await holding("ben", ben.id) == {}
    await asks_to_erase(ana)
    await quits.skip(days=7)
    assert (await holding("marmalade"), await has_books(quits)) == ({}, False)


async def test_a_command_that_waits_for_the_group_meanwhile_parks_nothing(quits, chat, ana):
    await ana.says("/add 30 pizza")
    async with quits.engine.begin() as connection:
        tx = await quits.bot.runtime.runner.open(connection, 1, exclusive=True)
        await ana.says("/balance", wait=False)
        await quits.world.updates.drained()
        await erase_group(tx, Actor.system())
    await quits.settle()
    await ana.says("/currency EUR")
    assert (await chat.export())["expenses"] == []
