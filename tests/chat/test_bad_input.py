import pytest

from bot.routes import ROUTES

MARKUP = "<b>&amp; <a href='x'>*_[{name}]"


async def test_bad_input_gets_one_message_and_writes_nothing(chat, ana):
    before = await chat.export()
    for text in (
        "/add 10 lunch for @stranger=3.33 @ben=3.33 @cleo=3.33",
        "/add 0 lunch with @stranger",
        "/add 30 wine except me @ben @cleo",
        "/add 10 bus\n30 wine except me @ben @cleo",
        "/add 1.2345 gum with @stranger",
        "/paid @ana 10",
        "/paid @ben -5",
        "/request @stranger",
        "/void twelve",
        "/void 999999999",
        "/currency XAU",
        "/timezone Mars/Olympus",
        "/overpay lots",
        "/guest " + "G" * 65,
    ):
        sent = len(chat.bot_messages)
        reply = await ana.says(text)
        assert (len(chat.bot_messages) - sent, reply.buttons) == (1, []), reply
    assert await chat.export() == before


async def test_an_instruction_after_add_is_not_taken_for_a_title(chat, ana):
    await ana.says("/add 30 pizza")
    before = await chat.export()
    assert "/undo" in (await ana.says("/add undo")).text
    assert "/undo" in (await ana.says("/add cancel")).text
    assert "/void 1" in (await ana.says("/add delete 1")).buttons
    assert (await ana.says("/add help")).text == (await ana.says("/help")).text
    assert await chat.export() == before


async def test_a_bare_command_changes_nothing_and_pings_nobody_else(chat, ana, ben):
    await ana.says("/add 30 pizza")
    await ben.says("/add 6 tea for @cleo")
    before = await chat.export()
    for command in sorted(name for name in ROUTES.in_group if name.startswith("/")):
        for person in (ana, ben):
            reply = await person.says(command)
            assert reply, command
            assert set(reply.mentions) <= {person.id}, reply
    assert await chat.export() == before


@pytest.mark.parametrize("name", [MARKUP, "\u202e😀" * 30])
async def test_names_and_titles_stay_text(quits, name):
    chat = await quits.group("Ana", name)
    ana, odd = chat.people
    assert MARKUP in (await ana.says(f"/add 30 {MARKUP}")).text
    await ana.taps(await odd.says("/paid @ana 5"), "Dispute")
    for command in ("/history", "/balance", "/settle", "/members", "/start"):
        assert await odd.says(command)
    await quits.skip(days=1)
    assert quits.world.refusals == []
    assert not any("\u202e" in card.text for card in chat.bot_messages)
