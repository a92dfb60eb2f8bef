"""A flat with a varying bill. The figures in the comments are worked out by hand."""


def statements(chat):
    return [card for card in chat.bot_messages if "month with no payment" in card.text[:60]]


async def test_two_flatmates_share_rent_and_a_varying_bill_by_their_ratio(quits):
    await quits.skip_to("2026-01-01T10:00Z")
    chat = await quits.group("Mia", "Omar")
    mia, omar = chat.people
    assert "Mia 60% and Omar 40%" in (await mia.says("/weight me 60% @omar 40%")).text
    await mia.says("/repeat 1000 rent on the 1st of every month for 3 months")
    await omar.says("/repeat electricity on the last day of the month")
    assert "every month, on the last day" in chat.last.text

    # No amount is guessed, and Omar has owed his 400 for less than a month.
    await quits.skip_to("2026-01-30T10:00Z")
    assert statements(chat) == []
    await quits.skip_to("2026-01-31T00:01Z")
    january = chat.last
    assert (january.mentions, "electricity" in january.text) == ([omar.id], True)
    assert await chat.nets("EUR") == {"Mia": 40000, "Omar": -40000}

    # Mia's part is 51, and then 54.
    await omar.says("85", reply_to=january)
    await omar.edits(omar.last_message, "90")
    await quits.skip_to("2026-02-01T10:00Z")
    [statement] = statements(chat)
    assert ("Omar pays Mia €746.00" in statement.text, statement.mentions) == (True, [])
    await quits.skip(days=2)
    # The tap turns the statement into the plan as it now stands.
    await omar.taps(statement, "I paid")
    await mia.taps(chat.last, "Confirm")
    assert await chat.nets("EUR") == {}

    # February's bill comes late, after March's rent. Omar owes 400 - 72, but not yet for a month.
    await quits.skip_to("2026-02-28T10:00Z")
    february = chat.last
    await quits.skip_to("2026-03-01T10:00Z")
    await quits.skip_to("2026-03-10T10:00Z")
    await omar.says("it was 120", reply_to=february)
    await quits.skip_to("2026-03-31T09:00Z")
    await omar.taps(chat.last, "Nothing this time")
    assert statements(chat) == []
    await quits.skip_to("2026-04-01T10:00Z")
    assert "Omar pays Mia €328.00" in statements(chat)[0].text

    # The rent has ended, and books that have not changed get no further statement.
    await quits.skip_to("2026-05-05T10:00Z")
    assert len(statements(chat)) == 1
    await mia.taps(await mia.says("/settings"), "Turn statements off")
    await mia.says("/add 10 soap")
    await quits.skip(days=40)
    export = await chat.export()
    assert (len(statements(chat)), export["statements"]) == (1, False)
    assert [each["amount_minor"] // 100 for each in export["expenses"]] == [
        1000,
        90,
        1000,
        1000,
        120,
        10,
    ]


async def test_a_statement_waits_for_the_morning_and_for_a_month_after_a_claim(quits):
    await quits.skip_to("2026-01-01T10:00Z")
    chat = await quits.group("Mia", "Omar")
    mia, omar = chat.people
    await mia.says("/timezone UTC")
    await mia.says("/add 100 sofa")
    await quits.skip(days=20)
    await mia.taps(await omar.says("/paid @mia 10"), "Dispute")
    await quits.skip(days=15)
    await quits.skip_to("2026-02-21T23:00Z")
    assert statements(chat) == []
    await quits.skip_to("2026-02-22T08:01Z")
    assert len(statements(chat)) == 1
    assert "statement: off" in (await mia.says("/settings monthly statement off")).text


async def test_a_pot_neither_passes_for_an_old_debt_nor_hides_one(quits):
    await quits.skip_to("2026-01-01T10:00Z")
    chat = await quits.group("Mia", "Omar")
    mia, omar = chat.people
    pot = await mia.says("/pot 100")
    await omar.taps(pot, "I paid")
    await mia.taps(pot, "Confirm all")
    await mia.says("/add 20 soap from the pot")

    # Mia has held Omar's money for a month, but has owed him 5 for only a few days.
    await quits.skip(days=25)
    await omar.says("/add 10 bread")
    await mia.says("/edit 1 10")
    await quits.skip(days=10)
    assert statements(chat) == []
    await quits.skip(days=10)
    await mia.says("/add 80 paint from the pot")
    await quits.skip(days=11)
    [statement] = statements(chat)
    assert "Mia pays Omar €5.00" in statement.text

    # What the pot hands back is owed from the day that it is closed.
    await quits.skip(days=25)
    await mia.says("/add 2 salt from the pot")
    await mia.says("/pot close")
    await quits.skip(days=10)
    assert len(statements(chat)) == 1


async def test_a_statement_is_about_debts_between_wallets(quits):
    await quits.skip_to("2026-01-01T10:00Z")
    chat = await quits.group("Mia", "Omar", "Zoe")
    mia, omar, zoe = chat.people
    await omar.taps(await mia.says("/wallet @omar"), "Join the wallet")
    await mia.says("/add 100 sofa for @omar me")
    await quits.skip(days=25)
    await zoe.says("/add 30 wine")
    await quits.skip(days=10)
    assert statements(chat) == []
    await quits.skip(days=21)
    [statement] = statements(chat)
    assert "Mia and Omar pay Zoe €20.00" in statement.text
