async def test_friends_tap_what_they_had_and_the_payer_closes_once(chat, ana, ben, cleo, books):
    card = await ben.says("/bill dinner\npasta 12\nsteak 18\nwine 20\nbread 10\ntax 6\ntip 10%")
    assert "€72.00" in card.text
    seen = card.snapshot()
    for person, item in ((ana, "pasta"), (ben, "steak"), (ana, "wine"), (ben, "wine")):
        await person.taps(seen, item, wait=False)
    await cleo.taps(seen, "wine")
    await cleo.taps(seen, "wine")
    assert (await cleo.taps(card, "Close")).show_alert
    assert await books.titles() == []

    await ben.taps(card, "Close")
    question = chat.last
    assert "bread" in question.text
    await ben.taps(question, "Cleo")
    assert await books.latest() == "7200 EUR dinner: Ben 7200 > Ana 2640, Ben 3360, Cleo 1200"
    assert card.buttons == []
    for label in ("Close", "pasta"):
        assert (await ben.taps(seen, label)).show_alert
    assert len(await books.expenses()) == 1


async def test_an_edited_bill_keeps_its_taps(ana, ben, books):
    await ana.says("/guest Gus")
    card = await ana.says("/bill lunch CZK by @cleo\nsoup 100\nbeer 50 @ben\ntea 30")
    message, seen = ana.last_message, card.snapshot()
    await ben.taps(card, "soup")
    await ana.edits(message, "/bill lunch CZK by @cleo\ntea 30\nsoup 120\nbeer 50\ndiscount 10%")
    assert (await ben.taps(seen, "tea")).show_alert
    await ana.says("1 Gus me", reply_to=card)
    await ana.taps(card, "Close")
    assert await books.latest() == "18000 CZK lunch: Cleo 18000 > Ana 1350, Ben 15300, Gus 1350"
    assert "closed" in (await ana.edits(message, "/bill lunch\nsoup 1")).text


async def test_a_bill_that_does_not_add_up_is_refused(ana, books):
    for typed, reason in {
        "dinner\ntip 5": "needs its items",
        "dinner\npasta 12\nwine": "line 3",
        "dinner\npasta 12\nwine 20\ntotal 33": "€1.00 off",
        "dinner\npasta 12\nwine 20 usd": "mixes EUR and USD",
        "dinner\npasta 12\ndiscount 12": "nothing left",
        "dinner by me=5 @ben=5\npasta 12": "€2.00 is missing",
        "dinner\npasta 12 for @ben=5 me": "can’t use",
        "dinner" + "\ntea 1" * 61: "60 items",
    }.items():
        assert reason in (await ana.says(f"/bill {typed}")).text, typed

    await ana.taps(await ana.says("/bill\npasta 12\nwine 20\ntotal 32"), "Yes")
    card = ana.chat.last
    assert "€32.00" in card.text
    await ana.taps(card, "Discard")
    assert (card.buttons, await books.titles()) == ([], [])


async def test_a_title_alone_asks_for_the_items(chat, ana, ben, books):
    prompt = await ana.says("/bill dinner by @ben")
    card = await ana.says("pasta 12 me\nbeef tips 18 Ben", reply_to=prompt)
    await ana.edits(ana.last_message, "pasta 12 me\nbeef tips 18 Ben\ntip for Luigi 3")
    await ana.taps(chat.last, "on top")
    await ana.edits(ana.last_message, "pasta 12 me\nbeef tips 18 Ben\ntip for Luigi 3\ntax 10%")
    await ben.taps(card, "Close")
    assert await books.latest() == "3600 EUR dinner: Ben 3600 > Ana 1440, Ben 2160"
    assert "closed" in (await ana.edits(ana.last_message, "pasta 18 me\nsoup 18 Ben")).text


async def test_an_edit_moves_no_tap(chat, ana, ben, cleo):
    def items():
        return [line.split(". ")[1] for line in card.text.splitlines() if line[:1].isdecimal()]

    card = await ana.says("/bill pub\nwine 20 me\nbeer 5\nbeer 6\ntea 3\ntea 3\nsuop 4\ntip 2")
    message = ana.last_message
    for person, place in ((ben, 1), (ben, 2), (cleo, 3), (ben, 4), (cleo, 5), (cleo, 6)):
        await person.taps(card, f"{place}. ")
    await ana.edits(message, "/bill pub\nwine 20 me\nbeer 6\ntea 3\ntea 3\nsoup 4\ntip 3")
    assert items() == [
        "wine €20.00 · Ana and Ben",
        "beer €6.00 · Cleo",
        "tea €3.00 · Ben",
        "tea €3.00 · Cleo",
        "soup €4.00 · Cleo",
    ]
    call = await ana.edits(message, "/bill pub\nwine 20 Cleo\nbeer 6\ntea 3\ntip 3")
    assert items() == ["wine €20.00 · Ben and Cleo", "beer €6.00 · Cleo", "tea €3.00 · nobody yet"]
    assert call.mentions == [ben.id, cleo.id]


async def test_an_order_is_no_bills_name_and_a_count_or_a_half_is_an_items(ana):
    for order in ("close", "cancel", "status"):
        assert "buttons on its card" in (await ana.says(f"/bill {order}")).text
    card = await ana.says("/bill dinner\n2 beers 10\nhalf chicken 12")
    assert "2 beers €10.00" in card.text
    assert "half chicken €12.00" in card.text


async def test_six_beers_are_shared_four_and_two(chat, ana, ben, cleo, books):
    card = await ana.says(
        "/bill pub\n6 beers 30\n4 tacos 12 Ben 2\n2 pizzas 20 me Ben Cleo\ntip 10%"
    )
    message = ana.last_message
    for person in (ana, ana, ben, ana, ben, ana):
        tap = await person.taps(card, "beers")
    assert "you had 4 of 6" in tap.text
    await ben.taps(card, "beers")
    assert "Ana ×4, Ben ×3 (7 of 6)" in card.text
    await ben.taps(card, data=card.message.keyboard[0][1]["callback_data"])
    await ana.edits(message, "/bill pub\n6 beers 36\n4 tacos 12 Ben 1\n2 pizzas 21 me Ben Cleo")
    assert "Ana ×4, Ben ×2\n" in card.text
    await ana.taps(card, "Close")
    assert "1 of 4 tapped" in chat.last.text
    await ana.taps(chat.last, "Everyone")
    assert await books.latest() == "6900 EUR pub: Ana 6900 > Ana 3400, Ben 2500, Cleo 1000"

    card = await ana.says("/bill pub\nbeer 30")
    await ana.says("1 me 4, Ben 2", reply_to=card)
    await ana.taps(card, "Close")
    assert await books.latest() == "3000 EUR pub: Ana 3000 > Ana 2000, Ben 1000"
