import asyncio

from bot import jobs
from bot.app import running
from domain.core.model import limits
from tests.support.silences import note_silences


async def dates(chat):
    return [expense["date"] for expense in (await chat.export())["expenses"]]


async def test_two_bots_post_a_day_once_and_silently_at_the_groups_midnight(quits, monkeypatch):
    await quits.skip_to("2026-06-17T10:00Z")
    chat = await quits.group("Ana", "Ben", "Cleo")
    ana = chat.people[0]
    await ana.says("/repeat monthly from 1 july 900 rent")
    await ana.says("/timezone Asia/Tokyo")
    await quits.skip_to("2026-06-30T14:58Z")
    assert await dates(chat) == []
    await quits.skip_to("2026-06-30T15:01Z", sweep=False)
    silences = note_silences(monkeypatch, chat)
    async with running(quits.settings, quits.database) as second:
        await asyncio.gather(*(jobs.sweep(bot.runtime) for bot in (quits.bot, second) * 2))
    await quits.sweep()
    await ana.says("/balance")
    assert silences == [True, False]
    assert await dates(chat) == ["2026-07-01"]
    assert await chat.nets("EUR") == {"Ana": 60000, "Ben": -30000, "Cleo": -30000}


async def test_a_change_reaches_no_day_that_was_due_but_not_yet_posted(quits):
    await quits.skip_to("2026-06-17T10:00Z")
    chat = await quits.group("Ana", "Ben", "Cleo")
    ana = chat.people[0]
    await ana.says("/repeat monthly from 1 july 900 rent")
    await ana.says("/repeat monthly from 1 july 30 wifi")
    await quits.skip_to("2026-07-05T10:00Z", sweep=False)
    await ana.says("/repeat edit 1 1200")
    await ana.says("/repeat delete 2")
    await quits.skip_to("2026-08-05T10:00Z")
    posted = [(e["date"], e["amount_minor"]) for e in (await chat.export())["expenses"]]
    assert posted == [("2026-07-01", 90000), ("2026-07-01", 3000), ("2026-08-01", 120000)]


async def test_past_dates_are_caught_up_at_once_in_one_message(chat, ana):
    said_before = len(chat.bot_messages)
    card = await ana.says("/repeat monthly from 2024-01-31 90 rent until 2024-04-30")
    assert len(chat.bot_messages) == said_before + 1
    assert "4 past dates" in card.text
    assert "at most 120" in (await ana.says("/repeat weekly from 2020-01-01 5 milk")).text
    backward = await ana.says("/repeat weekly from 2024-02-01 until 2024-01-01 5 milk")
    assert "end before it starts" in backward.text
    assert await dates(chat) == ["2024-01-31", "2024-02-29", "2024-03-31", "2024-04-30"]


async def test_a_pause_skips_its_dates_and_a_stop_is_final(quits):
    await quits.skip_to("2026-03-02T10:00Z")
    chat = await quits.group("Ana", "Ben", "Cleo")
    ana, ben, cleo = chat.people
    await ana.taps(await ana.says("/repeat 10 cleaner with @ben"), "Weekly")
    await ben.taps(await ben.says("/repeat"), "cleaner")
    card = chat.last
    assert (await cleo.taps(card, "Pause")).show_alert
    stale = card.snapshot()
    await ben.taps(card, "Pause")
    assert "changed since" in (await ben.taps(stale, "Stop")).text
    await quits.skip(days=15)
    await ben.taps(card, "Resume")
    await ben.taps(card, "Edit")
    await ben.says("16 by me", reply_to=chat.last)
    await quits.skip(days=7)
    assert "for Ben." in (await ana.says("/repeat edit 1 except me")).text
    await ana.says("/repeat stop 1")
    await quits.skip(days=7)
    assert "has ended" in (await ana.says("/repeat resume 1")).text
    assert await dates(chat) == ["2026-03-02", "2026-03-23"]
    assert await chat.nets("EUR") == {"Ana": -300, "Ben": 300}


