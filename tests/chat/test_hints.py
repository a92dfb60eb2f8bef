"""A line that teaches a command appears once in a chat."""


async def test_each_answer_gives_its_hints_only_the_first_time(ana, ben):
    for command in ("/add 30 pizza", "/trip Prague", "/team cooks @ben me", "/guest Kit"):
        await ana.says(command)
    await ana.says("/repeat monthly 90 rent")
    await ana.says("/collect 20 shirts")
    await ana.says("/collect 5 cake")
    hints = {
        "/balance": "/settle shows",
        "/settle": "/why explains",
        "/members": "/guest Gus",
        "/team": "/team drinkers",
        "/trip": "/trip end",
        "/repeat": "/repeat monthly",
        "/collect": "To start another",
        "/away 3-5 feb": "bills shared by days",
    }
    for command, hint in hints.items():
        assert hint in (await ana.says(command)).text
        assert hint not in (await ben.says(command)).text


async def test_only_the_first_card_of_a_pot_says_how_to_spend_it(ana):
    assert "from the pot" in (await ana.says("/pot 50")).text
    assert "from the pot" not in (await ana.says("/pot")).text


async def test_a_hint_waits_until_it_applies(ana):
    await ana.says("/add 30 pizza")
    assert "/convert" not in (await ana.says("/balance")).text
    await ana.says("/add 500 CZK beer")
    assert (await ana.says("/balance")).text.endswith("\n💡 /convert turns it all into EUR.")
    assert "💡" not in (await ana.says("/balance")).text


async def test_an_empty_list_always_says_how_to_start(ana):
    for _ in range(2):
        assert "/repeat monthly" in (await ana.says("/repeat")).text


async def test_a_hint_on_a_redrawn_card_is_not_given_again(ana, ben):
    invitation = await ana.says("/wallet @ben")
    await ben.taps(invitation, "Join")
    assert "/wallet leave" in invitation.text
    assert "/wallet leave" not in (await ana.says("/wallet")).text


async def test_a_supergroup_has_had_the_hints_of_its_group(chat, ana):
    await ana.says("/add 30 pizza")
    assert "💡" in (await ana.says("/balance")).text
    await chat.upgrades()
    assert "💡" not in (await ana.says("/balance")).text
    assert "💡" in (await ana.says("/settle")).text


async def test_a_private_chat_has_hints_of_its_own(ana):
    await ana.says("/add 30 pizza")
    for asker, is_new in (ana, True), (ana.private, True), (ana.private, False):
        assert ("💡" in (await asker.says("/settle")).text) is is_new
