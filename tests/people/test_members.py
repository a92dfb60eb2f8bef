async def names_in(quits, standing):
    rows = await quits.sql("SELECT name FROM members WHERE standing = :s ORDER BY id", s=standing)
    return [name for (name,) in rows]


async def test_looking_joins_nobody_and_joining_twice_changes_nothing(quits, chat, ana):
    dev = await chat.enters("Dev")
    for command in ("/balance", "/members", "/trip", "/team", "/repeat", "/convert", "/away"):
        assert await dev.says(command)
    await ana.says("/add 30 pizza")
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}
    await dev.says("/join")
    assert "already in" in (await dev.says("/join")).text
    assert await names_in(quits, "active") == ["Ana", "Ben", "Cleo", "Dev"]


async def test_leaving_keeps_the_debt_tells_the_friend_and_can_be_undone(chat, ana, ben, cleo):
    await ana.says("/add 30 pizza")
    gone = await ana.says("/leave @cleo")
    assert gone.mentions == [cleo.id]
    assert "still owes €10.00" in gone.text
    await ana.says("/add 10 milk")
    stale = gone.snapshot()
    await cleo.taps(gone, "Undo")
    assert (await cleo.taps(stale, "Undo")).show_alert

    question = await ben.says("/leave")
    assert "3 people" in (await ana.says("/members")).text
    await ben.taps(question, "Yes, leave")
    assert "Ben (left)" in (await ana.says("/members")).text
    await cleo.leaves()
    await ana.says("/add 7 soap")
    assert await chat.nets("EUR") == {"Ana": 2500, "Ben": -1500, "Cleo": -1000}


async def test_guests_are_added_once_and_an_unseen_username_is_taken_over(quits, chat, ana):
    prompt = await ana.says("/guest")
    await ana.says("Gus, Hal", reply_to=prompt)
    assert "already someone" in (await ana.says("/guest gus")).text
    await ana.says("/add 20 taxi with @zoe_m")
    zoe = await chat.enters("Zoe", username="zoe_m")
    await zoe.says("/balance")
    assert await names_in(quits, "active") == ["Ana", "Ben", "Cleo", "Gus", "Hal", "Zoe"]
    assert await chat.nets("EUR") == {"Ana": 1000, "Zoe": -1000}


async def test_weights_and_teams_shape_new_expenses(chat, ana, ben, cleo):
    assert (await ben.says("/weight @ana 3")).mentions == [ana.id]
    await ben.says("2", reply_to=await ben.says("/weight @ana"))
    for bad in ("0", "-1", "1001", "1.2345678", "0.0099"):
        assert "A weight is" in (await ben.says(f"/weight @ana {bad}")).text
    for bad in ("Ben", "all", "eur", "2", "@ben", "may"):
        assert "name comes first" in (await ben.says(f"/team {bad} @cleo")).text
    await ben.says("/team Drinkers: @ana @cleo me")
    await ben.says("/add 40 wine for drinkers")
    assert await chat.nets("EUR") == {"Ana": -2000, "Ben": 3000, "Cleo": -1000}

    await ben.says("/away next week")
    listed = (await ben.says("/members")).text
    assert all(fact in listed for fact in ("Ana (counts as 2)", "Ben (away", "drinkers"))
    await cleo.leaves()
    await ben.says("/add 30 beer for drinkers")
    assert await chat.nets("EUR") == {"Ana": -4000, "Ben": 5000, "Cleo": -1000}
    await ben.taps(await ben.says("/team drinkers"), "Delete")
    assert "no teams" in (await ben.says("/team")).text


async def test_an_absence_counts_in_a_period_and_an_earlier_bill_can_be_shared_again(quits):
    await quits.skip_to("2026-04-05T10:00Z")
    chat = await quits.group("Ana", "Ben", "Cleo")
    ana, ben, cleo = chat.people
    await ana.says("/add 338 power from 2026-01-01 to 2026-03-31 for all @ben x2")
    before = {"Ana": 25350, "Ben": -16900, "Cleo": -8450}
    assert await chat.nets("EUR") == before

    await ana.says("/away 3-24 feb @cleo")
    away = await ben.says("/away @cleo 3-24 feb")
    assert away.mentions == [cleo.id]
    assert "#1 was added before this" in away.text
    assert (await cleo.taps(away, "Share again")).show_alert
    await ana.taps(away, "Share again")
    # 90, twice 90, and 68 days.
    assert await chat.nets("EUR") == {"Ana": 24800, "Ben": -18000, "Cleo": -6800}
    assert "3 February – 24 February" in (await ben.says("/away")).text

    await cleo.taps(away, "Undo")
    await ana.taps(away, "Share again")
    assert await chat.nets("EUR") == before

    await ben.says("today", reply_to=await ben.says("/away"))
    await ben.says("/add 30 pizza")
    assert (await chat.nets("EUR"))["Ben"] == -16900 + 2000
    assert "no longer marked" in (await ben.says("/away clear")).text


