"""A group that says more than Telegram lets the bot answer singly."""

import asyncio
import random
from collections import defaultdict
from datetime import timedelta

import pytest

from bot.delivery.outbound import joined, joining
from bot.delivery.outbound.messages import OutboxMessage
from bot.features.erasure.purging import erase_mentions
from domain.erasure.model.redaction import Redactor

NAMES = ["Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hal"]


@pytest.fixture
async def chat(quits):
    return await quits.group(*NAMES)


def evenly(count):
    return [place * 60 // count for place in range(count)]


def in_bursts(count):
    return [place * 3 // count * 20 for place in range(count)]


@pytest.mark.parametrize(
    ("spread", "is_mixed"), [(evenly, False), (in_bursts, False), (evenly, True), (in_bursts, True)]
)
async def test_every_command_of_a_lively_minute_is_answered_within_15_seconds(
    quits, chat, spread, is_mixed, tick, drain
):
    ana, *others = people = chat.people
    # Each tap is on another card, so that no two share a redraw.
    old_cards = [await ana.says(f"/add {800 + number} old{number}") for number in range(20)]
    quits.settings = quits.settings.model_copy(update={"send_limits": True})
    await quits.restart()
    quits.world.rates.enforced = True

    script, chance = defaultdict(list), random.Random(1)
    for number, second in enumerate(spread(40)):
        script[second].append(
            (people[number % 8], f"/add {number + 9} new{number}x", f"new{number}x")
        )
    for number, second in enumerate(spread(20)):
        # Once someone has paid, a tap asks the payer, and that question may wait.
        notice = None if is_mixed else f" old{number} was not"
        script[second].append((others[number % 7], old_cards[number], notice))
    for person, second in zip(others[:6], spread(6) if is_mixed else (), strict=False):
        script[second].append((person, "/paid @ana 5", f"{person} says they paid"))
        script[second].append((person, "/balance", "Balances"))
        script[second].append((person, "/settle", "payments settle it"))
        script[second].append(
            (person, f"/add 10.005 ask{person.id % 89}x", f"ask{person.id % 89}x")
        )
        script[second].append((person, f"/void 90{person.id % 997}", f"90{person.id % 997}"))

    sent, awaited, waits = [], [], []
    quits.world.watchers.append(lambda message: sent.append((quits.now, message)))
    start, seen = quits.now, {card.message for card in chat.messages}
    for second in range(76):
        chance.shuffle(script[second])
        for person, action, answer in script[second]:
            awaited += [(quits.now, answer)] if answer else []
            if isinstance(action, str):
                await person.says(action, wait=False)
            else:
                await person.taps(action, "Not me", wait=False)
        await quits.settle()
        # The bot's own time is a part of each second.
        ahead = start + timedelta(seconds=second + 1) - quits.now
        await tick(seconds=max(ahead.total_seconds(), 0))
        for at, message in sent:
            if message.sender is quits.world.bot and message not in seen:
                seen.add(message)
                answered = [
                    (asked, words)
                    for asked, words in awaited
                    if asked <= at and words in message.body.text
                ]
                waits += [at - asked for asked, _ in answered]
                awaited = [each for each in awaited if each not in answered]

    assert awaited == []
    assert max(waits) < timedelta(seconds=15)
    await drain()
    said = str(chat.bot_messages)
    assert all(f" old{number} was not" in said for number in range(20))
    assert is_mixed or all("not me" in card.text for card in old_cards)
    assert quits.world.rates.refusals == 0


async def test_a_few_quick_commands_get_their_own_cards(chat, ana, paced, tick):
    assert "Not me" in str(await ana.says("/add 8 first"))
    for number in range(5):
        await ana.says(f"/add {number + 9} next{number}")
    for _ in range(5):
        await tick()
    titles = [card.reply_to.text.split()[-1] for card in chat.bot_messages[-6:]]
    assert titles == ["first", *(f"next{number}" for number in range(5))]


async def test_a_joined_expense_opens_its_card_and_is_redrawn(chat, ana, ben, rush, drain):
    message = await rush((ben, "/void 99"))
    assert "Ben ↩ " in message.text
    await ben.taps(message, "#10")
    await drain()
    card = chat.last
    await ben.taps(card, "Not me")
    await drain()
    assert "not me" in card.text
    assert "not me" in message.text
    assert all(words in message.text for words in ("pizza", "Ben ↩ "))

    before = message.text, message.buttons
    await ana.taps(card, "Change")
    await drain()
    assert (message.text, message.buttons) == before


async def test_payments_and_questions_keep_their_buttons(chat, ana, ben, rush, drain):
    await rush((ben, "/add 900 hotel"), (ana, "/paid @ben 5"), (ana, "/add 10.005 tea"))
    *_, payment, question = (card for card in chat.bot_messages if card.reply_to)
    assert ben.id in payment.mentions
    await ben.taps(payment, "Confirm")
    await ana.taps(question, question.buttons[0])
    await drain()
    assert "Undo" in str(payment)
    assert "for tea" in str(chat.bot_messages)


async def test_answers_with_buttons_are_previewed_in_time_and_then_follow(
    quits, chat, ana, rush, tick, drain
):
    await rush()
    before = len(chat.bot_messages)
    payers = [person for person in chat.people if person is not ana]
    await ana.says("/add 8000 hotel", wait=False)
    for person in payers:
        await person.says("/paid @ana 5", wait=False)
        await person.says(f"/add 10.005 {person.name[::-1].lower()}x", wait=False)
    await quits.settle()
    for _ in range(13):
        await tick(seconds=1)
    said = str(chat.bot_messages[before:])
    assert all(f"{person.name} says they paid Ana €5.00" in said for person in payers)
    assert all(f"{person.name[::-1].lower()}x" in said for person in payers)

    await drain()
    answers = chat.bot_messages[before:]
    previews = [card for card in answers if "🕓" in card.text]
    assert all(label.startswith("#") for card in previews for label in card.buttons)
    assert all(card.mentions == [] for card in previews)
    payments = [card for card in answers if "Confirm" in str(card.buttons)]
    assert [card.reply_to.message.sender for card in payments] == [each.user for each in payers]
    assert all(card.mentions == [ana.id] for card in payments)
    assert all(str(answers).count(f"{each.name} says they paid") <= 2 for each in payers)
    assert quits.world.rates.refusals == 0


async def test_a_tap_that_shows_nothing_yet_goes_before_other_redraws(quits, chat, ana, ben, tick):
    *cards, last = [await ana.says(f"/add {80 + number} old{number}") for number in range(13)]
    quits.settings = quits.settings.model_copy(update={"send_limits": True})
    await quits.restart()
    for card in cards:
        await ben.taps(card, "Not me", wait=False)
    before = last.buttons
    await ana.taps(last, "Change")
    for _ in range(9):
        await tick()
    assert last.buttons != before
    assert "not me" not in cards[-1].text


async def test_joined_answers_stay_in_their_topics(quits, drain):
    chat = await quits.group(*NAMES, forum=True)
    ana = chat.people[0]
    topics = [None, await ana.opens_topic("Food"), await ana.opens_topic("Rent")]
    quits.settings = quits.settings.model_copy(update={"send_limits": True})
    await quits.restart()
    before, asked = len(chat.bot_messages), {}
    for number in range(24):
        amount, title = "10.005" if number > 14 else "8", f"thing{number}x"
        asked[title] = topics[number % 3]
        await chat.people[number % 8].says(f"/add {amount} {title}", topic=asked[title], wait=False)
    await quits.settle()
    await drain()
    food = next(card for card in chat.bot_messages if "thing13x" in card.text)
    assert "thing10x" in food.text
    food.delete()
    await ana.says("/edit 14 9", topic=topics[1])
    await drain()
    answers = chat.bot_messages[before:]
    assert any("🕓" in card.text for card in answers)
    for title, topic in asked.items():
        assert {card.message.topic for card in answers if title in card.text} == {topic}


def test_only_the_longest_parts_are_cut_to_fit():
    short = [OutboxMessage(f"<b>{number}</b> " + "a" * 90) for number in range(20)]
    long = [OutboxMessage(f"<b>{letter}🍕" + "\nshare" * 300 + "</b>") for letter in "xy"]
    message, _ = joining.join([long[0], *short, long[1]])
    assert message.split()[1] is None
    assert all(part.text in message.text for part in short)
    assert message.text.count("share</b>…") == 2


@pytest.mark.parametrize("padding", range(288, 300))
def test_a_preview_never_shows_part_of_an_amount(padding):
    start = "🍕" + "a" * (padding - 2)
    preview = joining.preview_of(OutboxMessage(f"{start} <b>1\xa0492,50\xa0€</b> each"))
    assert preview.text in (f"{start}…", f"{start} <b>1\xa0492,50\xa0€</b>…")


async def test_everyone_whom_joined_answers_mention_is_notified(chat, ana, rush):
    before = len(chat.bot_messages)
    await rush(*((ana, f"/lent @{name.lower()} 5") for name in NAMES[1:]))
    notified = {user_id for card in chat.bot_messages[before:] for user_id in card.mentions[:5]}
    assert notified == {person.id for person in chat.people[1:]}


async def test_a_deleted_joined_message_is_posted_again_once(chat, ana, rush, drain):
    (await rush()).delete()
    for number in (9, 10):
        await ana.says(f"/edit {number} {number}.50")
        await drain()
    [again] = (card for card in chat.bot_messages if "wine" in card.text)
    assert "€9.50 for pizza" in again.text
    assert "€10.50 for taxi" in again.text


async def test_a_crash_after_a_joined_send_loses_no_part(quits, chat, rush, monkeypatch):
    finish = joined.Joined.finish

    async def crash(self, connection, sent):
        monkeypatch.setattr(joined.Joined, "finish", finish)
        # As if the lease had run out.
        await quits.sql("UPDATE outbox SET leased_until = NULL")
        await finish(self, connection, sent)
        raise asyncio.CancelledError

    monkeypatch.setattr(joined.Joined, "finish", crash)
    await rush()
    assert sum("for taxi" in card.text for card in chat.bot_messages) == 2


async def test_whoever_is_forgotten_leaves_the_stored_parts(quits, chat, rush):
    await rush((chat.people[-1], "/void 99"))
    redactor = Redactor(frozenset({("hal",)}))
    async with quits.engine.begin() as connection:
        group_id = (await quits.sql("SELECT group_id FROM joined_parts"))[0][0]
        await erase_mentions(connection, group_id, chat.people[-1].id, redactor)
    stored = str(await quits.sql("SELECT letter FROM joined_parts"))
    assert "Gus" in stored
    assert "Hal" not in stored


async def test_with_send_limits_off_nothing_is_joined(quits, chat, ana, later):
    before = len(chat.bot_messages)
    quits.world.faults.flood(retry_after=20, method="sendMessage")
    for number in range(12):
        await ana.says(f"/add {number + 1} thing{number}", wait=False)
    await quits.settle()
    await later(seconds=20)
    assert len(chat.bot_messages) - before == 12


def test_a_call_leads_the_next_joined_message():
    def mentioning(*ids):
        return OutboxMessage(" ".join(f'<a href="tg://user?id={i}">N{i}</a>' for i in ids))

    _, [call] = joining.join([mentioning(1, 2, 3, 4), mentioning(1, 5, 6)])
    message, [next_call] = joining.join([mentioning(1, 2, 3, 4, 5), call])
    assert message.text.startswith(call.text)
    assert "id=6" in call.text
    assert "id=5" in next_call.text


def test_a_username_in_an_example_calls_nobody():
    five = " ".join(f'<a href="tg://user?id={i}">N{i}</a>' for i in range(5))
    example = "Try <code>/paid @cleo 20</code>"
    message, calls = joining.join([OutboxMessage(five), OutboxMessage(example)])
    assert message.text.endswith(example)
    assert calls == []