async def test_dates_that_wait_for_a_decision_about_a_leaver_are_not_lost(quits):
    await quits.skip_to("2026-03-02T10:00Z")
    chat = await quits.group("Ana", "Ben", "Cleo")
    ana, ben, _ = chat.people
    card = await ana.says("/repeat monthly from 2026-04-01 90 rent")
    gone = await ben.says("/leave @cleo")
    assert gone.mentions == [chat.people[2].id, ana.id]
    await ben.taps(gone, "Undo")
    assert "Next on 1 April" in card.text

    question = await ben.says("/leave @cleo")
    await quits.skip_to("2026-05-02T10:00Z")
    assert await dates(chat) == []
    await ben.taps(question, "without Cleo")
    assert await chat.nets("EUR") == {"Ana": 9000, "Ben": -9000}

    dev = await chat.enters("Dev")
    offer = await dev.says("/join")
    await quits.skip_to("2026-06-02T10:00Z")
    seen = offer.snapshot()
    await dev.taps(offer, "add Dev")
    assert (offer.buttons, (await dev.taps(seen, "add Dev")).show_alert) == ([], True)
    await ben.taps(await ana.leaves(), "Ben pays")
    await quits.skip_to("2026-07-02T10:00Z")
    nets = await quits.sql("SELECT net_minor FROM accounts ORDER BY member_id")
    assert nets == [(13500,), (-9000,), (-4500,)]


async def test_moving_the_day_neither_repeats_a_month_nor_drops_one(quits):
    await quits.skip_to("2026-02-01T10:00Z")
    chat = await quits.group("Ana", "Ben")
    ana = chat.people[0]
    await ana.says("/repeat monthly 900 rent")
    for moved in ("on the 10th", "from 10 february", "from 2026-01-10"):
        assert "Next on 10 March" in (await ana.says(f"/repeat edit 1 {moved}")).text
    await quits.skip_to("2026-03-05T10:00Z")
    question = await ana.says("/repeat move rent to the 3rd")
    assert question.buttons[:2] == ["3 March", "3 April"]
    await ana.taps(question, "3 March")
    await ana.says("/repeat edit 1 last day of the month")
    await quits.skip_to("2026-04-30T10:00Z")
    await ana.taps(await ana.says("/repeat edit 1 on the 1st"), "1 June")
    await ana.says("/repeat skip rent")
    await quits.skip_to("2026-07-02T10:00Z")
    assert await dates(chat) == ["2026-02-01", "2026-03-03", "2026-04-30", "2026-07-01"]


async def test_a_bill_that_already_repeats_or_was_just_added_is_asked_about(quits):
    await quits.skip_to("2026-02-04T10:00Z")
    chat = await quits.group("Ana", "Ben")
    ana, ben = chat.people
    await ana.says("/add 900 rent on 1 february")
    await ana.taps(await ana.says("/repeat monthly 900 Rent"), "4 March")
    question = await ben.says("/repeat monthly 900 rent")
    assert "already repeats" in question.text
    await ben.taps(question, "Never mind")
    await ana.taps(await ana.says("/repeat rent 950"), "make it €950.00")
    for order in ("stop 1 in june", "remove 1 @ben"):
        assert "at once" in (await ana.says(f"/repeat {order}")).text
    await ana.taps(await ana.says("/repeat off peak gym 30 on fridays 1 times"), "A new one")
    await quits.skip_to("2026-03-05T10:00Z")
    posted = [(e["date"], e["amount_minor"]) for e in (await chat.export())["expenses"]]
    assert posted == [("2026-02-01", 90000), ("2026-02-06", 3000), ("2026-03-04", 95000)]


async def test_every_kind_of_recurrence_comes_back_from_an_export(quits):
    await quits.skip_to("2026-02-04T10:00Z")
    chat, other = await quits.group("Ana", "Ben"), await quits.group("Ana", "Ben")
    for typed in ("every 3 days 1 bread", "mon and thu 2 milk", "last day of the month 3 wifi"):
        await chat.people[0].says(f"/repeat {typed}")
    exported = await chat.people[0].says("/export json")
    ana = other.people[0]
    await ana.taps(await ana.sends_file("q.json", exported.document, caption="/import"), "Import")
    kept = "SELECT frequency, every, weekdays, month_day FROM schedules ORDER BY group_id, number"
    kinds = [("daily", 3, [], None), ("weekly", 1, [0, 3], None), ("monthly", 1, [], 31)]
    assert await quits.sql(kept) == kinds * 2


