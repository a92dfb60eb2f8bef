"""Changes to a group's setup: what they do, their Undo, and edits of their messages."""


async def test_undoing_a_trip_brings_back_the_one_that_it_ended(chat, ana, ben):
    await ana.says("/trip Prague CZK except @cleo")
    assert "Prague, since" in (await ben.says("/trip status")).text
    assert "Is “recap” the name" in (await ben.says("/trip recap")).text
    card = await ben.says("/trip Oslo NOK")
    await ben.taps(card, "Ana")
    stale = card.snapshot()
    await ana.taps(card, "Undo")
    assert (await ana.taps(stale, "Undo")).show_alert
    await ana.says("/add 600 beer")
    assert await chat.nets("CZK") == {"Ana": 30000, "Ben": -30000}
    assert [trip["name"] for trip in (await chat.export())["trips"]] == ["Prague"]


async def test_a_trip_keeps_its_expenses_through_an_edit_and_an_undo(chat, ana, ben):
    card = await ana.says("/trip Prage CZK")
    message = ana.last_message
    await ben.says("/add 300 tram")
    await ana.edits(message, "/trip Prague CZK without cleo")
    assert "Prague, since" in (listed := (await ben.says("/trip")).text)
    assert "300.00" in listed
    await ana.taps(card, "Undo")
    assert "keeps its currency" in card.text
    await ana.says("/add 3 tea")
    assert await chat.nets("EUR") == {"Ana": 200, "Ben": -100, "Cleo": -100}
    assert await chat.nets("CZK") == {"Ana": -10000, "Ben": 20000, "Cleo": -10000}


async def test_an_undo_never_takes_back_a_later_change(chat, ana, ben):
    ended = (await ana.says("/trip Prague CZK"), await ana.says("/trip end"))[1]
    await ana.says("/trip Oslo NOK")
    await ana.says("/team drinkers @ben")
    added = await ana.says("/team drinkers + @ana")
    replaced = await ben.says("/team drinkers @cleo")
    for card in (ended, added):
        assert "changed again since" in (await ana.taps(card, "Undo")).text
    await ana.taps(replaced, "Undo")
    assert "Ben and Ana" in replaced.text
    await ana.taps(added, "Undo")
    assert "drinkers: Ben\n" in (await ana.says("/team")).text
    assert "no team called" in (await ana.says("/team drinkrs + @ana")).text


async def test_a_guest_is_undone_without_a_trace_unless_they_have_shared(chat, ana):
    await ana.says("/add 30 pizza")
    card = await ana.says("/guest Hal")
    offer = card.snapshot()
    await ana.taps(card, "Undo")
    assert (await ana.taps(offer, "Yes")).show_alert
    assert "Hal" not in (await ana.says("/members")).text

    await ana.says("/guest Joe")
    message = ana.last_message
    await ana.says("/add 40 taxi")
    await ana.edits(message, "/guest Jo")
    await ana.taps(await ana.says("/guest remove Jo"), "Undo")
    await ana.says("/guest undo")
    assert "Jo (left)" in (await ana.says("/members")).text
    assert await chat.nets("EUR") == {"Ana": 5000, "Ben": -2000, "Cleo": -2000, "Jo": -1000}


async def test_clearing_an_absence_keeps_the_days_already_away(quits):
    await quits.skip_to("2026-06-11T10:00Z")
    chat = await quits.group("Ana", "Ben")
    ana, ben = chat.people
    await ben.says("/away 1-25 june")
    await ben.edits(ben.last_message, "/away 1-20 june")
    cleared = await ben.says("/away clear")
    await ana.says("/add 500 power from 1 june to 30 june")
    assert await chat.nets("EUR") == {"Ana": 20000, "Ben": -20000}
    await ben.taps(cleared, "Undo")
    await ana.taps(cleared, "Share again")
    assert await chat.nets("EUR") == {"Ana": 12500, "Ben": -12500}


async def test_a_percent_is_of_every_expense_between_two_and_is_asked_about_among_more(
    quits, chat, ana
):
    couple = await quits.group("Dev", "Eli")
    await couple.people[0].says("/weight me 70%")
    await couple.people[1].says("/add 100 food")
    assert await couple.nets("EUR") == {"Dev": -7000, "Eli": 7000}

    await ana.taps(await ana.says("/weight @ben 60%"), "one other person")
    await ana.says("/add 26 food")
    await ana.taps(await ana.says("/weight @ben 60%"), "every expense")
    await ana.says("/add 100 wine")
    assert await chat.nets("EUR") == {"Ana": 9600, "Ben": -6600, "Cleo": -3000}


