import asyncio

import pytest
from markupsafe import Markup

from bot.chat.sweeps import sweep_group
from bot.delivery import transport
from bot.delivery.outbound import outbox, sender
from bot.delivery.outbound.messages import OutboxMessage, split_html
from bot.delivery.outbound.screen import Screen, button

SPREADSHEET = b"Date,Description,Amount,Paid by\n2026-07-03,bread,30,Dev\n"


def titles(chat, *wanted):
    """Which of these titles the bot's messages have, in their order."""
    return [title for card in chat.bot_messages for title in wanted if title in card.text]


async def test_a_chat_waits_as_long_as_telegram_asks_and_keeps_its_order(quits, chat, ana, later):
    quits.world.faults.flood(retry_after=30, method="sendMessage")
    for title in ("apples", "bread", "cheese"):
        await ana.says(f"/add 30 {title}")
    await later(seconds=25)
    assert titles(chat, "apples", "bread", "cheese") == []
    await later(seconds=5)
    assert titles(chat, "cheese", "bread", "apples") == ["apples", "bread", "cheese"]


async def test_an_answer_arrives_at_least_once_and_its_money_once(quits, chat, ana, later):
    faults = quits.world.faults
    faults.fail(502, method="sendMessage")
    await ana.says("/add 30 apples")
    await later(seconds=1)
    assert titles(chat, "apples") == ["apples"]

    faults.lose_response(method="sendMessage")
    await ana.says("/add 30 bread")
    await later(seconds=1)
    assert titles(chat, "bread") == ["bread", "bread"]
    assert (await chat.nets("EUR"))["Ana"] == 4000

    fault = faults.fail(500, method="answerCallbackQuery")
    tap = await ana.taps(chat.bot_messages[0], "I'm in")
    assert (fault.hits, tap.show_alert) == (1, True)


async def test_a_slow_telegram_is_waited_for_and_makes_one_card(quits, chat, ana, ben):
    other, third = await quits.group("Dev", "Eli"), await quits.group("Fay", "Gus")
    await third.people[0].says("/add 30 cheese")
    slow = [
        quits.world.faults.stall(5.5, method="sendMessage", chat_id=chat.id, times=None),
        quits.world.faults.stall(5.5, method="getFile", times=None),
        quits.world.faults.stall(5.5, method="getChatAdministrators", times=None),
    ]
    await ana.says("/add 30 apples", wait=False)
    await other.people[0].sends_file("a.csv", SPREADSHEET, caption="/import", wait=False)
    await third.people[1].says("/void 1")
    assert [fault.hits for fault in slow] == [1, 1, 1]
    assert titles(chat, "apples") == ["apples"]
    assert other.last.button("Import")


async def test_a_call_that_is_never_answered_is_made_again(quits, chat, ana, later, monkeypatch):
    monkeypatch.setattr(transport, "READ_SECONDS", 0.05)
    quits.world.faults.stall(method="sendMessage")
    assert await ana.says("/add 30 apples") is None
    monkeypatch.undo()
    await later(seconds=4)
    assert titles(chat, "apples") == ["apples"]


async def test_stuck_chats_hold_up_no_other(quits, chat, ana, monkeypatch):
    other = await quits.group("Dev", "Eli")
    monkeypatch.setattr(sender, "MOST_IN_FLIGHT", 1)
    stall = quits.world.faults.stall(method="sendMessage", chat_id=chat.id)
    await ana.says("/add 30 apples", wait=False)
    await stall.struck.wait()
    arrived = quits.world.faults.stall(0, method="sendMessage", chat_id=other.id)
    await other.people[0].says("/add 30 bread", wait=False)
    await asyncio.wait_for(arrived.struck.wait(), 30)
    assert titles(chat, "apples") == []
    stall.clear()
    await quits.settle()
    assert titles(chat, "apples") + titles(other, "bread") == ["apples", "bread"]


async def test_waiting_redraws_collapse_and_a_deleted_card_is_posted_again(
    quits, chat, ana, ben, later
):
    await ana.says("/add 30 pizza")
    card = await ana.says("/request @ben 10")
    quits.world.faults.flood(retry_after=30, method="editMessageText")
    for amount in (9, 8, 7):
        await ana.says(f"/request @ben {amount}")
    await later(seconds=30)
    assert "€7.00" in card.text
    assert [call.method for call in chat.calls if call.message_id == card.id] == [
        "sendMessage",
        "editMessageText",
    ]

    card.delete()
    await ben.says("/paid @ana 7")
    again = next(each for each in chat.bot_messages if "Dispute" in str(each.buttons))
    await ana.taps(again, "Confirm")
    assert "Dispute" not in str(again.buttons)


async def test_a_card_redrawn_before_it_is_sent_still_answers_its_command(quits, chat, ana, later):
    await ana.says("/add 30 pizza")
    quits.world.faults.flood(retry_after=30, method="sendMessage")
    await ana.says("/request @ben 10")
    command = ana.last_message
    await ana.says("/request @ben 7")
    await later(seconds=30)
    [card] = [each for each in chat.bot_messages if each.reply_to == command]
    assert "€7.00" in card.text


