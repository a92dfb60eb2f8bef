from datetime import date

from domain.core.model import limits

THIRDS = "Ana 1000, Ben 1000, Cleo 1000"

GRAMMAR = {
    "30 pizza": f"3000 EUR pizza: Ana 3000 > {THIRDS}",
    "30 pizza @quits_bot": f"3000 EUR pizza: Ana 3000 > {THIRDS}",
    "30\0pizza\u202e": f"3000 EUR pizza: Ana 3000 > {THIRDS}",
    "pizza 30": f"3000 EUR pizza: Ana 3000 > {THIRDS}",
    "30 taxi with @ben @cleo": f"3000 EUR taxi: Ana 3000 > {THIRDS}",
    "30 taxi @ben": "3000 EUR taxi: Ana 3000 > Ana 1500, Ben 1500",
    "30 tickets for @ben @cleo": "3000 EUR tickets: Ana 3000 > Ben 1500, Cleo 1500",
    "30 wine except @cleo": "3000 EUR wine: Ana 3000 > Ana 1500, Ben 1500",
    "30 lunch by @ben": f"3000 EUR lunch: Ben 3000 > {THIRDS}",
    "Ben paid 30 lunch": f"3000 EUR lunch: Ben 3000 > {THIRDS}",
    "30 villa by me=21 @ben=9": f"3000 EUR villa: Ana 2100, Ben 900 > {THIRDS}",
    "30 lunch for @ben=12 @cleo=8 me": "3000 EUR lunch: Ana 3000 > Ana 1000, Ben 1200, Cleo 800",
    "30 lunch for @ben=40% me=60%": "3000 EUR lunch: Ana 3000 > Ana 1800, Ben 1200",
    "60 room for @ben x2 @cleo x3 me": "6000 EUR room: Ana 6000 > Ana 1000, Ben 2000, Cleo 3000",
    "44 food for all @ben +14": "4400 EUR food: Ana 4400 > Ana 1000, Ben 2400, Cleo 1000",
    "30 czk taxi": f"3000 CZK taxi: Ana 3000 > {THIRDS}",
    "€30 taxi": f"3000 EUR taxi: Ana 3000 > {THIRDS}",
    "₹1,433 dinner for me": "143300 INR dinner: Ana 143300 > Ana 143300",
    "850 czk = 35.12 eur taxi @ben": "3512 EUR taxi: Ana 3512 > Ana 1756, Ben 1756",
    "12.5+7*2 snacks @ben": "2650 EUR snacks: Ana 2650 > Ana 1325, Ben 1325",
    "1.5k rent @ben": "150000 EUR rent: Ana 150000 > Ana 75000, Ben 75000",
    "-30 deposit back @ben": "-3000 EUR deposit back: Ana -3000 > Ana -1500, Ben -1500",
    "15,38 cake @ben": "1538 EUR cake: Ana 1538 > Ana 769, Ben 769",
    "-0.50 bottle @ben": "-50 EUR bottle: Ana -50 > Ana -25, Ben -25",
    "103 JPY tea": "103 JPY tea: Ana 103 > Ana 35, Ben 34, Cleo 34",
    "1.00 gum": "100 EUR gum: Ana 100 > Ana 34, Ben 33, Cleo 33",
}


async def test_each_form_of_add_makes_one_expense_and_one_message(chat, ana, books):
    for typed, recorded in GRAMMAR.items():
        sent = len(chat.calls)
        await ana.says(f"/add {typed}")
        assert (await books.latest(), len(chat.calls) - sent) == (recorded, 1), typed
    assert len(await books.expenses()) == len(GRAMMAR)


