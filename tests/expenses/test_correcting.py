from datetime import timedelta


async def test_an_edited_message_corrects_its_expense_and_tells_who_loses(
    quits, chat, ana, ben, cleo, books
):
    card = await ana.says("/add 30 pizza yesterday")
    message = ana.last_message
    (before,) = await books.expenses()
    await (await chat.enters("Dev")).says("/join")
    await quits.skip(days=3)

    news = await ana.edits(message, "/add 36 pizza yesterday")
    assert news.mentions == [ben.id, cleo.id]
    assert "€2.00 each" in news.text
    assert "Ana: €30.00 → €36.00" in card.text
    assert await books.nets() == {"Ana": 2400, "Ben": -1200, "Cleo": -1200}
    assert (await books.expenses())[0].day == before.day

    calls = len(chat.calls)
    await ana.edits(message, "/add 36 pizza yesterday")
    await ana.edits(message, "/add pizza  36.00 yesterday")
    assert len(chat.calls) == calls

    fault = await ana.edits(message, "/add 36 pizza for @ben=50 me")
    assert "kept #1 unchanged" in fault.text
    assert "changed nothing" in (await ana.edits(message, "never mind")).text
    assert await ana.edits(message, "never mind at all") is None
    assert "changed nothing" in (await ana.edits(message, "/void")).text
    assert await books.titles() == [("pizza", 3600)]
    await ana.edits(message, "/add 39 pizza yesterday")
    assert await books.titles() == [("pizza", 3900)]


async def test_an_edit_changes_only_what_was_edited(ana, cleo, books):
    card = await ana.says("/add 30 taxi with @ben @cleo")
    message = ana.last_message
    await cleo.taps(card, "Not me")
    await ana.says("/edit 1 40")
    await ana.edits(message, "/add 30 cab with @ben @cleo")
    assert await books.latest() == "4000 EUR cab: Ana 4000 > Ana 2000, Ben 2000"

    assert "for all" in (await ana.edits(message, "/add 30 cab")).text
    assert await books.latest() == "4000 EUR cab: Ana 4000 > Ana 2000, Ben 2000"
    await ana.edits(message, "/add 30 cab except @ben")
    assert await books.latest() == "4000 EUR cab: Ana 4000 > Ana 2000, Cleo 2000"
    await ana.edits(message, "/add 30 cab except @cleo")
    assert await books.latest() == "4000 EUR cab: Ana 4000 > Ana 2000, Ben 2000"


async def test_an_edit_brings_in_no_newcomer_and_nobody_who_said_not_me(chat, ana, cleo, books):
    await ana.says("/add 30 food for all @ben +6")
    message = ana.last_message
    await (await chat.enters("Dev")).says("/join")
    await ana.edits(message, "/add 30 food for all @ben +3")
    assert await books.latest() == "3000 EUR food: Ana 3000 > Ana 900, Ben 1200, Cleo 900"

    card = await ana.says("/add 30 wine")
    await cleo.taps(card, "Not me")
    await ana.edits(ana.last_message, "/add 30 wine except @dev")
    assert await books.latest() == "3000 EUR wine: Ana 3000 > Ana 1500, Ben 1500"


async def test_an_edit_records_a_refused_or_waiting_message_once(ana, books):
    await ana.says("/add 0 pizza")
    message = ana.last_message
    await ana.edits(message, "/add 30 pizza")
    await ana.edits(message, "/add 33 pizza")

    draft = await ana.says("/add 20 30 wine")
    message, seen = ana.last_message, draft.snapshot()
    assert await ana.edits(message, "/add 20 30 wine") is None
    await ana.edits(message, "/add 8 beers")
    assert draft.is_deleted
    assert (await ana.taps(seen, "Save")).show_alert

    await ana.taps(await ana.says("/add 20 30 tea"), "Save")
    assert await ana.edits(ana.last_message, "/add 20 30 tea") is None
    await ana.edits(ana.last_message, "/add 12 tea")
    assert await books.titles() == [("pizza", 3300), ("beers", 800), ("tea", 1200)]


async def test_an_expense_waits_for_a_currency_and_follows_its_edits(quits, books):
    chat = await quits.group("Ana", "Ben", currency=None)
    ana, ben = chat.people
    await ana.says("/add 30 pizza")
    await ana.edits(ana.last_message, "/add 36 pizza")
    waiting = await ana.says("/add 8 tea")
    await ana.edits(ana.last_message, "/add 8 usd tea")
    assert waiting.is_deleted

    await ben.says("/currency EUR")
    assert await books.titles() == [("tea", 800), ("pizza", 3600)]
    assert await books.nets() == {"Ana": 1800, "Ben": -1800}


