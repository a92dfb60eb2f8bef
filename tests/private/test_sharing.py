"""Looking stays in the private chat, and every change that concerns others reaches the group."""

import json

import pytest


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
    assert "in your group’s chat" in (await ana.private.says("/erase")).text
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


@pytest.mark.parametrize("own", ["en", "es", "ru"])
async def test_a_new_language_is_told_to_both_chats_in_that_language(chat, ana, own):
    ana.becomes(language_code=own)
    assert "Español" in (await ana.private.says("/language es")).text
    assert "Idioma de este chat: Español" in chat.last.text
    await ana.private.taps(await ana.private.says("/language"), "English")
    assert "Language: English" in ana.private.chat.last.text
    assert "Ana did this in a private chat" in chat.last.text


@pytest.mark.parametrize("text", ["deshacer", "desfazer", "undo", "/undo eso", "/undo isso"])
async def test_undo_is_understood_in_ones_own_language_and_in_the_groups(chat, ana, text):
    await ana.says("/language pt")
    ana.becomes(language_code="es")
    await ana.private.says(text, reply_to=await ana.private.says("/guest Gus"))
    assert "Gus não divide mais" in chat.last.text
    assert "Gus não divide mais" in ana.private.chat.last.text


@pytest.mark.parametrize("language", ["en", "ru"])
async def test_the_words_that_hints_suggest_are_read_in_any_group(chat, ana, language):
    await ana.says(f"/language {language}")
    ana.becomes(language_code="es")
    card = await ana.private.says("30 cena")
    assert "Comida" in card.text
    await ana.private.says("eran 45", reply_to=card)
    await ana.private.says("/team fiesteros @ben y yo")
    await ana.private.says("10 vino para fiesteros")
    assert await chat.nets("EUR") == {"Ana": 3500, "Ben": -2000, "Cleo": -1500}
    await ana.private.says("deshacer", reply_to=await ana.private.says("90 hostal"))
    assert await chat.nets("EUR") == {"Ana": 3500, "Ben": -2000, "Cleo": -1500}


async def test_the_marks_of_an_amount_follow_the_group_whatever_the_words(chat, ana):
    ana.becomes(language_code="es")
    await ana.private.says("1.500 cena")
    assert await chat.nets("EUR") == {}
    await ana.private.says("1,500 alquiler")
    assert (await chat.nets("EUR"))["Ben"] == -50_000


async def test_the_line_of_an_expense_from_the_pot_says_so(chat, ana, ben):
    await ana.private.says("/pot 50")
    await ben.private.says("12 tram from the pot")
    assert "🍯 from the pot · added by Ben" in chat.last.text


async def test_a_conversion_is_previewed_in_private_and_told_in_the_group(chat, ana):
    await ana.says("/add 300 czk beer")
    before = chat.transcript()
    preview = await ana.private.says("/convert CZK 0.04")
    assert chat.transcript() == before
    await ana.private.taps(preview, "Confirm")
    assert "turned the CZK balances into EUR" in chat.last.text
    assert await chat.nets("EUR") == {"Ana": 800, "Ben": -400, "Cleo": -400}


async def test_an_export_restored_in_private_keeps_the_seven_days_of_not_me(quits, chat, ana):
    await ana.private.says("30 pizza")
    await ana.says("/add 9 tea")
    file = (await ana.private.says("/export json")).document
    await quits.skip(days=3)
    restored = await quits.group("Ana", "Ben", "Cleo", title="Restored")
    await ana.private.taps(await ana.private.sends_file("quits.json", file), "Restored")
    await ana.private.taps(ana.private.chat.last, "Import")
    assert "Imported 2 expenses" in restored.last.text

    ben = restored.people[1]
    listed = await ben.says("/history")
    for number in ("#1", "#2"):
        await ben.taps(listed, number)
        await ben.taps(restored.last, "Not me")
    assert await restored.nets("EUR") == {"Ana": 2100, "Ben": -300, "Cleo": -1800}
