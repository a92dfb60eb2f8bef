async def test_any_member_but_the_other_party_answers_for_a_guest(chat, ana, ben, cleo):
    await ana.says("/guest Gus")
    await ana.says("/add 30 tickets by Gus for @ben")
    card = await ben.says("/paid Gus 30")
    assert (await ben.taps(card, "Confirm")).show_alert
    await cleo.taps(card, "Confirm")
    assert "Cleo" in card.text
    assert await chat.nets("EUR") == {}
    assert (await cleo.taps(card, "Undo")).text == "Undone by Cleo, so it no longer counts."


async def test_with_nobody_else_the_payer_confirms_for_a_guest_but_never_for_a_username(quits):
    chat = await quits.group("Ana")
    [ana] = chat.people
    await ana.says("/guest Gus")
    await ana.says("/add 30 tickets by Gus for me")
    await ana.says("/add 20 taxi by @zoltan for me")
    await ana.taps(await ana.says("/paid Gus 30"), "Confirm")

    card = await ana.says("/paid @zoltan 20")
    assert (await ana.taps(card, "Confirm")).show_alert
    assert await chat.nets("EUR") == {"Ana": -2000, "zoltan": 2000}
    zoltan = await chat.enters("Zoltan")
    await zoltan.taps(card, "Confirm")
    assert await chat.nets("EUR") == {}


async def test_a_merge_of_its_two_parties_leaves_no_settlement_for_the_sweep(quits, ana, ben):
    await ana.says("/guest Gus")
    await ana.says("/add 30 tickets for Gus me")
    request = await ana.says("/request Gus")
    await ana.says("/void 1")
    await ana.taps(request, "Cancel")
    merge = await ben.says("/guest Gus = @ana")
    await ben.taps(merge, "Confirm")
    await ana.taps(merge, "Confirm")
    assert await quits.sql("SELECT DISTINCT settlement_id FROM debt_checks") == [(1,)]
    assert await quits.sql("SELECT name FROM members WHERE standing = 'merged'") == [("Gus",)]
    await quits.sweep()
    assert await quits.sql("SELECT * FROM debt_checks") == []


async def test_a_guests_payment_counts_once_after_they_turn_out_to_be_a_member(chat, ana, ben):
    await ana.says("/guest Gus")
    await ana.says("/add 60 tickets for Gus me")
    await ana.says("/received Gus 10")
    merge = await ana.says("/guest Gus = @ben")
    await ben.taps(merge, "Confirm")
    await ana.taps(merge, "Confirm")
    await ben.taps(await ben.says("/paid @ana 10"), "Yes")
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -2000}
    assert len((await chat.export())["settlements"]) == 1