async def test_a_merge_takes_two_taps_waits_for_payments_and_charges_once(quits, chat, ana, ben):
    await ana.says("/guest Gus")
    await ana.says("/add 40 pizza")
    await ana.says("/team pals Gus me")
    await ana.says("/away Gus 2030-01-01 to 2030-01-05")
    await ana.says("/repeat monthly from 2030-01-01 80 wifi")
    kim = await chat.enters("Kim")
    await kim.says("/join")
    await ana.says("/add 100 boat")
    request = await ana.says("/request Gus 5")

    card = await ana.says("/guest Gus = @kim")
    assert "1 expense counts you twice" in card.text
    await ana.taps(card, "Confirm")
    assert (await ben.taps(card, "Confirm")).text == "Now it is for Kim to say."
    assert "not finished" in (await kim.taps(card, "Confirm")).text
    await ana.taps(request, "Cancel")
    stale = card.snapshot()
    await kim.taps(card, "Confirm")
    assert (await kim.taps(stale, "Confirm")).show_alert
    assert await chat.nets("EUR") == {"Ana": 10500, "Ben": -3500, "Cleo": -3500, "Kim": -3500}
    assert await quits.sql("SELECT count(*) FROM entries WHERE kind = 'merge'") == [(1,)]

    listed = (await ana.says("/members")).text
    assert "• Gus" not in listed
    assert "Kim (away" in listed
    assert "pals: Kim and Ana" in listed
    await ana.says("/void 1")
    await ana.says("/void 2")
    await quits.skip_to("2030-01-01T12:00Z")
    assert await chat.nets("EUR") == {"Ana": 6000, "Ben": -2000, "Cleo": -2000, "Kim": -2000}


async def test_a_merge_that_the_ledger_refuses_changes_no_expense(chat, ana, ben, monkeypatch):
    await ana.says("/guest Gus")
    await ana.says("/add 40 pizza")
    await ana.says("/add 90 boat by Gus for me")
    await ana.says("/add 90 car by @ben for @cleo")
    before = await chat.nets("EUR")
    card = await ana.says("/guest Gus = @ben")
    await ana.taps(card, "Confirm")
    # Each net fits, but not those of Gus and Ben together.
    monkeypatch.setattr("domain.core.model.limits.NET_MINOR", 12000)
    assert (await ben.taps(card, "Confirm")).show_alert
    assert await chat.nets("EUR") == before


async def test_a_namesake_who_is_someone_else_is_offered_what_they_missed(chat, ana):
    await ana.says("/guest Gus")
    await ana.says("/add 40 pizza")
    gus = await chat.enters("Gus", last_name="Kay")
    question = await gus.says("/join")
    assert "are you Gus" in question.text
    await gus.taps(question, "Confirm")
    assert (await gus.taps(question, "Confirm")).show_alert
    await ana.taps(question, "two people")
    assert "earlier expense" in chat.last.text
    assert "5 people" in (await ana.says("/members")).text
    assert "not a guest" in (await ana.says("/guest Ben = @cleo")).text


async def test_a_bill_keeps_its_local_day_and_its_payer_after_they_leave(quits):
    await quits.skip_to("2026-07-03T17:31-07:00")
    chat = await quits.group("Ana", "Ben", "Cleo")
    ana, _, cleo = chat.people
    await ana.says("/timezone America/Los_Angeles")
    await cleo.says("/add 30 gas")
    await cleo.leaves()
    await ana.says("/edit 1 petrol")
    [expense] = (await chat.export())["expenses"]
    assert (expense["title"], expense["date"]) == ("petrol", "2026-07-03")
    assert await chat.nets("EUR") == {"Ana": -1000, "Ben": -1000, "Cleo": 2000}


async def test_several_people_leave_move_or_are_away_in_one_message(quits):
    await quits.skip_to("2026-03-10T10:00Z")
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev")
    ana, ben, cleo, _ = chat.people
    await ana.says("/add 40 power from 1 march to 10 march")

    async def one_answer(text):
        sent = len(chat.bot_messages)
        await ana.says(text)
        [answer] = chat.bot_messages[sent:]
        assert answer.mentions == [ben.id, cleo.id]
        return answer

    away = await one_answer("/away @ben @cleo 1-5 march")
    assert away.buttons == ["Share again by days", "↩️ Undo"]
    await ana.taps(away, "Undo")
    assert "Nobody is marked" in (await ana.says("/away")).text

    gone = await one_answer("/leave @ben @cleo on 9 march")
    assert "Ben and Cleo still owe €10.00 each." in gone.text
    assert "Ben and Cleo moved out on 9 March." in gone.text
    await ben.taps(gone, "Undo")
    assert "4 people are in" in (await ana.says("/members")).text
