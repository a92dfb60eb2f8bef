async def test_not_me_takes_the_tapper_out_and_tells_the_author(chat, ana, ben, cleo, books):
    card = await ana.says("/add 30 pizza by @cleo")
    seen = card.snapshot()
    await ben.taps(card, "Not me")
    assert chat.last.mentions == [cleo.id, ana.id]
    assert "Ben says #1 pizza was not for them" in chat.last.text
    assert (await ben.taps(seen, "Not me")).show_alert
    await cleo.taps(card, "Not me")
    assert (await ana.taps(seen, "Not me")).show_alert
    assert await books.nets() == {"Ana": -3000, "Cleo": 3000}

    card = await ana.says("/add 30 lunch for @ben=12 @cleo me")
    assert "/edit 2" in (await ben.taps(card, "Not me")).text
    await cleo.taps(card, "Not me")
    assert (await ana.taps(card, "Not me")).show_alert
    assert await books.latest() == "3000 EUR lunch: Ana 3000 > Ana 1800, Ben 1200"


async def test_after_a_day_the_payer_must_agree(quits, chat, ana, ben, cleo, books):
    card = await ana.says("/add 30 pizza")
    await quits.skip(hours=24, seconds=1)
    await ben.taps(card, "Not me")
    request = chat.last
    assert request.mentions == [ana.id]
    assert (await ben.taps(card, "Not me")).show_alert
    assert (await ben.taps(request, "Agree")).show_alert
    assert (await cleo.taps(request, "Agree")).show_alert

    await cleo.taps(card, "Not me")
    await ana.taps(request, "One by one")
    seen = request.snapshot()
    await ana.taps(seen, "Keep Cleo")
    assert chat.last.mentions == [cleo.id]
    assert (await ana.taps(seen, "Agree: Cleo")).show_alert
    assert await books.nets() == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}

    await ana.taps(request, "Agree")
    assert (chat.last.mentions, request.is_deleted) == ([cleo.id], True)
    assert await books.nets() == {"Ana": 1500, "Cleo": -1500}


async def test_objections_share_one_question_whose_answer_covers_only_those_seen(quits):
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay")
    ana, ben, cleo, dev, eli, fay = chat.people
    card = await ana.says("/add 60 pizza")
    await quits.skip(days=2)
    await ben.taps(card, "Not me")
    first = chat.last
    await cleo.taps(card, "Not me")
    assert (chat.last, len(first.message.keyboard)) == (first, 1)
    assert "Ben and Cleo say #1 pizza was not for them" in first.text
    assert (await fay.taps(first, "Agree")).show_alert
    seen = first.snapshot()

    await quits.skip(minutes=61)
    await dev.taps(card, "Not me")
    question = chat.last
    assert (first.is_deleted, question.mentions) == (True, [ana.id])
    assert "€30.00 in all" in question.text
    assert (await ana.taps(seen, "Agree")).show_alert

    sent = len(chat.bot_messages)
    await ana.taps(question, "Agree")
    assert (question.is_deleted, len(chat.bot_messages)) == (True, sent)
    assert chat.last.mentions == [eli.id, fay.id]
    assert await chat.nets("EUR") == {"Ana": 4000, "Eli": -2000, "Fay": -2000}

    await eli.taps(card, "Not me")
    await fay.taps(card, "Not me")
    await ana.taps(question := chat.last, "Keep them in")
    assert (question.is_deleted, chat.last.mentions) == (True, [eli.id, fay.id])
    assert await chat.nets("EUR") == {"Ana": 4000, "Eli": -2000, "Fay": -2000}


async def test_a_question_from_before_an_upgrade_is_answered_one_by_one(
    quits, chat, ana, ben, cleo
):
    card = await ana.says("/add 30 pizza")
    await quits.skip(days=2)
    await ben.taps(card, "Not me")
    await cleo.taps(card, "Not me")
    question = chat.last
    await chat.upgrades()
    await ana.taps(question, "One by one")
    [asked] = [each for each in chat.bot_messages if "✅ Agree: Ben" in each.buttons]
    await ana.taps(asked, "Agree: Ben")
    assert any("Cleo says #1 pizza" in each.text for each in chat.bot_messages)
    assert await chat.nets("EUR") == {"Ana": 1500, "Cleo": -1500}


async def test_a_new_payer_is_called_by_a_new_question(quits, chat, ana, ben, cleo):
    card = await ana.says("/add 30 pizza")
    await quits.skip(days=2)
    await ben.taps(card, "Not me")
    await ana.says("/edit 1 by @cleo")
    sent = chat.last.id
    await ana.taps(card, "Not me")
    assert (chat.last.id > sent, chat.last.mentions) == (True, [cleo.id])


async def test_a_later_payment_needs_agreement_and_a_guest_is_stood_in_for(
    chat, ana, ben, cleo, books
):
    await ana.says("/guest Gus")
    card = await ana.says("/add 60 boat by Gus")
    await cleo.says("/paid Gus 5")
    await ben.taps(card, "Not me")
    request = chat.last
    assert (await ben.taps(request, "Agree")).show_alert
    await cleo.taps(request, "Agree")
    assert await books.latest() == "6000 EUR boat: Gus 6000 > Ana 2000, Cleo 2000, Gus 2000"

    await cleo.taps(card, "Not me")
    request = chat.last
    await ana.says("/edit 1 by @cleo")
    await cleo.taps(request, "Agree")
    assert await books.latest() == "6000 EUR boat: Cleo 6000 > Ana 3000, Gus 3000"


async def test_taps_within_an_hour_share_one_notice_if_it_called_all_who_lose(quits):
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay")
    ana, ben, cleo, dev, eli, fay = chat.people
    card = await ana.says("/add 60 pizza")
    await ben.taps(card, "Not me")
    notice = chat.last
    assert set(notice.mentions) == {ana.id, cleo.id, dev.id, eli.id, fay.id}
    await cleo.taps(card, "Not me")
    await dev.taps(card, "Not me")
    assert chat.last == notice
    assert notice.text.splitlines() == [
        "Ben, Cleo and Dev say #1 pizza was not for them.",
        "Ana, Eli and Fay, your balances went down by €10.00 each.",
    ]

    await quits.skip(minutes=61)
    await eli.taps(card, "Not me")
    assert (chat.last == notice, chat.last.mentions) == (False, [ana.id, fay.id])
    assert "Ben, Cleo and Dev say" in notice.text

    # The first notice did not call its author, who had tapped.
    card = await ana.says("/add 60 wine")
    await ana.taps(card, "Not me")
    notice = chat.last
    await ben.taps(card, "Not me")
    assert (chat.last == notice, ana.id in chat.last.mentions) == (False, True)
