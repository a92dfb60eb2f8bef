import csv
import json


async def test_a_debt_says_who_owes_whom_and_its_debtor_can_void_it(chat, ana, ben, cleo, books):
    card = await ana.says("/add ben owes me 20 for the book")
    assert "Ben owes Ana €20.00" in card.text
    assert card.mentions == [ben.id]
    await ana.says("/owe @cleo 5")
    await ana.says("/lent 7 to cleo")
    assert await books.nets() == {"Ana": 2200, "Ben": -2000, "Cleo": -200}

    assert (await cleo.taps(card, "Not me")).show_alert
    await ben.taps(card, "Not me")
    assert chat.last.mentions == [ana.id]
    assert await books.nets() == {"Ana": 200, "Cleo": -200}


async def test_each_debtor_of_several_voids_only_their_own(ana, ben, cleo, books):
    card = await ana.says("/add we all owe cleo 12 each")
    assert (await cleo.taps(card, "Not me")).show_alert
    await ben.taps(card, "Not me")
    assert (await ben.taps(card, "Not me")).show_alert
    assert await books.nets() == {"Ana": -1200, "Cleo": 1200}


async def test_owe_and_lent_ask_for_what_is_missing_and_make_only_debts(ana, ben, books):
    await ana.taps(await ana.says("/owe 5 lunch"), "Cleo")
    await ana.says("3", reply_to=await ana.says("/owe cleo"))
    await ben.says("thanks for the taxi")
    await ana.says("/lent 20", reply_to=ben.last_message)
    await ana.says("Ben 1 for gum", reply_to=await ana.says("/lent"))
    assert "Name the other person" in (await ana.says("/owe me 9")).text
    assert await books.nets() == {"Ana": 1300, "Ben": -2100, "Cleo": 800}


async def test_voiding_an_old_debt_takes_its_creditors_agreement(quits, chat, ana, ben, books):
    card = await ana.says("/lent @ben 20")
    await quits.skip(days=2)
    await ben.taps(card, "Not me")
    assert "do not owe the €20.00" in chat.last.text
    assert await books.nets() == {"Ana": 2000, "Ben": -2000}
    await ana.taps(chat.last, "Agree")
    assert await books.nets() == {}


async def test_a_debt_that_equals_what_is_owed_is_asked_about(ana, ben, books):
    await ana.says("/add 30 pizza")
    draft = await ben.says("/add I owe Ana 10")
    assert "Ben already owes €10.00" in draft.text
    assert len(await books.titles()) == 1
    await ben.taps(draft, "Save")
    assert await books.nets() == {"Ana": 3000, "Ben": -2000, "Cleo": -1000}


async def test_so_is_one_that_repeats_a_loan_or_a_share(ana, ben, books):
    await ana.says("/add 30 pizza\n60 boat")
    await ana.says("/lent @ben 7")
    assert "already owes €7.00" in (await ben.says("/owe @ana 7")).text
    assert "already owes €10.00" in (await ben.says("/owe @ana 10 for the pizza")).text
    await ben.says("/owe @ana 10 for a hat")
    assert (await books.nets())["Ben"] == -4700


async def test_a_debt_that_was_told_meanwhile_is_not_saved_unwarned(ana, ben, books):
    draft = await ana.says("/add 30 gift for Ben")
    await ana.says("for @ben", reply_to=draft)
    for label in ("Change", "Kind", "debt"):
        await ana.taps(draft, label)
    await ben.says("/owe @ana 30")
    await ana.taps(draft, "Save")
    assert "Ben already owes €30.00" in draft.text
    assert await books.nets() == {"Ana": 3000, "Ben": -3000}


async def test_a_debt_is_corrected_as_a_debt(ana, books):
    card = await ana.says("/lent @ben 20")
    message = ana.last_message
    await ana.edits(message, "/lent @ben 25")
    assert "two people" in (await ana.says("/edit 1 for @ben @cleo")).text
    for label in ("Change", "Who owes", "Cleo"):
        await ana.taps(card, label)
    assert "Cleo owes Ana €25.00" in card.text
    for label in ("Change", "Who is owed", "Cleo"):
        await ana.taps(card, label)
    assert await books.nets() == {"Ana": -2500, "Cleo": 2500}


async def test_an_edit_turns_an_expense_into_a_debt_and_back(ana, books):
    card = await ana.says("/add 30 book")
    message = ana.last_message
    await ana.edits(message, "/add I owe Ben 30 for a book")
    assert "Ana owes Ben €30.00" in card.text
    await ana.edits(message, "/add 30 book")
    assert await books.latest() == "3000 EUR book: Ana 3000 > Ana 1000, Ben 1000, Cleo 1000"


async def test_a_debt_is_not_spending_here_or_after_a_restore(quits, chat, ana):
    await ana.says("/trip Rome")
    await ana.says("/add 30 pizza")
    await ana.says("/lent @ben 500")
    assert "It cost €30.00" in (await ana.says("/trip end")).text
    assert "Ben owes Ana €500.00" in (await ana.says("/history")).text
    rows = csv.reader((await ana.says("/export csv")).document.decode().splitlines())
    assert ["Debt", "Adjustment", "500.00"] in [row[1:4] for row in rows]

    restored = await quits.group("Ana", "Ben", "Cleo")
    owner, export = restored.people[0], json.dumps(await chat.export()).encode()
    await owner.taps(await owner.sends_file("books.json", export, caption="/import"), "Import")
    for person in (ana, owner):
        stats = (await person.says("/stats")).text
        assert "€30.00" in stats
        assert "530" not in stats
        assert "Ben owes Ana €500.00" in (await person.says("/edit 2")).text
