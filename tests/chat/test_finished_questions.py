from dataclasses import replace

from sqlalchemy import text

from bot.delivery.inbound import inbox
from bot.delivery.inbound.arrivals import arrival_of


async def test_an_answered_or_dropped_question_is_deleted(chat, ana):
    await ana.says("/add 30 pizza")
    before = chat.bot_messages
    tap = await ana.taps(await ana.says("/nudge"), "Never mind")
    assert (chat.bot_messages, tap.text) == (before, "All right, nothing has changed.")

    await ana.taps(await ana.says("/nudge"), "Ben")
    [reminder] = chat.bot_messages[len(before) :]
    assert "when you have a moment" in reminder.text


async def test_a_question_that_is_too_old_to_delete_loses_its_buttons(quits, ana):
    await ana.says("/add 30 pizza")
    question = await ana.says("/nudge")
    await quits.skip(days=3)
    await ana.taps(question, "Ben")
    assert (question.text, question.buttons) == ("✓ Ben", [])


async def test_an_answered_prompt_is_deleted_and_its_answer_can_still_be_edited(chat, ana, books):
    prompt = await ana.says("/add")
    card = await ana.says("30 pizza", reply_to=prompt)
    assert (prompt.is_deleted, chat.last) == (True, card)
    await ana.edits(ana.last_message, "35 pizza")
    assert await books.titles() == [("pizza", 3500)]


async def test_a_prompt_stays_while_its_answers_are_refused(ana):
    prompt = await ana.says("/timezone")
    await ana.says("Nowhere", reply_to=prompt)
    assert not prompt.is_deleted
    await ana.edits(ana.last_message, "Prague")
    assert prompt.is_deleted


async def test_a_prompt_that_is_too_old_to_delete_is_left_alone(quits, chat, ana, books):
    prompt = await ana.says("/add")
    await quits.skip(days=3)
    calls = len(chat.calls)
    await ana.says("30 pizza", reply_to=prompt)
    assert [call.method for call in chat.calls[calls:]] == ["sendMessage"]
    assert await books.titles() == [("pizza", 3000)]


async def test_a_varying_bill_s_question_and_its_prompt_give_way_to_the_card(quits, chat, ana):
    await ana.says("/repeat monthly from tomorrow power")
    await quits.skip(days=1)
    question = chat.last
    before = [each for each in chat.bot_messages if each != question]
    await ana.taps(question, "Enter the amount")
    card = await ana.says("84", reply_to=chat.last)
    assert (chat.bot_messages, "€84.00" in card.text) == ([*before, card], True)


async def test_the_text_of_edited_chatter_is_not_stored(quits, ana):
    await ana.says("see you at the station")
    await ana.edits(ana.last_message, "see you at the harbour")
    arrival = arrival_of(quits.world.updates.last, quits.world.bot.id, "quits_bot")
    async with quits.engine.connect() as uncommitted:
        await inbox.store(uncommitted, [replace(arrival, fingerprint=b"again")])
        stored = await uncommitted.scalar(text("SELECT max(payload) FROM inbox"))
    assert ("edited_message" in stored, "harbour" in stored) == (True, False)
