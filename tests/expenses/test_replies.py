"""Correcting an expense in plain words: in reply to its card, or after /edit."""


async def test_a_reply_corrects_with_the_rights_of_edit(chat, ben, cleo, books):
    card = await ben.says("/add 30 pizza")
    assert "Only whoever" in (await cleo.says("it was 3", reply_to=card)).text
    assert "Only whoever" in (await cleo.says("delete this", reply_to=card)).text
    for talk in ("thanks!", "was it 45?", "it was great", "@ana", "so I owe 10", "yes it was 30"):
        assert await ben.says(talk, reply_to=card) is None
        assert await cleo.says(talk, reply_to=card) is None

    news = await ben.says("actually it was 45", reply_to=card)
    assert "€30.00 → €45.00" in news.text
    await ben.says("no, make it 48", reply_to=news)
    await ben.says("without ana", reply_to=card)
    await ben.says("cleo paid this", reply_to=card)
    assert await books.latest() == "4800 EUR pizza: Cleo 4800 > Ben 2400, Cleo 2400"
    assert "What should it be" in (await ben.says("that's wrong", reply_to=card)).text
    await cleo.says("delete this", reply_to=card)
    assert await books.nets() == {}


async def test_what_may_be_a_correction_is_answered_and_the_answer_takes_a_reply(ana, cleo, books):
    card = await ana.says("/add 30 pizza")
    assert "Not me" in (await cleo.says("I never had pizza", reply_to=card)).text
    offer = await ana.says("@quits_bot the receipt shows 42", reply_to=card)
    assert "buttons" in (await ana.says("yes", reply_to=offer)).text
    question = await ana.says("Cleo left before we ordered", reply_to=card)
    assert await books.nets() == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}
    await ana.taps(offer, "Save")
    await ana.says("without Cleo", reply_to=question)
    assert await books.nets() == {"Ana": 2100, "Ben": -2100}


async def test_instructions_change_only_what_they_name(ana, books):
    await ana.says("/add 30 pizza for @ben=12 me")
    for instruction, outcome in (
        ("add @cleo", "3000 EUR pizza: Ana 3000 > Ana 900, Ben 1200, Cleo 900"),
        ("remove me", "3000 EUR pizza: Ana 3000 > Ben 1200, Cleo 1800"),
        ("me instead of Ben", "3000 EUR pizza: Ana 3000 > Ana 1200, Cleo 1800"),
        ("Cleo not me", "3000 EUR pizza: Cleo 3000 > Ana 1200, Cleo 1800"),
        ("split equally", "3000 EUR pizza: Cleo 3000 > Ana 1500, Cleo 1500"),
        ("remove Ben", "3000 EUR pizza: Cleo 3000 > Ana 1500, Cleo 1500"),
        ("Ben had 4", "3000 EUR pizza: Cleo 3000 > Ana 1300, Ben 400, Cleo 1300"),
        ("split equally, in jpy", "30 JPY pizza: Cleo 30 > Ana 10, Ben 10, Cleo 10"),
        ("to 36", "36 JPY pizza: Cleo 36 > Ana 12, Ben 12, Cleo 12"),
        ("it was 20 each, remove Ben", "40 JPY pizza: Cleo 40 > Ana 20, Cleo 20"),
    ):
        await ana.says(f"/edit 1 {instruction}")
        assert await books.latest() == outcome, instruction
    await ana.says("/edit 1 delete")
    assert await books.expenses() == []


async def test_an_unsure_correction_shows_its_result_and_counts_once(ana, ben, books):
    card = await ana.says("/add 30 pizza with ben")
    question = await ana.says("add 10% tip", reply_to=card)
    assert "€30.00 → €33.00" in question.text
    await ana.says("/edit 1 40")
    await ana.taps(question, "Save")
    assert "€40.00 → €44.00" in question.text
    seen = question.snapshot()
    await ana.taps(seen, "Save")
    assert (await ana.taps(seen, "Save")).show_alert
    await ana.taps(await ana.says("Cleo, not me", reply_to=card), "now with Cleo")
    assert await books.latest() == "4400 EUR pizza: Ana 4400 > Ben 2200, Cleo 2200"


