import asyncio
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from bot import jobs
from bot.app import running
from domain.core.model.groups import Group
from domain.core.model.members import Roster
from domain.payments.model.reminders import quiet_until

PRAGUE = ZoneInfo("Europe/Prague")


def reminders_in(chat):
    return [card for card in chat.bot_messages if card.mentions and "🔔" in card.text]


@pytest.mark.parametrize(
    ("now", "morning"),
    [
        ("2027-03-26T21:59", None),
        ("2027-03-26T22:00", "2027-03-27T07:00"),
        ("2027-03-27T07:59", "2027-03-27T07:00"),
        ("2027-03-27T08:00", None),
        # The clocks go forward that night.
        ("2027-03-27T23:00", "2027-03-28T06:00"),
    ],
)
def test_quiet_hours_run_from_ten_to_eight_by_the_groups_clocks(now, morning):
    moment = datetime.fromisoformat(now).replace(tzinfo=PRAGUE).astimezone(UTC)
    expected = morning and datetime.fromisoformat(morning).replace(tzinfo=UTC)
    assert quiet_until(Group(1, Roster(), timezone="Europe/Prague"), moment) == expected
    assert quiet_until(Group(1, Roster()), moment) is None
    assert quiet_until(Group(1, Roster(), None, "Europe/Prague", quiet_hours=False), moment) is None


async def test_reminders_come_after_one_three_and_six_days_in_one_message(
    quits, chat, ana, ben, cleo
):
    await ana.says("/add 30 pizza")
    await ana.says("/request @ben")
    await cleo.says("/paid @ana")
    so_far = []
    for _ in range(9):
        await quits.skip(days=1)
        so_far.append(len(reminders_in(chat)))
    assert so_far == [1, 1, 2, 2, 2, 3, 3, 3, 3]
    assert all(card.mentions == [ben.id, ana.id] for card in reminders_in(chat))
    await ben.taps(reminders_in(chat)[0], "Ben: I paid")
    assert "Ben says they paid you" in chat.last.text


async def test_a_reminder_goes_to_the_private_chat_while_that_is_open(quits, chat, ana, ben, cleo):
    await ana.private.says("/start")
    await ana.says("/add 30 pizza")
    card = await ben.says("/paid @ana")
    await cleo.says("/paid @ana")
    await quits.skip(days=1)
    [reminder] = reminders_in(ana.private.chat)
    assert reminders_in(chat) == []
    await ana.private.taps(reminder, "Confirm Ben")
    assert "Confirmed by Ana" in card.text

    await ana.private.kicks_bot()
    # As if the news of the block had been lost.
    await quits.sql("UPDATE chats SET reachable = true")
    await quits.skip(days=2)
    [reminder] = reminders_in(chat)
    await ana.taps(reminder, "Confirm Cleo")
    assert await chat.nets("EUR") == {}


async def test_a_nudge_has_a_cooldown_and_a_button_that_works(quits, chat, ana, ben, cleo):
    assert "Nobody owes you" in (await ana.says("/nudge")).text
    await ana.says("/add 30 pizza")
    assert "nothing to remind" in (await ben.says("/nudge @cleo")).text
    question = await ana.says("/nudge")
    assert question.mentions == []
    await ana.taps(question, "Ben")
    [reminder] = reminders_in(chat)
    await quits.skip(hours=23)
    assert "a reminder lately" in (await ana.says("/nudge @ben")).text

    await cleo.private.says("/start")
    answer = await ana.says("/nudge all")
    assert (answer.text, answer.mentions) == ("🔔 I’ve reminded Cleo in private.", [])
    await cleo.private.taps(cleo.private.chat.last, "I paid")
    assert (await cleo.taps(reminder, "I paid")).show_alert
    await ben.taps(reminder, "I paid")
    await quits.skip(hours=2)
    assert "they say it is paid" in (await ana.says("/nudge @ben")).text
    assert (await ben.says("/nudge @ana")).mentions == [ana.id]


async def test_a_snooze_delays_reminders_and_a_mute_stops_them(quits, chat, ana, ben):
    await ana.says("/add 30 pizza")
    await ana.says("/request @ben")
    await quits.skip(days=1)
    assert "snoozed until" in (await ben.taps(chat.last, "Snooze")).text
    await quits.skip(days=2, hours=12)
    assert "snoozed" in (await ana.says("/nudge @ben")).text
    assert len(reminders_in(chat)) == 1
    await quits.skip(hours=13)
    assert len(reminders_in(chat)) == 2

    await ben.taps(chat.last, "Mute")
    await quits.skip(days=3)
    assert "muted" in (await ana.says("/nudge @ben")).text
    assert len(reminders_in(chat)) == 2
    await ben.taps(await ben.says("/mute"), "Remind me again")
    assert (await ana.says("/nudge @ben")).mentions == [ben.id]


