"""A large supergroup, in which no service message says who has left."""

import pytest

from bot.handlers import headcount


async def large_group(quits, admin):
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev", supergroup=True, admin=admin)
    chat.room.members |= {n: quits.telegram.user(f"Onlooker{n}") for n in range(60)}
    return chat


@pytest.mark.parametrize("admin", [False, True])
async def test_whoever_has_left_is_not_charged(quits, admin, monkeypatch):
    monkeypatch.setattr(headcount, "MOST_ALWAYS_ASKED", 0)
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
    assert quits.world.call_counts["getChatMember"] - asked == (0 if admin else 3)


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
