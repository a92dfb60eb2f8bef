import pytest


@pytest.fixture(autouse=True)
async def _dinner(ana):
    await ana.says("/add 300 dinner")


async def test_a_reply_to_a_claim_confirms_a_part_with_one_tap(chat, ana, ben):
    card = await ben.says("/paid @ana 100")
    [row] = card.message.keyboard
    assert [key.get("style") for key in row] == ["success", "danger", None]
    assert (await ben.says("95", reply_to=card)).buttons == []
    for unusable in ("101", "0", "95 usd", "9.999", "40 or 50"):
        assert "just that amount" in (await ana.says(unusable, reply_to=card)).text

    question = await ana.says("only 95 arrived", reply_to=card)
    assert (await ben.taps(question, "Only a part arrived: €95.00")).show_alert
    await ben.taps(await ben.says("/paid @ana 98"), "A correction")
    await ana.taps(question, "Only a part arrived")
    assert "only €95.00 of Ben’s €98.00" in question.text
    await ana.taps(question, "Only a part arrived")
    assert (question.is_deleted, chat.last.mentions) == (True, [ben.id])
    assert await chat.nets("EUR") == {"Ana": 10500, "Ben": -500, "Cleo": -10000}


@pytest.mark.parametrize(
    ("language", "typed"),
    [
        ("en", "40 is still missing"),
        ("en", "40 never arrived"),
        ("es", "faltan 40"),
        ("pt", "ainda faltam 40"),
        ("ru", "не хватает 40"),
    ],
)
async def test_a_missing_part_is_not_taken_for_the_part_that_arrived(
    chat, ana, ben, language, typed
):
    await ana.says(f"/language {language}")
    question = await ana.says(typed, reply_to=await ben.says("/paid @ana 100"))
    arrived, other, _ = question.buttons
    assert ("60" in arrived, "40" in other) == (True, True)
    await ana.taps(question, arrived)
    assert await chat.nets("EUR") == {"Ana": 14000, "Ben": -4000, "Cleo": -10000}


async def test_the_part_that_arrived_may_answer_the_notice_of_a_second_claim(chat, ana, ben):
    card = await ben.says("/paid @ana 100")
    await ana.taps(card, "Dispute")
    await ben.taps(card, "I paid")
    assert chat.last.reply_to == card
    await ana.taps(await ana.says("4", reply_to=chat.last), "Only a part arrived: €4.00")
    assert "Ben paid Ana €4.00" in card.text


async def test_the_last_payment_says_on_its_card_that_all_are_quits(chat, ana):
    await ana.says("/received @ben 100")
    sent = len(chat.bot_messages)
    await ana.says("/received @cleo 100")
    [card] = chat.bot_messages[sent:]
    assert "all quits" in card.text
    await ana.taps(card, "Undo")
    assert "all quits" not in card.text


async def test_claims_that_expire_together_share_one_notice_that_calls_the_recipient_first(quits):
    await quits.skip_to("2026-02-04T12:00Z")
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus")
    ana, *payers = chat.people
    await ana.says("/add 70 pizza")
    for each in payers:
        await each.says("/paid @ana 10")
    await quits.skip(days=8)
    [notice] = (card for card in chat.bot_messages if "pay them again" in card.text)
    assert notice.mentions == [each.id for each in chat.people]
    await ana.taps(notice, "Cleo → Ana: €10.00")
    await ana.taps(chat.last, "Received after all")
    assert "Cleo" not in await chat.nets("EUR")