async def test_one_persons_weight_brings_nobody_else_in(ana, books):
    await ana.says("/add 30 pizza with ben")
    await ana.taps(await ana.says("/edit 1 ben pays double"), "new shares")
    assert await books.latest() == "3000 EUR pizza: Ana 3000 > Ana 1000, Ben 2000"


async def test_a_count_of_the_thing_is_not_taken_for_its_price(ana, books):
    await ana.says("it was 3 pizzas", reply_to=await ana.says("/add 30 pizzas"))
    assert await books.titles() == [("pizzas", 3000)]


async def test_i_paid_from_someone_else_is_asked_about(chat, ana, ben, cleo, books):
    card = await ana.says("/add 30 pizza")
    await ben.taps(await ben.says("I paid", reply_to=card), "My share: €10.00 to Ana")
    claim = chat.last
    assert "only with the buttons" in (await ana.says("got it", reply_to=claim)).text
    assert "only with the buttons" in (await ben.says("it was 12", reply_to=claim)).text
    assert await ana.says("thanks", reply_to=claim) is None
    await ana.taps(claim, "Confirm")
    assert await books.nets() == {"Ana": 1000, "Cleo": -1000}

    await cleo.taps(await cleo.says("I paid this", reply_to=card), "The whole bill")
    request = chat.last
    assert request.mentions == [ana.id]
    assert (await cleo.taps(request, "paid by Cleo")).show_alert
    assert await books.nets() == {"Ana": 1000, "Cleo": -1000}
    await ana.taps(request, "paid by Cleo")
    assert await books.nets() == {"Ana": -2000, "Cleo": 2000}


async def test_anyone_can_say_not_me_in_words(ana, cleo, books):
    await cleo.says("I wasn't there", reply_to=await ana.says("/add 30 pizza"))
    assert await books.nets() == {"Ana": 1500, "Ben": -1500}


async def test_a_reply_to_ones_own_message_means_that_expense(ana, books):
    card = await ana.says("/add 30 pizza")
    message = ana.last_message
    await ana.says("/add 12 beer")
    await ana.says("the pizza was 36", reply_to=message)
    await ana.sends_photo(caption="for @ben=99 me", reply_to=message)
    assert any("Receipt" in label for label in card.buttons)
    await ana.says("/edit 39", reply_to=message)
    assert await books.titles() == [("pizza", 3900), ("beer", 1200)]
    await ana.says("/delete", reply_to=message)
    assert await books.titles() == [("beer", 1200)]


async def test_one_of_several_is_found_by_its_title_or_asked_for(ana, books):
    card = await ana.says("/add 30 pizza\n12 beer\n9 bus")
    assert await ana.says("great night", reply_to=card) is None
    await ana.says("the beer was 14", reply_to=card)
    await ana.taps(await ana.says("delete this", reply_to=card), "bus")
    await ana.taps(await ana.says("/delete the pizza"), "pizza")
    assert await books.titles() == [("beer", 1400)]


async def test_a_correction_in_reply_to_a_bill_is_answered_or_applied(ana, books):
    bill = await ana.says("/bill dinner\npasta 12 me\nsteak 18 @ben")
    assert await ana.says("so good", reply_to=bill) is None
    assert "edit its /bill message" in (await ana.says("pasta was 14", reply_to=bill)).text
    await ana.taps(bill, "Close the bill")
    await ana.says("cleo paid this", reply_to=bill)
    assert await books.nets() == {"Ana": -1200, "Ben": -1800, "Cleo": 3000}


async def test_replies_work_in_privacy_mode(quits, books):
    chat = await quits.group("Ana", "Ben", admin=False)
    ana = chat.people[0]
    await ana.says("it was 40", reply_to=await ana.says("/add@quits_bot 30 pizza"))
    assert await books.nets() == {"Ana": 2000, "Ben": -2000}


async def test_a_first_title_is_not_shown_as_a_change_from_an_empty_one(ana):
    card = await ana.says("/add 30")
    await ana.says("/edit 1 tickets")
    assert "Ana: titled “tickets”" in card.text
