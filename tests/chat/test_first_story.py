async def test_a_debt_goes_from_a_request_through_a_dispute_to_a_confirmed_payment(quits):
    await aditi_pays_ravi_back(await quits.group("Ravi", "Aditi", currency="INR"))
    assert await quits.audit() == {}


async def test_a_usual_card_is_two_lines_and_one_row_of_buttons(ana, ben):
    # Only the first has a hint.
    await ana.says("/add 90 boat")
    await ana.says("/pot 50")
    for person, command in (
        (ana, "/add 30 pizza"),
        (ben, "/add 10 tram from the pot"),
        (ana, "/request @cleo"),
        (ben, "/paid @ana 5"),
        (ana, "/repeat monthly from 2099-01-01 900 rent"),
    ):
        card = await person.says(command)
        assert (len(card.text.splitlines()), len(card.message.keyboard)) == (2, 1), card


async def aditi_pays_ravi_back(chat):
    ravi, aditi = chat.people
    await ravi.says("/add ₹2,866 dinner")
    assert await chat.nets("INR") == {"Ravi": 143300, "Aditi": -143300}

    card = await ravi.says("/request @aditi")
    assert "Ravi asks Aditi for ₹1,433.00" in card.text

    await aditi.taps(card, "I paid")
    assert chat.last.mentions == [ravi.id]
    refused = await aditi.taps(card, "Confirm")
    assert (refused.text, refused.show_alert) == ("Only Ravi can do that.", True)

    await ravi.taps(card, "Dispute")
    assert chat.last.mentions == [aditi.id]
    assert await chat.nets("INR") == {"Ravi": 143300, "Aditi": -143300}

    await aditi.taps(card, "I paid")
    await ravi.taps(card, "Confirm")
    assert "Aditi paid Ravi ₹1,433.00" in card.text
    assert await chat.nets("INR") == {}
