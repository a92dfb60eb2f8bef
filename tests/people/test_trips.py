async def test_a_trip_sets_who_everyone_is_and_the_currency_until_it_ends(quits, chat, ana, ben):
    [alone] = (await quits.telegram.group("Dev")).people
    assert "Tap whoever" not in (await alone.says("/trip Oslo NOK")).text

    await ana.says("/add 30 pizza")
    card = await ana.says("/trip New York usd")
    stale = card.snapshot()
    await ben.taps(card, "Cleo")
    await ben.taps(stale, "Cleo")
    await ana.says("/add 20 bagels")
    assert await chat.nets("USD") == {"Ana": 1000, "Ben": -1000}
    await ana.says("/repeat weekly 9 milk")
    assert await chat.nets("EUR") == {"Ana": 2600, "Ben": -1300, "Cleo": -1300}

    await ben.taps(card, "Ben")
    assert "at least one" in (await ben.taps(card, "Ana")).text
    assert "$20.00" in (await ana.says("/trip end new york")).text
    assert "is over" in (await ana.says("/trip end New York")).text
    assert (await ben.taps(card, "Cleo")).show_alert
    assert "No trip" in (await ana.says("/trip end")).text
    await ana.says("/add 3 tea")
    assert await chat.nets("EUR") == {"Ana": 2800, "Ben": -1400, "Cleo": -1400}
    assert "are in EUR" in (await ana.says("/trip End of term CKZ")).text


async def test_only_a_new_expense_for_everyone_asks_after_thirty_quiet_days(quits, chat, ana):
    await ana.says("/add 30 pizza")
    await ana.says("/repeat weekly 3 milk")
    await quits.skip(days=29)
    assert "Undo" in str((await ana.says("/add 3 tea")).buttons)
    await quits.skip(days=30)
    for command in ("/add 2 bus with @ben", "/edit 1 33 for all", "/repeat yearly 3 fee"):
        assert "quiet" not in (await ana.says(command)).text
    question = await ana.says("/add 3 tea")
    assert "quiet" in question.text
    await ana.taps(question, "the same people")
    assert "quiet" not in (await ana.says("/add 6 cake")).text
    # Pizza, nine milks, two teas, the fee and the cake.
    assert (await chat.nets("EUR"))["Cleo"] == -(1100 + 900 + 200 + 100 + 200)


async def test_a_forgotten_trip_gives_a_bare_amount_neither_its_currency_nor_its_people(
    quits, chat, ana
):
    await ana.taps(await ana.says("/trip Prague CZK"), "Cleo")
    await quits.skip(days=40)
    await ana.taps(await ana.says("/add 30 pizza"), "over")
    assert await chat.nets("CZK") == {}
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}


async def test_the_cards_of_a_full_group_fit_in_a_message(quits, chat, ana):
    await quits.sql("""
        INSERT INTO members (group_id, name, standing)
        SELECT id, n || repeat('🦊', 60), 'active' FROM groups, generate_series(1, 497) AS n
    """)
    card = await ana.says("/trip Camp CZK")
    await ana.taps(card, "More")
    assert card.buttons[0].startswith("✅ 28")
    await ana.says("/add 5000 tents")
    for command in ("/members", "/balance", "/convert 0.04", "/repeat weekly 500 food", "/trip"):
        assert await ana.says(command), command
    await ana.says("/balance")
    assert "Paused" in (await ana.says("/leave me")).text


async def test_earlier_bookings_go_on_a_trip_and_count_in_every_currency(chat, ana, ben, cleo):
    await ana.says("/add 300 flights")
    hotel = await ben.says("/add 90 usd hotel")
    await ana.says("/add 60 gbp concert tickets")
    await ana.says("/add 900 rent")
    card = await ana.says("/trip Prague CZK except Cleo")
    await ana.says("/add 500 beer")
    before = (await chat.export())["balances"]

    await ana.taps(card, "earlier bookings")
    picker = chat.last
    await ana.taps(picker, "flights")
    assert "CZK 500.00 + €300.00" in picker.text.replace("\xa0", " ")
    await ben.says("this was for the Prague trip", reply_to=hotel)
    assert "Prague" in hotel.text
    assert "/trip add #12" in (await ana.says("/trip add boat")).text
    await ana.says("/edit 4 for Prague")
    assert "€1,200.00" in (await ana.says("/trip")).text
    await ana.says("/edit 4 not part of the trip")
    await ana.says("/trip end")
    total = (await ana.says("/trip add the concert")).text.replace("\xa0", " ")
    assert "CZK 500.00 + €300.00 + £60.00 + $90.00" in total
    await ana.taps(await ana.says("/undo"), "Undo")
    assert "£" not in (await ana.says("/trip")).text
    assert (await chat.export())["balances"] == before