async def test_the_card_shows_what_was_understood(quits, ana, ben, books):
    await quits.skip_to("2031-07-04T00:31:00+00:00")
    await ana.says("/timezone America/Los_Angeles")
    first = await ana.says("/add 30 pizza")
    assert "Deleting it does nothing" in first.text
    assert first.buttons == ["↩️ Undo", "✏️ Change", "🙅 Not me"]

    card = await ben.says("/add 850 czk = 36 eur <i>bus by me=€30 @ana=€6 yesterday #Transporte")
    assert card.text.replace("\N{NO-BREAK SPACE}", " ").splitlines() == [
        "🧾 Ana and Ben paid €36.00 for <i>bus"
        " · #2 · CZK 850.00 on the bill · 2 July · 🚕 Transport",
        "Paid: Ana €6.00 · Ben €30.00",
        "Ana, Ben and Cleo share it: €12.00 each.",
    ]
    card = await ana.says("/add 30 bus on 1 july #pets except @zed")
    assert "not a member yet: zed" in card.text
    await ana.says("/add 30 bus on 2026-07-03")
    assert [(each.day, each.category) for each in await books.expenses()] == [
        (date(2031, 7, 3), "food"),
        (date(2031, 7, 2), "transport"),
        (date(2031, 7, 1), "pets"),
        (date(2026, 7, 3), "transport"),
    ]


async def test_rounding_does_not_pile_up_and_a_refund_counts_against_spending(ana, books):
    await ana.says("/add 5 a")
    await ana.says("/add 10 b")
    assert await books.nets() == {"Ana": 1000, "Ben": -500, "Cleo": -500}
    await ana.says("/add 90 usd boat")
    await ana.says("/add -30 usd boat")
    assert await books.nets("USD") == {"Ana": 4000, "Ben": -2000, "Cleo": -2000}


async def test_doubt_and_bad_sums_record_nothing(ana, ben, books):
    refusal = await ana.says("/add 10 tea for me=3.33 @ben=3.33 @cleo=3.33")
    assert "€0.01 is missing" in refusal.text
    assert "line 2" in (await ana.says("/add 30 pizza\n0.1234 gum")).text
    assert "New to this group: Gus" in (await ana.says("/add 30 lunch by Gus")).text
    question = await ana.says("/add 20 30 pizza")
    assert await books.titles() == []

    seen = question.snapshot()
    assert (await ben.taps(question, "2️⃣")).show_alert
    await ana.taps(question, "2️⃣")
    await ana.taps(seen, "2️⃣")
    assert await books.titles() == [("20 pizza", 3000)]


async def test_a_refusal_at_the_limit_uses_up_no_number(ana, books, monkeypatch):
    monkeypatch.setattr(limits, "EXPENSES", 1)
    assert "at most 1" in (await ana.says("/add 3 tea\n6 cake")).text
    await ana.says("/add 3 tea")
    assert [expense.number for expense in await books.expenses()] == [1]


async def test_a_missing_amount_is_asked_for(ana, ben, books):
    await ana.says("12 coffee", reply_to=await ana.says("/add"))
    await ana.edits(ana.last_message, "15 coffee")

    prompt = await ana.says("/add pizza with Ben", picks=[ben])
    message = ana.last_message
    assert "How much was" in prompt.text
    await ana.says("30", reply_to=prompt)
    await ana.edits(message, "/add 30 pizza with Ben", picks=[ben])
    assert await books.titles() == [("coffee", 1500), ("pizza", 3000)]
    assert await books.latest() == "3000 EUR pizza: Ana 3000 > Ana 1500, Ben 1500"


async def test_several_lines_make_one_card(chat, ana, ben, books):
    sent = len(chat.calls)
    card = await ana.says("/add 30 pizza\n12 beer with @ben\n9 bus yesterday")
    assert len(chat.calls) == sent + 1
    assert "#2 beer: €12.00, paid by Ana\nfor Ana and Ben" in card.text

    seen = card.snapshot()
    await ben.taps(card, "#1")
    await ben.taps(chat.last, "Not me")
    assert "for Ana and Cleo · changed by Ben" in card.text
    assert (await ana.taps(seen, "Undo")).show_alert
    assert (await ben.taps(card, "Undo")).show_alert
    await ana.taps(card, "Undo")
    assert await books.nets() == {}
    assert card.buttons == ["#1", "#2", "#3"]


