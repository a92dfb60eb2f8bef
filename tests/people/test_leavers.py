"""A large supergroup, in which no service message says who has left."""

import asyncio
from functools import partial

import pytest

from tests.delivery.test_outages import come_back, stay_down
from tests.support.operations import until


async def large_group(quits, admin):
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev", supergroup=True, admin=admin)
    chat.room.members |= {n: quits.telegram.user(f"Onlooker{n}") for n in range(60)}
    return chat


@pytest.mark.parametrize("admin", [False, True])
async def test_whoever_has_left_is_not_charged(quits, admin):
    chat = await large_group(quits, admin)
    ana, _, cleo, dev = chat.people
    await ana.says("/add 40 pizza")
    await dev.leaves()
    await ana.says("/add 30 wine")
    assert await chat.nets("EUR") == {"Ana": 5000, "Ben": -2000, "Cleo": -2000, "Dev": -1000}

    asked = quits.world.call_counts["getChatMember"]
    await cleo.leaves()
    await chat.enters("Eli")
    await quits.skip(days=1)
    await ana.says("/add 20 tea")
    await ana.says("/add 20 cake")
    assert await chat.nets("EUR") == {"Ana": 7000, "Ben": -4000, "Cleo": -2000, "Dev": -1000}
    assert quits.world.call_counts["getChatMember"] - asked == (0 if admin else 3 + 2)


@pytest.mark.parametrize("admin", [False, True])
async def test_a_repeating_expense_waits_for_a_word_about_its_leaver(quits, admin):
    chat = await large_group(quits, admin)
    await chat.people[0].says("/repeat weekly 40 cleaner")
    before = await chat.nets("EUR")
    assert before["Dev"] == -1000
    await chat.people[3].leaves()
    await quits.skip(days=8)
    assert "Dev" in chat.last.text
    assert await chat.nets("EUR") == before


async def test_a_newcomer_does_not_hide_a_leaver(quits):
    chat = await large_group(quits, admin=False)
    await chat.people[0].says("/add 40 pizza")
    await chat.people[3].leaves()
    await chat.enters("Eli")
    await chat.people[0].says("/add 30 wine")
    assert await chat.nets("EUR") == {"Ana": 5000, "Ben": -2000, "Cleo": -2000, "Dev": -1000}


async def test_an_unreported_newcomer_does_not_hide_a_leaver_among_many_members(quits):
    names = [f"Member{n}" for n in range(26)]
    chat = await quits.group(*names, supergroup=True, admin=False)
    chat.room.members |= {n: quits.telegram.user(f"Onlooker{n}") for n in range(60)}
    await chat.people[0].says("/add 26 pizza")
    await chat.people[25].leaves()
    chat.room.members[60] = quits.telegram.user("Newcomer")
    await chat.people[0].says("/add 25 wine")
    nets = await chat.nets("EUR")
    assert (nets["Member24"], nets["Member25"]) == (-200, -100)


@pytest.mark.parametrize("trouble", ["no headcount", "too many requests"])
async def test_a_passing_fault_does_not_hide_a_leaver(quits, trouble):
    chat = await large_group(quits, admin=False)
    await chat.people[0].says("/add 40 pizza")
    await chat.people[3].leaves()
    if trouble == "no headcount":
        quits.world.faults.fail(method="getChatMemberCount")
    else:
        quits.world.faults.flood(method="getChatMember", times=4)
    await chat.people[0].says("/add 30 wine")
    assert (await chat.nets("EUR"))["Dev"] == -1000


async def test_a_chat_that_has_grown_is_counted_before_a_repeating_expense(quits):
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev", supergroup=True, admin=False)
    await chat.people[0].says("/repeat weekly 40 cleaner")
    chat.room.members |= {n: quits.telegram.user(f"Onlooker{n}") for n in range(60)}
    await chat.people[3].leaves()
    await quits.skip(days=8)
    assert (await chat.nets("EUR"))["Dev"] == -1000


@pytest.mark.parametrize("settings", [{"sweep_seconds": 0.05}])
async def test_a_slow_answer_about_one_group_delays_no_other(quits):
    slow, other = [await large_group(quits, admin=False) for _ in range(2)]
    for chat in (slow, other):
        await chat.people[0].says("/repeat weekly 40 cleaner")
    await slow.people[3].leaves()
    stall = quits.world.faults.stall(method="getChatMember", chat_id=slow.id, times=None)

    async def has_posted(count):
        return len(await quits.sql("SELECT FROM expenses WHERE group_id = 2")) == count

    # The second week needs a later round of the sweep, while the slow group still waits.
    async with asyncio.timeout(8):
        for count in (2, 3):
            await quits.skip(days=7, sweep=False)
            await until(partial(has_posted, count))
    assert stall.hits == 4

    stall.clear()
    await quits.sweep()
    assert "Dev" in slow.last.text
    assert (await slow.nets("EUR"))["Dev"] == -1000


async def test_nobody_is_taken_out_on_a_refusal(quits):
    chat = await large_group(quits, admin=False)
    reason = "Bad Request: CHAT_ADMIN_REQUIRED"
    refusal = quits.world.faults.fail(400, reason, method="getChatMember", times=None)
    await chat.people[0].says("/add 40 pizza")
    assert (refusal.hits, (await chat.nets("EUR"))["Ana"]) == (4, 3000)


async def test_a_new_repeating_expense_leaves_out_whoever_has_gone(quits):
    chat = await large_group(quits, admin=False)
    await chat.people[3].leaves()
    await chat.people[0].says("/repeat weekly 30 cleaner")
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}


async def counted_while_small(quits):
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev", supergroup=True, admin=False)
    await chat.people[0].says("/add 40 pizza")
    return chat


async def grows_and_loses_dev(quits, chat):
    chat.room.members |= {n: quits.telegram.user(f"Onlooker{n}") for n in range(60)}
    await chat.people[-1].leaves()


async def test_an_old_count_is_not_renewed_by_a_request_that_failed(quits):
    chat = await counted_while_small(quits)
    await chat.people[2].leaves()
    quits.world.faults.fail(method="getChatMemberCount")
    await chat.people[0].says("/add 30 wine")
    await grows_and_loses_dev(quits, chat)
    await chat.people[0].says("/add 20 tea")
    assert (await chat.nets("EUR"))["Dev"] == -2000


async def test_a_chat_is_counted_again_after_an_outage_that_lost_its_arrivals(quits):
    chat = await counted_while_small(quits)
    await grows_and_loses_dev(quits, chat)
    await stay_down(quits, days=3)
    await come_back(quits)
    await chat.people[0].says("/add 30 wine")
    assert (await chat.nets("EUR"))["Dev"] == -1000


async def test_a_chat_that_grows_with_no_report_is_soon_counted_again(quits):
    chat = await counted_while_small(quits)
    await grows_and_loses_dev(quits, chat)
    await quits.skip(minutes=10)
    await chat.people[0].says("/add 30 wine")
    assert (await chat.nets("EUR"))["Dev"] == -1000