async def test_a_week_on_two_processes_with_restarts_breaks_no_cooldown_or_quiet_hour(quits):
    await quits.skip_to("2027-03-24T23:10+01:00")
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev")
    ana, ben, cleo, dev = chat.people
    await ana.says("/timezone Prague")
    await dev.private.says("/start")
    await ana.says("/add 40 pizza")
    await ana.says("/request @ben")
    await ana.says("/request @dev")
    await cleo.says("/paid @ana")
    assert "quiet hours" in (await ana.says("/nudge @ben")).text

    seen = {*chat.bot_messages, *dev.private.chat.bot_messages}
    pinged = {ana.id: [], ben.id: [], cleo.id: [], dev.id: []}
    async with running(quits.settings.model_copy(), quits.database) as second:
        for step in range(1, 46):
            await quits.skip(hours=4, sweep=False)
            if step % 11 == 0:
                await quits.restart()
            if step % 4 == 0:
                await ana.says("/nudge @ben", wait=False)
            await asyncio.gather(jobs.sweep(quits.bot.runtime), jobs.sweep(second.runtime))
            await quits.settle()
            for card in {*chat.bot_messages, *dev.private.chat.bot_messages} - seen:
                seen.add(card)
                for user_id in card.mentions:
                    pinged[user_id].append(quits.now)

    assert all(8 <= at.astimezone(PRAGUE).hour < 22 for times in pinged.values() for at in times)
    assert len(pinged[ben.id]) >= 4
    for person in (ben, dev):
        assert all(b - a >= timedelta(hours=23.99) for a, b in pairwise(pinged[person.id]))
    # Three reminders each. Ana and Cleo also hear, in the morning, that the claim has expired.
    assert [len(pinged[person.id]) for person in (ana, cleo, dev)] == [4, 1, 3]


async def test_debtors_share_one_sentence_and_a_button_that_claims_what_each_saw(quits):
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev")
    ana, ben, cleo, dev = chat.people
    await ana.says("/add 40 pizza for @ben @cleo @dev x2")
    reminder = await ana.says("/nudge all")
    assert "to Ana: Ben and Cleo €10.00 each · Dev\xa0€20.00." in reminder.text
    assert reminder.mentions == [ben.id, cleo.id, dev.id]
    assert reminder.buttons == ["💸 I paid Ana", "😴 Snooze", "🔕 Mute"]

    assert (await ana.taps(reminder, "I paid")).show_alert
    await dev.taps(reminder, "I paid")
    assert "Dev says they paid Ana €20.00" in chat.last.text
    assert (await dev.taps(reminder, "I paid")).show_alert

    await ana.says("/add 10 wine for @ben")
    await ben.taps(reminder, "I paid")
    assert "You now owe Ana €20.00" in chat.last.text
    await ben.taps(chat.last, "I paid")
    assert "Ben says they paid Ana €20.00" in chat.last.text


async def test_guests_and_disputed_payments_take_a_sentence_each_however_many(chat, ana, ben, cleo):
    await ana.says(f"/guest {', '.join(f'G{a}{b}' for a in 'aeiouy' for b in 'bcdfgklmnp')}")
    await ana.says("/add 630 boat")
    for payer in (ben, cleo):
        await ana.taps(await payer.says("/paid @ana"), "Dispute")
    sent = len(chat.bot_messages)
    await ana.says("/nudge all")
    [reminder] = chat.bot_messages[sent:]
    disputes, guests = reminder.text.splitlines()
    assert disputes == "🔔 Ana is still looking out for these: Ben and Cleo €10.00 each."
    assert guests.endswith("and 49 others €10.00 each.")
    assert (reminder.mentions, len(reminder.buttons)) == ([ben.id, cleo.id], 4)

    await ben.taps(reminder, "I paid")
    assert "Ben says they paid you €10.00" in chat.last.text
    await cleo.taps(reminder, "for a guest")
    await cleo.taps(chat.last, "Gyp")
    assert "Gyp says they paid Ana €10.00" in chat.last.text


async def test_a_list_with_many_guests_has_one_reminder(quits, chat, ana, ben, cleo):
    await ana.says(f"/guest {', '.join(f'G{a}{b}' for a in 'aeiouy' for b in 'bcdfgklmnp')}")
    await ana.says("/collect 20 shirts")
    await quits.skip(days=1)
    [reminder] = [card for card in chat.bot_messages if "🔔" in card.text]
    assert (reminder.mentions, "and 48 others" in reminder.text) == ([ben.id, cleo.id], True)


async def test_claims_share_a_sentence_and_a_button_that_answers_what_was_seen(quits):
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev")
    ana, ben, cleo, dev = chat.people
    await ana.says("/add 40 pizza")
    cards = [await payer.says("/paid @ana 5") for payer in (ben, cleo, dev)]
    await quits.skip(days=1)
    [reminder] = reminders_in(chat)
    assert reminder.text == "🔔 Ana, has this arrived? From Ben, Cleo and Dev €5.00 each."
    assert (await ben.taps(reminder, "Answer mine")).show_alert

    await ana.taps(reminder, "Answer mine")
    question = chat.last
    styles = [question.button(label)["style"] for label in ("Confirm Ben", "Dispute Ben")]
    assert styles == ["success", "danger"]
    await ben.taps(await ben.says("/paid @ana 3"), "One more")
    await ana.taps(question, "Confirm Ben’s €5.00")
    assert "did it arrive" in cards[0].text
    await ana.taps(question, "Confirm Ben’s €8.00")
    assert ("Confirmed by Ana" in cards[0].text, question.is_deleted) == (True, True)
    await ana.taps(reminder, "Answer mine")
    await ana.taps(chat.last, "Dispute Cleo")
    assert chat.last.mentions == [cleo.id]


async def test_a_payer_nudges_all_their_recipients_in_one_message(quits):
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev", "Eli")
    ana, *others = chat.people
    eli = others[-1]
    for other in others:
        await other.says("/add 5 tea for @ana")
    for other in others:
        await ana.says(f"/paid {other} 5")
    await eli.private.says("/start")
    sent = len(chat.bot_messages)
    await ana.says("/nudge all")
    [reminder] = chat.bot_messages[sent:]
    assert reminder.text.splitlines() == [
        "🔔 Has this arrived from Ana? Ben, Cleo and Dev €5.00 each.",
        "🔔 I’ve reminded Eli in private.",
    ]
    assert reminder.mentions == [other.id for other in others[:3]]