async def test_a_muted_bot_catches_up_as_soon_as_it_may_speak(quits, chat, ana, later):
    await ana.mutes_bot()
    await ana.says("/add 30 apples")
    await ana.says("/export json")
    for _ in range(5):
        await later(minutes=1)
    assert titles(chat, "apples") == []
    await ana.adds_bot()
    assert titles(chat, "apples") == ["apples"]
    assert chat.last.document


@pytest.mark.parametrize(
    ("status", "reason"),
    [
        (400, "Bad Request: have no write access to the chat"),
        (400, "Bad Request: CHAT_RESTRICTED"),
        (400, "Bad Request: CHAT_SEND_PLAIN_FORBIDDEN"),
        (403, "Forbidden: CHAT_SEND_PLAIN_FORBIDDEN"),
    ],
)
async def test_no_way_of_being_muted_loses_a_message(quits, chat, ana, later, status, reason):
    muted = quits.world.faults.fail(status, reason, method="sendMessage", times=None)
    await ana.says("/add 30 apples")
    await later(minutes=1)
    muted.clear()
    await later(minutes=1)
    assert titles(chat, "apples") == ["apples"]
    assert chat.last.buttons


async def test_a_group_that_muted_the_bot_for_days_is_told_once_what_it_missed(
    quits, chat, ana, later
):
    await ana.mutes_bot()
    await ana.says("/add 30 apples")
    await later(days=3)
    await quits.sweep()
    before = chat.last
    await ana.adds_bot()
    await quits.sweep()
    await quits.sweep()
    assert [card.text for card in chat.bot_messages if card.id > before.id] == [chat.last.text]
    assert "/history" in chat.last.text


async def test_a_kicked_or_blocked_bot_keeps_the_books_and_no_queue(quits, chat, ana, ben, later):
    await ben.private.says("/start")
    quits.world.faults.flood(retry_after=30, method="sendMessage", times=2)
    await ana.says("/add 30 apples")
    await ben.private.says("/help")
    await ana.kicks_bot()
    await ben.private.kicks_bot()
    await later(seconds=30)
    assert await quits.sql("SELECT FROM outbox") == []
    assert await quits.sql("SELECT FROM chats WHERE reachable") == []

    assert "Quits" in (await ben.adds_bot()).text
    assert await quits.sql("SELECT added_by FROM chats WHERE id < 0") == [(ben.id,)]
    assert (await chat.nets("EUR"))["Ana"] == 2000


async def test_answers_stay_in_their_topic_or_find_an_open_one(quits, later):
    chat = await quits.group("Ana", "Ben", forum=True)
    ana, ben = chat.people
    food, rent = await ana.opens_topic("Food"), await ana.opens_topic("Rent")
    assert (await ana.says("/add 30 pizza", topic=food)).message.topic == food
    card = await ben.says("/paid @ana 5", topic=food)
    await ana.says("/balance", topic=rent)
    await ana.taps(card, "Dispute")
    assert chat.last.message.topic == food

    chat.room.closed_topics.add(food)
    assert (await ana.says("/add 30 apples", topic=food)).message.topic is None

    quits.world.faults.flood(retry_after=30, method="sendMessage")
    await ana.says("/add 30 bread", topic=food)
    await ana.says("/balance", topic=rent)
    del chat.room.topics[food]
    chat.room.closed_topics.add(None)
    await later(seconds=30)
    assert [card.message.topic for card in chat.bot_messages if "bread" in card.text] == [rent]


async def test_what_telegram_would_refuse_is_never_dropped_in_silence(quits, chat, ana):
    before = len(chat.bot_messages)
    rows = [f"line {number} 😀 <&>" for number in range(700)]

    async def tell(occasion):
        long = Markup("<b>{}</b>").format("\n".join(rows))
        occasion.tell(Screen(long, [[button("More", "members", 1)]]))
        occasion.tell(Markup("the end"))

    await sweep_group(quits.bot.runtime, 1, tell)
    await quits.settle()
    pieces = chat.bot_messages[before:]
    assert "\n".join(piece.text for piece in pieces).splitlines() == [*rows, "the end"]
    assert pieces[0].buttons == ["More"]

    async with quits.engine.begin() as connection:
        await outbox.queue(connection, chat.id, OutboxMessage("<b>never closed"))
    quits.bot.runtime.outbox_wakeup.notify()
    await quits.settle()
    assert chat.last.text.startswith("never closed")

    no_files = "Bad Request: not enough rights to send documents to the chat"
    quits.world.faults.fail(400, no_files, method="sendDocument", times=None)
    assert "couldn’t send the file" in (await ana.says("/export json")).text


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("<b>12345678</b>", ("<b>12345678</b>", "")),
        ("12345\n789", ("12345", "789")),
        ("1234567&amp;&lt;", ("1234567&amp;", "&lt;")),
        ("1234567😀", ("1234567", "😀")),
        (
            '<a href="x"><b>123456789</b></a>',
            ('<a href="x"><b>12345678</b></a>', '<a href="x"><b>9</b></a>'),
        ),
    ],
)
def test_a_long_text_is_cut_between_characters_and_keeps_its_tags(text, pieces):
    assert split_html(text, 8) == pieces