async def test_a_second_person_with_the_same_bill_gets_a_hint(ana, ben, books):
    await ana.says("/add 30 pizza")
    assert "already added" not in (await ana.says("/add 30 pizza")).text
    assert "already added" not in (await ben.says("/add 30 taxi")).text
    assert "Ana already added #2 pizza" in (await ben.says("/add 30 dinner")).text
    assert len(await books.expenses()) == 4


async def test_a_refund_in_reply_takes_the_split_of_the_card(chat, ana, ben, books):
    card = await ana.says("/add 90 usd boat for @ben=60 me")
    await ana.says("/add -30", reply_to=card)
    assert await books.latest() == "-3000 USD boat: Ana -3000 > Ana -1000, Ben -2000"

    question = await ben.says("/add -9 fuel", reply_to=card)
    await ben.taps(question, "Ana")
    assert await books.latest() == "-900 USD fuel: Ana -900 > Ana -300, Ben -600"

    await ben.says("/add 30 pizza", reply_to=card)
    assert await books.latest() == f"3000 EUR pizza: Ben 3000 > {THIRDS}"


async def test_a_photo_in_reply_is_kept_as_the_receipt(chat, ana, ben):
    card = await ana.says("/add 30 pizza")
    assert await ben.says("so good", reply_to=card) is None
    await ben.sends_photo(b"front", reply_to=card)
    await ben.sends_file("back.pdf", b"back", reply_to=card)
    await ana.taps(card, "Receipt")
    assert chat.last.photo == b"front"
    await ana.taps(chat.last, "Next")
    assert chat.last.document == b"back"
    assert "📎 Receipt" in (await ana.sends_photo(caption="/add 12 taxi")).buttons


async def test_cards_fit_a_group_of_five_hundred_with_long_names(quits, chat, ana):
    await quits.sql(
        "INSERT INTO members (group_id, name, standing) SELECT id, n || repeat('🌸', 60), 'active' "
        "FROM groups, generate_series(100, 596) AS n"
    )
    card = await ana.says(f"/add 5000 {'🍕' * 200} for all @ben x2")
    assert "488 others" in card.text
    await ana.taps(card, "All 500")
    await ana.taps(card, "More")
    assert "Page 2 of" in card.text
    await ana.taps(card, "Close")
    for label in ("Change", "Who shares", "More", "117", "Save"):
        await ana.taps(card, label)
    assert "more balances went down" in chat.last.text

    batch = await ana.says("/add " + f"5 {'🍕' * 40} for me @ben @cleo\n" * 29 + "50 cake")
    await ana.taps(batch, "More")
    assert "cake" in batch.text
    assert "Older ›" in (await ana.says("/history")).buttons


async def test_a_message_counts_once_however_often_it_is_delivered(quits, chat, ana, books):
    await ana.says("/add 30 pizza", wait=False)
    (update,) = quits.world.updates.pending.values()
    message = ana.last_message
    await ana.edits(message, "/add 36 pizza")
    calls = len(chat.calls)
    quits.world.updates.redeliver(update, new_id=True)
    await quits.settle()
    assert (await books.titles(), len(chat.calls)) == ([("pizza", 3600)], calls)

    await ana.says("/add 30 pizza")
    assert len(await books.expenses()) == 2


async def test_a_usual_card_is_two_lines_and_one_row_with_equal_shares_grouped(chat, ana):
    await chat.enters("Dev")
    await ana.says("/add 30 pizza")
    card = await ana.says("/add 40 room for me @ben x2 @cleo")
    assert card.text.replace("\N{NO-BREAK SPACE}", " ").splitlines() == [
        "🧾 Ana paid €40.00 for room · #2 · 🛏 Stay",
        "Shares: Ana and Cleo €10.00 each · Ben €20.00",
    ]
    assert len(card.message.keyboard) == 1