async def test_a_part_of_a_disputed_payment_is_confirmed_and_the_rest_stays_owed(chat, ana, ben):
    card = await ben.says("/paid @ana 100")
    await ana.taps(card, "Dispute")
    assert (await ben.taps(card, "Only a part")).text == "Only Ana can do that."
    await ana.taps(card, "Only a part")
    prompt = chat.last
    await ben.says("1", reply_to=prompt)
    for unusable in ("101", "0", "-5", "95 usd", "most of it", "9.999"):
        await ana.says(unusable, reply_to=prompt)
        assert "has not received €100.00" in card.text
    await ana.taps(card, "Only a part")
    told = await ana.says("95,00", reply_to=chat.last)
    assert (told.mentions, "received €95.00 of your €100.00" in told.text) == ([ben.id], True)
    await ana.says("90", reply_to=prompt)
    assert await chat.nets("EUR") == {"Ana": 10500, "Ben": -500, "Cleo": -10000}


async def test_a_dispute_is_one_tap_and_can_carry_a_note(chat, ana, ben):
    card = await ben.says("/paid @ana 100")
    await ana.taps(card, "Dispute")
    assert "Ben, please check" in card.text
    assert "Ana, if it turns up" in card.text
    seen_before_the_note = card.snapshot()

    assert (await ben.taps(card, "Add a note")).show_alert
    await ana.taps(card, "Add a note")
    prompt = chat.last
    assert "at most 200" in (await ana.says("x" * 201, reply_to=prompt)).text
    told = await ana.says("<b>old</b> account & closed", reply_to=prompt)
    assert told.mentions == [ben.id]
    assert "Note: <b>old</b> account & closed" in card.text

    await ben.taps(seen_before_the_note, "I paid")
    assert "Note" not in card.text
    await ana.taps(card, "Confirm")
    assert await chat.nets("EUR") == {"Ana": 10000, "Cleo": -10000}


async def test_too_much_is_offered_what_fits_or_waits_for_a_real_yes(chat, ana, ben, cleo):
    await ana.says("/autoconfirm on")
    await cleo.taps(await cleo.says("/paid @ana 120"), "Make it €100.00")
    assert await chat.nets("EUR") == {"Ana": 10000, "Ben": -10000}

    await ben.taps(await ben.says("/paid @ana 120"), "Record anyway")
    card = chat.last
    assert await chat.nets("EUR") == {"Ana": 10000, "Ben": -10000}
    await ana.taps(card, "Confirm")
    assert await chat.nets("EUR") == {"Ana": -2000, "Ben": 2000}


async def test_record_anyway_records_the_amount_that_it_was_offered_for(chat, ana, ben):
    question = await ana.says("/received @ben 500")
    await ben.says("/add 5 tea for @ana")
    await ana.taps(question, "Make it €100.00")
    assert "€100.00 is too much" in question.text
    assert "counts at once" in question.text
    await ana.taps(question, "Record anyway")
    assert await chat.nets("EUR") == {"Ana": 9500, "Ben": 500, "Cleo": -10000}


async def test_record_anyway_keeps_the_currency_that_it_was_offered_for(chat, ana, ben):
    question = await ana.says("/received @ben 500")
    await ana.says("/add 900 czk taxi for @ben")
    await ana.taps(question, "Record anyway")
    assert await chat.nets("CZK") == {"Ana": 90000, "Ben": -90000}
    assert (await chat.nets("EUR"))["Ben"] == 40000


async def test_one_more_payment_is_offered_only_what_fits_on_top_of_the_claim(chat, ben):
    card = await ben.says("/paid @ana 60")
    await ben.taps(await ben.says("/paid @ana 60"), "One more")
    await ben.taps(chat.last, "Make it €40.00")
    assert "€100.00" in card.text
    await ben.taps(await ben.says("/paid @ana 100"), "One more")
    assert chat.last.buttons == ["Record anyway", "Never mind"]
    await ben.taps(chat.last, "Record anyway")
    assert "€200.00" in card.text


async def test_a_late_receipt_of_a_newer_claim_is_offered_all_that_fits(quits, chat, ana, ben):
    expired = await ben.says("/paid @ana 100")
    await quits.skip(days=8)
    await ana.taps(await ben.says("/paid @ana 100"), "Dispute")
    await ben.says("/add 2 tea for @ana")
    await ana.taps(expired, "Received after all")
    question = chat.last
    await ana.taps(question, "the same one")
    await ana.taps(question, "Make it €98.00")
    assert await chat.nets("EUR") == {"Ana": 10000, "Cleo": -10000}
    assert "confirmed as a payment of €98.00" in expired.text


