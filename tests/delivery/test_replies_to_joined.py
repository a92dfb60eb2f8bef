"""Replies to a joined message, which stands for several expenses or answers."""

import json

import pytest

from tests.delivery.test_lively_chat import NAMES


@pytest.fixture
async def chat(quits):
    return await quits.group(*NAMES)


async def test_a_reply_to_a_joined_message_finds_its_expense(chat, ana, rush, drain):
    message = await rush()
    await ana.says("pizza was 45", reply_to=message)
    await ana.says("it was 46", reply_to=message)
    await drain()
    assert "€45.00 for pizza" in message.text
    question = next(card for card in chat.bot_messages if "Which expense" in card.text)
    await ana.taps(question, "#10")
    await drain()
    assert "€46.00 for taxi" in message.text
    await ana.says("#8 was 47", reply_to=message)
    await drain()
    assert "€47.00 for wine" in message.text


async def test_undo_in_reply_to_joined_notices_takes_back_the_correction(chat, ana, rush, drain):
    await rush((ana, "/edit 9 45"), (ana, "/edit 10 46"))
    notices = next(card for card in chat.bot_messages if "→ €46.00" in card.text)
    await ana.says("/undo", reply_to=notices)
    await drain()
    await ana.says("/export json")
    await drain()
    *_, ninth, tenth = json.loads(chat.last.document)["expenses"]
    assert (ninth["amount_minor"], tenth["amount_minor"], tenth["void"]) == (4500, 8000, False)


async def test_undo_in_reply_to_older_joined_notices_deletes_no_expense(
    quits, chat, ana, rush, drain
):
    await rush()
    for amount in range(81, 91):
        await ana.says(f"/edit {9 + amount % 2} {amount}", wait=False)
    await quits.settle()
    await drain()
    notices = next(card for card in reversed(chat.bot_messages) if "→ €90.00" in card.text)
    assert "→ €89.00" in notices.text
    await ana.says("/add 8 tea")
    await ana.says("/undo", reply_to=notices)
    await drain()
    assert "€90.00 → €88.00" in chat.last.text


async def test_a_receipt_a_refund_or_a_trip_in_reply_is_for_one_joined_expense(
    quits, chat, ana, rush, drain
):
    await ana.says("/trip Lisbon")
    message = await rush()

    async def chooses(label):
        await drain()
        assert "Which expense" in chat.last.text
        await ana.taps(chat.last, label)
        await drain()

    await ana.sends_photo(reply_to=message)
    await chooses("#9")
    assert "#9" in chat.last.text
    assert "#10" not in chat.last.text

    await ana.says("/edit 8 for @ana @ben")
    await drain()
    await ana.says("/add refund 6", reply_to=message)
    await chooses("#8")
    assert "Ana and Ben" in chat.last.text

    await ana.says("not for the trip", reply_to=message)
    await chooses("#8")
    await ana.says("/trip add", reply_to=message)
    await chooses("#8")
    assert "#8" in chat.last.text
    assert "#9" not in chat.last.text


async def test_a_reply_to_joined_answers_is_not_taken_for_their_one_expense(
    quits, chat, ana, paced, drain
):
    for person in chat.people:
        await person.says("/void 99", wait=False)
    await ana.says("/add 30 pizza")
    await drain()
    message = chat.last
    assert "Gus, Hal ↩ " in message.text
    await ana.says("it was 45", reply_to=message)
    await drain()
    assert "Which expense" in chat.last.text
    assert "€30.00 for pizza" in message.text
    await ana.says("#1 was 46", reply_to=message)
    await drain()
    assert "€46.00 for pizza" in message.text
