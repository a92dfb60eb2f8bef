import asyncio

from bot import jobs
from bot.app import running
from bot.demo.telegram import messaging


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
    send, silences = messaging._send, []

    def noting_silence(world, params, *rest):
        silences.append(params.flag("disable_notification"))
        return send(world, params, *rest)

    monkeypatch.setattr(messaging, "_send", noting_silence)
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
    await ben.taps(await ben.says("/repeat pause cleaner"), "cleaner")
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
    await ana.says("/repeat monthly from 2026-04-01 90 rent")
    await ben.says("/leave @cleo")
    gone, question = chat.bot_messages[-2:]
    assert question.mentions == [ana.id]
    await ben.taps(gone, "Undo")
    assert "Next on 1 April" in question.text

    question = await ben.says("/leave @cleo")
    await quits.skip_to("2026-05-02T10:00Z")
    assert await dates(chat) == []
    await ben.taps(question, "without Cleo")
    assert await chat.nets("EUR") == {"Ana": 9000, "Ben": -9000}

    dev = await chat.enters("Dev")
    offer = await dev.says("/join")
    await quits.skip_to("2026-06-02T10:00Z")
    await dev.taps(offer, "add Dev")
    assert (await dev.taps(offer, "add Dev")).show_alert
    await ben.taps(await ana.leaves(), "Ben pays")
    await quits.skip_to("2026-07-02T10:00Z")
    nets = await quits.sql("SELECT net_minor FROM accounts ORDER BY member_id")
    assert nets == [(13500,), (-9000,), (-4500,)]
