"""A repeating expense and its first date share a message, so a reply may mean either."""

import pytest


async def the_one_answer(chat, person, text):
    sent = len(chat.bot_messages)
    await person.says(text)
    [card] = chat.bot_messages[sent:]
    return card


async def test_a_correction_asks_whether_it_is_for_this_date_or_the_later_ones(chat, ana):
    card = await the_one_answer(chat, ana, "/repeat monthly 90 rent")
    await ana.taps(await ana.says("it was 60", reply_to=card), "Only #1")
    assert "€90.00 every month" in card.text

    question = await ana.says("120", reply_to=card)
    await ana.taps(question, "The later dates")
    await ana.taps(question, "Save")
    assert "€120.00 every month" in card.text
    assert "paid €60.00" in card.text

    await ana.taps(await ana.says("stop", reply_to=card), "Save")
    assert card.buttons == ["↩️ Undo", "✏️ Change", "🙅 Not me"]
    assert (await chat.nets("EUR"))["Ben"] * len(chat.people) == -6000


@pytest.mark.parametrize("start", ["", "from 1 dec 2025"])
async def test_a_reply_gives_the_amount_that_is_asked_for_below_the_card(quits, chat, ana, start):
    await quits.skip_to("2030-02-04T10:00Z")
    card = await the_one_answer(chat, ana, f"/repeat yearly {start} power")
    expense = await ana.says("60", reply_to=card)
    assert "paid €60.00" in expense.text

    await ana.edits(ana.last_message, "120")
    await ana.taps(chat.last, "Only #1")
    assert "paid €120.00" in expense.text
    assert "a varying amount" in card.text


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("skip", "Nothing to add"), ("5.03", "added as #1"), ("pause", "from now on?")],
)
async def test_an_answer_is_not_taken_for_an_order(chat, ana, typed, shown):
    card = await ana.says("/repeat monthly power")
    await ana.says(typed, reply_to=card)
    assert shown in card.text + chat.last.text


async def test_the_decision_about_a_leaver_is_below_the_answer_and_goes_with_its_undo(chat, ana):
    card = await the_one_answer(chat, ana, "/repeat monthly 90 rent for me @ben @cleo")
    answer = await the_one_answer(chat, ana, "/leave @cleo")
    assert "Go on without Cleo" in answer.buttons
    await ana.taps(answer, "Undo")
    assert (answer.buttons, card.buttons[:3]) == ([], ["Edit", "Pause", "Stop"])


@pytest.mark.parametrize("amount", ["90", ""])
async def test_once_it_has_ended_a_reply_is_for_the_date(chat, ana, amount):
    card = await ana.says(f"/repeat monthly {amount} rent for @ben")
    await ana.says("/repeat stop 1")
    await ana.says("it was 60", reply_to=card)
    assert await chat.nets("EUR") == {"Ana": 6000, "Ben": -6000}


async def test_a_reply_to_a_leaving_changes_the_paused_schedule_below_it(chat, ana, ben):
    await ben.says("/repeat monthly 90 rent from next month")
    await ben.taps(await ben.says("/leave"), "Yes, leave")
    answer = chat.last
    assert answer.text.startswith("Ben no longer shares")

    await ana.taps(await ana.says("by Ana for Ana and Cleo", reply_to=answer), "Save")
    assert "Paid by Ana, for Ana and Cleo. Next on" in answer.text
