"""Looking stays in the private chat, and every change that concerns others reaches the group."""

import json


async def test_looking_posts_nothing_in_the_group(chat, ana, ben):
    await ana.says("/add 30 pizza")
    await ana.says("/repeat monthly 9 wifi")
    before = chat.transcript()
    for text in ("/history", "why do I owe?", "/settle", "/stats", "/members", "/repeat show 1"):
        assert (await ben.private.says(text)).text.startswith("👥 Friends\n"), text
    await ben.private.says("/autoconfirm on")
    await ben.private.taps(await ben.private.says("/history pizza"), "#1")
    assert "Ana paid €30.00" in ben.private.chat.last.text
    overview = await ben.private.says("/balance")
    await ben.private.taps(overview, "Friends")
    assert "Cleo" in overview.text
    export = json.loads((await ben.private.says("/export json")).document)
    assert len(export["expenses"]) == 2
    for command in ("/erase", "/convert", "/import"):
        assert "in your group’s chat" in (await ana.private.says(command)).text
    assert chat.transcript() == before


async def test_a_change_is_told_in_the_group_and_answered_in_private(chat, ana, ben, cleo):
    me = ana.private
    for text, told in (
        ("Ben owes me 5", ben),
        ("/away @cleo 3-24 feb", cleo),
        ("/leave @cleo", cleo),
    ):
        since = len(chat.bot_messages)
        answer = await me.says(text)
        [news] = chat.bot_messages[since:]
        assert (news.mentions, news.buttons) == ([told.id], answer.buttons), text
    await me.taps(answer, "Undo")
    assert chat.last.mentions == [cleo.id]

    bill = await me.says("/bill dinner\npasta 12")
    await ben.taps(chat.last, "pasta")
    await me.taps(bill, "Close")
    plan = await ben.private.says("/settle")
    await ben.private.taps(plan, "I paid")
    assert chat.last.mentions == [ana.id]
    await ana.taps(chat.last, "Confirm")
    assert "Confirmed by Ana" in ben.private.chat.last.text
    assert await chat.nets("EUR") == {}


async def test_the_group_is_told_in_its_own_language(chat, ana):
    ana.becomes(language_code="es")
    assert "Pagado por Ana" in (await ana.private.says("30 pizza")).text
    assert "paid by Ana" in chat.last.text
    await ana.private.says("/team drinkers @ben me")
    assert "Ana did this in a private chat" in chat.last.text
    assert len([each for each in chat.bot_messages if "drinkers" in each.text]) == 1


async def test_the_line_of_an_expense_from_the_pot_says_so(chat, ana, ben):
    await ana.private.says("/pot 50")
    await ben.private.says("12 tram from the pot")
    assert "🍯 from the pot · added by Ben" in chat.last.text