async def test_lines_can_be_added_to_a_message_and_taken_out(ana, books):
    card = await ana.says("/add 30 pizza\n12 beer with @ben\n9 bus")
    message = ana.last_message
    await ana.edits(message, "/add 6 tea\n33 pizza\n9 tram")
    assert await books.titles() == [("pizza", 3300), ("tram", 900), ("tea", 600)]
    assert await books.latest() == "600 EUR tea: Ana 600 > Ana 200, Ben 200, Cleo 200"
    assert "Undone by Ana" in card.text

    await ana.edits(message, "/add 9 tea\n33 pizza\nbus")
    await ana.edits(message, "/add 9 tea")
    assert await books.titles() == [("tea", 900)]


async def test_an_undone_expense_comes_back_only_by_its_button(chat, ana, ben, cleo, books):
    card = await ben.says("/add 30 pizza")
    message, seen = ben.last_message, card.snapshot()
    assert "Only whoever" in (await cleo.says("/void 1")).text
    assert (await ana.says("/void", reply_to=card)).mentions == [ben.id]
    assert "was undone" in (await ben.edits(message, "/add 36 pizza")).text
    assert "undone" in (await ben.says("/edit 1 36")).text
    assert (await cleo.taps(card, "Bring it back")).show_alert
    assert await books.nets() == {}

    await ben.taps(card, "Bring it back")
    assert chat.last.mentions == [ana.id, cleo.id]
    assert (await ben.taps(seen, "Undo")).show_alert
    assert await books.nets() == {"Ana": -1000, "Ben": 2000, "Cleo": -1000}


async def test_edit_keeps_the_payer_sharers_date_and_currency(quits, chat, ana, ben, cleo, books):
    card = await cleo.says("/add 100 czk power")
    nets, (before,) = await books.nets("CZK"), await books.expenses()
    await cleo.leaves()
    await quits.skip(days=2)
    assert "Only whoever" in (await ben.says("/edit 1 gas")).text
    await ana.says("/edit 1 dinner")
    (after,) = await books.expenses()
    assert (await books.nets("CZK"), after.day, after.category) == (nets, before.day, "food")
    assert "already says" in (await ana.says("/edit 1 dinner")).text

    await ana.says("/edit 90 yesterday", reply_to=card)
    assert await books.latest() == "9000 CZK dinner: Cleo 9000 > Ana 3000, Ben 3000, Cleo 3000"
    assert (await books.expenses())[0].day == before.day + timedelta(1)
    await ana.says("1 by me for @ben=60 me", reply_to=await ana.says("/edit"))
    assert "old currency" in (await ana.says("/edit 1 90 usd")).text
    assert await books.latest() == "9000 CZK dinner: Ana 9000 > Ana 3000, Ben 6000"

    await ben.taps(card, "Details")
    assert "“power” → “dinner”" in card.text
    assert "paid by Ana, not Cleo" in (await ben.says("/history")).text


async def test_an_edited_edit_counts_once_and_a_cards_own_number_is_asked_about(ana, books):
    card = await ana.says("/add 30 pizza")
    await ana.says("/edit 9 36")
    message = ana.last_message
    await ana.edits(message, "/edit 1 36")
    await ana.edits(message, "/edit 1 39")
    assert await books.titles() == [("pizza", 3900)]

    await ana.says("/edit 42", reply_to=card)
    assert await ana.edits(message, "/edit 1 39") is None
    await ana.taps(await ana.says("/edit 1 pasta", reply_to=card), "Its number")
    assert await books.titles() == [("pasta", 4200)]


async def test_the_card_changes_who_paid_who_shares_and_the_category(chat, ana, ben, cleo, books):
    card = await ana.says("/add 30 pizza")
    assert (await ben.taps(card, "Change")).show_alert
    for label in ("Change", "Category", "Fun", "Change", "Who shares"):
        await ana.taps(card, label)
    assert chat.last == card

    seen = card.snapshot()
    await ana.taps(seen, "Ana", wait=False)
    await ana.taps(seen, "Cleo")
    await ana.taps(card, "Save")
    assert chat.last.mentions == [ben.id]
    assert (await ana.taps(seen, "Save")).show_alert

    for label in ("Change", "Who paid", "Cleo"):
        await ana.taps(card, label)
    assert await books.latest() == "3000 EUR pizza: Cleo 3000 > Ben 3000"
    assert "Fun" in card.text

    for data in ("payer:1:4:999", "category:1:4:x", "details:9:0", "receipt:1:-1", "batch:1:0"):
        assert (await ana.taps(card, data=data)).show_alert, data


async def test_naming_the_same_people_in_another_order_moves_no_cent(ana, books):
    await ana.says("/add 3.45 lunch for @ben @cleo")
    await ana.says("/edit 1 tickets for @cleo @ben")
    assert await books.nets() == {"Ana": 345, "Ben": -173, "Cleo": -172}


async def test_only_whoever_set_up_a_schedule_reverts_what_it_added(ana, ben, cleo, books):
    card = await ben.says("/repeat monthly 900 rent by @ana")
    assert await books.titles() == [("rent", 90000)]
    refused = await cleo.taps(card, data="revert expenses:1.1")
    assert refused.show_alert
    assert await books.titles() == [("rent", 90000)]
    await ben.says("/undo last")
    assert await books.titles() == []