async def test_a_ratio_is_set_in_one_step_and_shown(quits, chat, ana):
    flat = await quits.group("Dev")
    [dev] = flat.people
    card = await dev.says("/weight me 60% @omar 40%")
    assert "Dev 60% and omar 40%" in card.text
    assert "Dev 60% and omar 40%" in (await dev.says("/weight")).text
    await dev.says("/add 100 food")
    assert await flat.nets("EUR") == {"Dev": 4000, "omar": -4000}
    await dev.says("/weight me 66.67% @omar 33.33%")
    await dev.says("/add 1000 rent")
    assert await flat.nets("EUR") == {"Dev": 37330, "omar": -37330}

    card = await ana.says("/weight me 60% @ben 40%")
    assert "Ana 60% and Ben 40%" in card.text
    await ana.says("/add 100 food with Ben")
    await ana.says("/add 30 wine")
    assert await chat.nets("EUR") == {"Ana": 5800, "Ben": -4800, "Cleo": -1000}
    await ana.taps(card, "Undo")
    assert "%" not in (await ana.says("/members")).text


async def test_only_joining_brings_back_someone_who_left(quits, chat, ana, ben, cleo):
    await ana.says("/repeat monthly 900 rent")
    await cleo.says("/leave me")
    [card] = [each for each in chat.bot_messages if "no longer shares" in each.text]
    await cleo.says("/add 20 last bill")
    await cleo.says("/repeat yearly from 2040-01-01 9 fee for @ben")
    assert (await ana.taps(card, "Undo")).show_alert
    for command in ("/guest @cleo", "/join @cleo", "/members add cleo", "/trip Rome with cleo"):
        assert "Only they can come back" in (await ana.says(command)).text
    await quits.skip(days=32)
    assert await chat.nets("EUR") == {"Ana": 59000, "Ben": -31000, "Cleo": -28000}
    await cleo.says("/join")
    assert "3 people" in (await ana.says("/members")).text


async def test_leaving_a_team_or_a_trip_is_not_leaving_the_group(chat, ana, ben):
    await ana.says("/team drinkers @ben @cleo")
    await ana.says("/trip Prague")
    await ben.says("/leave drinkers")
    await ben.says("/leave the trip")
    listed = (await ana.says("/members")).text
    assert all(each in listed for each in ("3 people", "Ben (not on this trip)", "drinkers: Cleo"))


async def test_switches_are_set_in_plain_words(chat, ana, ben):
    await ana.says("/overpay 5 for all")
    await ben.says("/overpay 100 czk")
    await ben.says("/overpay off")
    export = await chat.export()
    assert [each["amount_minor"] for each in export["overpay_limits"]] == [500, 500]

    await ben.says("/mute on")
    await ben.says("/unmute")
    assert "Reminders are on" in (await ben.says("/mute")).text
    assert "snoozed until" in (await ben.says("/snooze 2 weeks")).text
    assert "their own reminders" in (await ben.says("/mute @cleo")).text
    assert "is on" in (await ben.says("/autoconfirm turn on please")).text
    assert "Only an admin" in (await ben.says("/settings currency USD")).text
    assert "now in USD" in (await ana.says("/currency change to USD")).text

    await ben.private.says("/payto ask at the bar")
    assert "ask at the bar" in (await ben.private.says("/payto show")).text


async def test_undo_as_a_command_reaches_each_of_these(chat, ana):
    before = (await ana.says("/members")).text.partition("\n💡")[0]
    for command in (
        "/away next week",
        "/weight @ben 2",
        "/guest Jo",
        "/team pals @ben",
        "/leave me",
    ):
        await ana.says(command)
        await ana.taps(await ana.says("/undo"), "Undo")
        assert (await ana.says("/members")).text == before, command
    await ana.says("undo", reply_to=await ana.says("/trip Prague CZK except @ben"))
    assert (await ana.says("/members")).text == before


async def test_a_correction_in_reply_to_one_of_these_is_answered(ana):
    absence = await ana.says("/away next week")
    assert await ana.says("have fun!", reply_to=absence) is None
    assert "edit the command" in (await ana.says("until the 20th", reply_to=absence)).text
    assert "or later" not in (await ana.says("/away back")).text


async def test_a_refused_leave_that_is_edited_takes_out_all_that_it_names(chat, ana):
    await ana.says("/leave @ben @cleo on 99 feb")
    assert "3 people are in" in (await ana.says("/members")).text
    [refused] = [each for each in chat.messages if each.text.startswith("/leave")]
    await ana.edits(refused, "/leave @ben @cleo")
    assert "1 person is in" in (await ana.says("/members")).text
