async def test_balance_lists_my_groups_and_its_buttons_work_in_each(quits, chat, ana, ben):
    flat = await quits.group("Dev", "Ben", title="Flat <3", currency="GBP")
    others = await quits.group("Ana", "Zed", title="Secret")
    await ana.says("/add 30 pizza")
    await flat.people[1].says("/add 50 power")
    claim = await flat.people[0].says("/paid @ben")
    await others.people[0].says("/add 70 gift")

    mine = await ben.private.says("/balance")
    assert mine.text.splitlines() == [
        "Your groups",
        "",
        "Friends",
        "You owe €10.00",
        "→ Pay Ana €10.00",
        "",
        "Flat <3",
        "You are owed £25.00",
        "→ Has £25.00 from Dev arrived?",
    ]
    await ben.private.taps(mine, "Confirm")
    assert "Confirmed by Ben" in claim.text
    await ben.private.taps(mine, "I paid")
    assert (await ben.private.taps(mine, "I paid")).show_alert
    await ana.taps(chat.last, "Confirm")
    assert (await ben.private.taps(mine, "I paid")).show_alert
    assert (await ben.private.says("/balance")).text.count("You’re quits") == 2
    assert await chat.nets("EUR") == {"Ana": 1000, "Cleo": -1000}

    theirs = await others.people[1].private.says("/balance")
    stolen = theirs.button("I paid")["callback_data"]
    refused = await ben.private.taps(mine, data=stolen)
    assert (refused.show_alert, "Zed" in refused.text) == (True, False)
    assert "Secret" not in ben.private.chat.transcript()


async def test_someone_who_left_sees_the_group_only_while_they_owe(chat, ana, ben):
    await ana.says("/add 30 pizza")
    await ben.leaves()
    await ben.private.taps(await ben.private.says("/balance"), "I paid")
    await ana.taps(chat.last, "Confirm")
    assert "Friends" not in (await ben.private.says("/balance")).text


async def test_many_debts_are_paged_under_their_groups_title(chat, ana):
    await ana.says("/guest " + ", ".join(f"Guest{letter}" for letter in "abcdefghijklmnopqrst"))
    await ana.says("/add " + "\n".join(f"5 tea by Guest{n} for me" for n in "abcdefghijklmnopqrst"))
    mine = await ana.private.says("/balance")
    first = [label for label in mine.buttons if "I paid" in label]
    await ana.private.taps(mine, "More")
    assert "Friends" in mine.text
    assert len({*first, *mine.buttons} - {"‹ Back", "👥 Friends"}) == 20


async def test_a_request_outside_the_plan_is_not_asked_for_on_top_of_it(chat, ana, ben, cleo):
    await ana.says("/add 10 tea for @ben")
    await cleo.says("/add 20 cake for @dev")
    await cleo.says("/request @ben 10")
    assert (await ben.private.says("/balance")).buttons == ["💸 I paid Cleo €10.00", "👥 Friends"]


async def test_an_expired_claim_is_not_paid_twice_and_can_be_received(quits, chat, ana, ben):
    await ana.says("/add 20 taxi with @ben")
    await ben.says("/paid @ana")
    await quits.skip(days=8)
    assert (await ben.private.says("/balance")).buttons == ["👥 Friends"]
    await ana.private.taps(await ana.private.says("/balance"), "Received after all")
    assert await chat.nets("EUR") == {}


async def test_a_part_can_be_confirmed_without_leaving_the_private_chat(chat, ana, ben):
    await ana.says("/add 20 taxi with @ben")
    await ben.says("/paid @ana")
    await ana.private.taps(await ana.private.says("/balance"), "Dispute")
    await ana.private.taps(ana.private.chat.last, "Only a part")
    await ana.private.says("7", reply_to=ana.private.chat.last)
    assert await chat.nets("EUR") == {"Ana": 300, "Ben": -300}


async def test_the_next_message_answers_a_question_without_being_a_reply(quits, ana):
    me, swiss = ana.private, "/payto CH93 0076 2011 6238 5295 7"
    await me.says(swiss)
    await me.says("Ana Maria Novak")
    saved = await me.says("UBSWCHZH80A")
    assert "Name: Ana Maria Novak\nBIC: UBSWCHZH80A" in saved.text

    await me.says(swiss)
    await me.says("/balance")
    assert "I’m Quits" in (await me.says("good morning")).text
    await me.says(swiss)
    await quits.skip(hours=2)
    assert "I’m Quits" in (await me.says("good morning")).text