async def test_autoconfirm_tells_of_each_payment_and_can_be_undone_for_the_hold(
    quits, chat, ana, ben, cleo
):
    assert "Autoconfirm is off" in (await ana.says("/autoconfirm")).text
    assert "Autoconfirm is on" in (await ana.says("/autoconfirm ON")).text
    first = await ben.says("/paid @ana 10")
    assert (first.mentions, "automatically" in first.text) == ([ana.id], True)
    second = await ana.says("/request @cleo 20")
    await cleo.taps(second, "I paid")
    assert (chat.last.mentions, "automatically" in chat.last.text) == ([ana.id], True)

    await quits.skip(days=6, hours=23)
    assert not (await ana.taps(first, "Undo")).show_alert
    await quits.skip(hours=2)
    assert (await ana.taps(second, "Undo")).show_alert

    await ana.says("/autoconfirm off")
    assert "did it arrive" in (await ben.says("/paid @ana 30")).text
    assert await chat.nets("EUR") == {"Ana": 18000, "Ben": -10000, "Cleo": -8000}


async def test_only_what_is_owed_and_not_on_hold_can_be_forgiven(chat, ana, ben, cleo):
    await ana.says("/overpay 50 all")
    await ben.says("/paid @ana 60")
    assert "/forgive @ben 40.00 EUR" in (await ana.says("/forgive @ben 41")).text
    assert "nothing to forgive" in (await cleo.says("/forgive @ben 1")).text
    for unusable in ("/forgive me 1", "/forgive @ben 0", "/forgive @ben -1"):
        await ana.says(unusable)
    assert "Whom do you let off" in (await ana.says("/forgive", reply_to=ben.last_message)).text
    assert await chat.nets("EUR") == {"Ana": 20000, "Ben": -10000, "Cleo": -10000}

    card = await ana.says("/forgive @ben")
    assert (card.mentions, "€40.00" in card.text) == ([ben.id], True)
    export = await chat.export()
    assert (len(export["expenses"]), len(export["settlements"])) == (1, 1)
    assert await chat.nets("EUR") == {"Ana": 16000, "Ben": -6000, "Cleo": -10000}


async def test_a_write_off_is_undone_once_as_a_slip_or_by_the_forgiven(quits, chat, ana, ben, cleo):
    slip = (await ana.says("/forgive @ben 40")).snapshot()
    assert (await cleo.taps(slip, "Undo")).show_alert
    await ana.taps(slip, "Undo")
    assert chat.last.mentions == [ben.id]
    assert (await ana.taps(slip, "Undo")).text == "That has been undone already."

    gift = await ana.says("/forgive @ben 0.40")
    await quits.skip(minutes=31)
    assert "too late" in (await ana.taps(gift, "Undo")).text
    await ben.taps(gift, "Undo")
    assert await chat.nets("EUR") == {"Ana": 20000, "Ben": -10000, "Cleo": -10000}

    assert "all quits" not in (await ana.says("/forgive @ben")).text
    assert "all quits" in (await ana.says("/forgive @cleo")).text


@pytest.mark.parametrize("answer", ["Confirm", "Dispute", "Cancel"])
async def test_the_question_whether_it_arrived_goes_once_it_is_answered(chat, ana, ben, answer):
    await ana.says("/add 30 pizza")
    card = await ana.says("/request @ben 5")
    await ben.taps(card, "I paid")
    asking = chat.last
    assert "Did it arrive?" in asking.text
    await (ben if answer == "Cancel" else ana).taps(card, answer)
    assert (asking.is_deleted, card.is_deleted) == (True, False)
