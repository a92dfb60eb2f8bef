import pytest


@pytest.fixture(autouse=True)
async def ana_is_owed_twenty_by_each(ana):
    await ana.says("/add 60 boat")


async def test_a_repayment_in_words_waits_for_its_recipient(ana, ben, books):
    card = await ben.says("/add paid ana back 15")
    message = ben.last_message
    assert (await books.nets())["Ben"] == -2000
    await ana.taps(card, "Confirm")
    await ben.edits(message, "/add paid ana back 5")
    assert (await books.nets())["Ben"] == -500
    assert len(await books.titles()) == 1


async def test_both_telling_of_one_repayment_counts_it_once(ana, ben, books):
    draft = await ben.says("/add paid ana back")
    assert "Ben paid Ana back €20.00" in draft.text
    await ben.taps(draft, "Save")
    question = await ana.says("/add ben paid me back 20")
    assert (await books.nets())["Ben"] == -2000
    await ana.taps(question, "Yes")
    assert await books.nets() == {"Ana": 2000, "Cleo": -2000}


async def test_a_repayment_past_the_guard_is_asked_about(ana, books):
    question = await ana.says("/add got 25 back from ben")
    await ana.taps(question, "Record anyway")
    assert (await books.nets())["Ben"] == 500


async def test_a_bare_amount_is_in_the_currency_that_is_owed(ana, cleo, books):
    await cleo.says("/add 900 czk tram")
    assert "CZK" in (await ana.says("/add paid cleo back 300")).text


async def test_one_between_two_others_records_nothing_and_calls_them(chat, ana, ben, cleo):
    call = await cleo.says("/add ben paid ana back 20")
    assert call.mentions[0] == ben.id
    assert ana.id in call.mentions
    assert "/paid @ana 20.00 EUR" in call.text
    assert ben.id in (await cleo.says("/add ben paid ana back")).mentions
    assert (await chat.export())["settlements"] == []


async def test_a_repayment_among_other_lines_records_none_of_them(chat, ben, books):
    assert "message of its own" in (await ben.says("/add 9 taxi\npaid ana back 20")).text
    assert (len(await books.titles()), (await chat.export())["settlements"]) == (1, [])


async def test_paid_takes_an_expense_and_asks_where_it_could_be_either(chat, ben, books):
    await ben.says("/paid 30 dinner with cleo")
    assert await books.latest() == "3000 EUR dinner: Ben 3000 > Ben 1500, Cleo 1500"
    await ben.edits(ben.last_message, "/paid 10 dinner with cleo")
    assert await books.latest() == "1000 EUR dinner: Ben 1000 > Ben 500, Cleo 500"

    draft = await ben.says("/paid 5 for pizza")
    assert "Ben paid €5.00 for pizza" in draft.text
    await ben.taps(draft, "paid Ana back")
    assert "✅ Confirm" in chat.last.buttons
    assert len(await books.titles()) == 2


@pytest.mark.parametrize("text", ["@ana 5 dinner", "5 to ana for the boat", "5 boat @ana"])
async def test_paid_with_a_payee_is_still_a_payment(ben, text):
    assert "✅ Confirm" in (await ben.says(f"/paid {text}")).buttons


async def test_a_refund_that_names_an_expense_is_offered_to_those_who_shared_it(ana, books):
    await ana.says("/add 200 airbnb with @ben")
    draft = await ana.says("/add refund 80 airbnb")
    assert "shared like #2" in draft.text
    await ana.taps(draft, "Save")
    assert (await books.latest()).endswith("Ana -8000 > Ana -4000, Ben -4000")
    await ana.says("/add refund 30 boat")
    assert (await books.latest()).endswith("Ana -3000 > Ana -1000, Ben -1000, Cleo -1000")