async def test_an_instruction_never_renames_a_repeating_expense(ana):
    await ana.says("/repeat monthly from next month 900 rent")
    for typed, shown in {
        "change rent to 960": "rent: €960.00",
        "edit 1 remove @cleo": "for Ana and Ben.",
        "1 add @cleo": "for Ana, Ben and Cleo.",
        "edit 1 ben pays": "Paid by Ben,",
        "edit 1 delete": "stopped rent",
    }.items():
        assert shown in (await ana.says(f"/repeat {typed}")).text, typed


async def test_an_order_about_a_person_or_a_later_day_ends_nothing(chat, ana):
    card = await ana.says("/repeat monthly from 2090-01-01 900 rent")
    for order, sharers in (
        ("remove cleo from rent", "Ana and Ben."),
        ("add Cleo to 1", "Ana, Ben and Cleo."),
        ("rent without ben", "Ana and Cleo."),
        ("edit rent add ben", "Ana, Cleo and Ben."),
    ):
        await ana.says(f"/repeat {order}")
        assert f"for {sharers}" in card.text, order
    await ana.taps(await ana.says("/repeat remove ben"), "rent")
    assert "for Ana and Cleo." in card.text
    assert (await ana.taps(await ana.says("/repeat stop in june"), "rent")).show_alert
    await ana.taps(await ana.says("/repeat rent went up to 950"), "rent")
    assert "rent: €950.00" in card.text
    assert "Stop" in card.buttons


async def test_a_reply_to_its_card_shows_the_result_before_it_counts(chat, ana, ben):
    card = await ana.says("/repeat monthly from 2090-01-01 900 rent")
    for talk in ("thanks", "done", "see you on friday", "900 is a lot"):
        assert await ben.says(talk, reply_to=card) is None, talk
    assert "Say what changes" in (await ana.says("Cleo moved out", reply_to=card)).text
    for reply, result in (
        ("the rent went up to 1000", "€1,000.00"),
        ("without cleo", "for Ana and Ben."),
        ("stop this", "It has ended"),
    ):
        question = await ana.says(reply, reply_to=card)
        assert result in question.text
        assert result not in card.text
        await ana.taps(question, "Save")
        assert result in card.text


async def test_a_day_that_is_refused_pauses_it_and_says_why(quits, monkeypatch):
    await quits.skip_to("2026-06-17T10:00Z")
    chat = await quits.group("Ana", "Ben")
    ana = chat.people[0]
    await ana.says("/add 3 gum")
    card = await ana.says("/repeat monthly from 1 july 900 rent")
    monkeypatch.setattr(limits, "EXPENSES", 1)
    await quits.skip_to("2026-07-01T10:00Z")
    assert "Paused" in card.text
    assert "Paused" in chat.last.text
    assert not chat.last.text.startswith("🔁")

    monkeypatch.undo()
    await quits.skip(days=1)
    await ana.taps(card, "Resume")
    await quits.skip_to("2026-08-01T10:00Z")
    assert await dates(chat) == ["2026-06-17", "2026-08-01"]


async def test_undo_asks_before_it_goes_past_a_tap_on_a_schedule(chat, ana, ben):
    card = await ben.says("/repeat monthly from 2090-01-01 900 rent")
    pizza = await ana.says("/add 30 pizza")
    await ana.taps(card, "Pause")
    question = await ana.says("/undo last")
    assert "pizza" in question.text
    assert question.buttons
    assert "Undone" not in pizza.text


async def test_going_on_without_a_leaver_who_now_pays_says_that_it_has_changed(chat, ana):
    await ana.says("/repeat monthly from 2090-01-01 900 rent")
    seen = (await ana.says("/leave @cleo")).snapshot()
    await ana.says("/repeat edit 1 paid by @cleo")
    assert "has changed since" in (await ana.taps(seen, "without Cleo")).text


async def test_a_day_that_a_change_posts_first_gets_its_own_card_as_from_the_sweep(quits):
    await quits.skip_to("2026-06-17T10:00Z")
    chat = await quits.group("Ana", "Ben")
    ana = chat.people[0]
    await ana.says("/repeat weekly from 22 june 20 cleaner")
    await quits.skip_to("2026-06-23T10:00Z", sweep=False)
    await ana.says("/repeat edit 1 daily from today")
    assert await dates(chat) == ["2026-06-22", "2026-06-23"]
    assert sum("paid €20.00 for cleaner" in each.text for each in chat.bot_messages) == 2
