"""What one action says in a chat is one message, whose sections change one by one."""

import json
from contextlib import contextmanager

import pytest


@contextmanager
def one_message(chat):
    known = {each.id for each in chat.bot_messages}
    yield
    new = [each for each in chat.bot_messages if each.id not in known]
    assert len(new) == 1, new


async def test_the_currency_is_told_below_the_expense_that_waited_for_it(quits):
    chat = await quits.group("Ana", "Ben", currency=None)
    ana, ben = chat.people
    await ana.says("/add 30 pizza")
    with one_message(chat):
        card = await ben.says("/currency EUR")
    assert "pizza" in card.text.splitlines()[0]
    assert card.text.endswith("Amounts here are now in EUR.")
    assert card.reply_to == ana.last_message

    await ana.says("it was 40", reply_to=card)
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -2000}


async def test_a_question_leaves_the_other_sections_behind(quits):
    chat = await quits.group("Ana", "Ben", currency=None)
    ana, ben = chat.people
    await ana.says("/repeat 30 wifi")
    with one_message(chat):
        question = await ben.says("/currency EUR")
    await ana.taps(question, "Never mind")
    assert (question.text, question.buttons) == ("Amounts here are now in EUR.", [])


async def test_a_draft_with_a_section_below_it_becomes_the_card(quits):
    chat = await quits.group("Ana", "Ben", currency=None)
    ana, ben = chat.people
    await ana.says("/add 12 pizza 30")
    draft = await ben.says("/currency EUR")
    await ana.taps(draft, "Save")
    await ana.says("it was 40", reply_to=draft)
    assert draft.text.startswith("🧾 Ana paid €40.00")
    assert draft.text.endswith("Amounts here are now in EUR.")


async def test_an_ended_trip_stays_above_the_card(quits, chat, ana):
    await ana.says("/trip Prague CZK")
    await ana.says("/add 300 beer")
    await quits.skip(days=100)
    question = await ana.says("/add 30 pizza")
    with one_message(chat):
        await ana.taps(question, question.buttons[1])
    card = chat.last
    await ana.says("it was 45", reply_to=card)
    assert "Prague is over" in card.text
    assert "€45.00" in card.text


async def test_a_reply_to_a_new_line_and_a_changed_one_is_asked_which(chat, ana, books):
    await ana.says("/add 30 pizza\n12 beer")
    with one_message(chat):
        await ana.edits(ana.last_message, "/add 36 pizza\n15 beer\n6 tea")
    both = chat.last
    assert "tea" in both.text
    assert "changed 2 expenses" in both.text

    question = await ana.says("it was 9", reply_to=both)
    assert await books.titles() == [("pizza", 3600), ("beer", 1500), ("tea", 600)]
    await ana.taps(question, "tea")
    assert "€9.00" in both.text
    assert "changed 2 expenses" in both.text


async def test_the_offer_to_convert_a_change_is_redrawn_below_its_notice(chat, ana):
    await ana.says("/add 3000 CZK dinner")
    await ana.taps(await ana.says("/convert CZK 0.04"), "Confirm")
    with one_message(chat):
        notice = await ana.says("/edit 1 3300")
    await ana.taps(notice, "same rate")
    # This may mean the rate as well as the dinner.
    await ana.taps(await ana.says("make it 0.05", reply_to=notice), "Never mind")
    await ana.taps(notice, "Confirm")
    assert notice.text.startswith("Ana changed #1")
    assert await chat.nets("EUR") == {"Ana": 8800, "Ben": -4400, "Cleo": -4400}


async def test_two_paused_schedules_have_buttons_that_tell_them_apart(chat, ana, cleo):
    await ana.says("/repeat monthly from tomorrow 900 rent")
    await ana.says("/repeat monthly from tomorrow 30 wifi")
    with one_message(chat):
        await cleo.leaves()
    both = chat.last
    assert {"Stop · 1. rent", "Stop · 2. wifi"} <= {*both.buttons}
    await ana.says("see you all tonight", reply_to=both)
    assert chat.last == both
    await ana.taps(await ana.says("/undo", reply_to=both), "Never mind")

    await ana.taps(await ana.says("make it 45", reply_to=both), "wifi")
    await ana.taps(chat.last, chat.last.buttons[0])
    assert "rent: €900.00" in both.text
    assert "wifi: €45.00" in both.text
    await ana.taps(both, "Go on without Cleo · 2. wifi")
    assert {"Keep Cleo in it · 1. rent", "Pause · 2. wifi"} <= {*both.buttons}


async def test_two_namesakes_are_asked_about_in_one_message(chat, ana):
    await ana.says("/guest Sam, Sam Lee")
    with one_message(chat):
        sam = await chat.enters("Sam", last_name="Lee")
        await sam.says("/join")
    both = chat.last
    await sam.taps(both, "No, two people · Sam Lee")
    assert "are two people" in both.text
    assert both.buttons.count("✅ Confirm") == 1


async def test_a_schedule_and_its_first_date_are_one_message_in_private(chat, ana):
    me = ana.private
    await me.says("/start")
    with one_message(me.chat), one_message(chat):
        card = await me.says("/repeat monthly 900 rent")
    await me.taps(card, "Pause")
    await me.taps(card, "Change")
    await me.taps(card, "Back")
    await me.taps(card, "Undo")
    assert card.text.count("👥 Friends") == 1
    assert "Resume" in card.buttons
    assert await chat.nets("EUR") == {}
    assert any("Resume" in each.buttons for each in chat.bot_messages)


async def test_a_late_receipt_in_private_shows_the_payment_once(quits, chat, ana, ben):
    await ana.says("/add 20 taxi with @ben")
    await ben.says("/paid @ana")
    await quits.skip(days=8)
    tasks = await ana.private.says("/balance")
    with one_message(ana.private.chat):
        await ana.private.taps(tasks, "Received after all")
    assert "Ben paid Ana €10.00" in ana.private.chat.last.text


@pytest.mark.parametrize("command", ["/received @ben 10", "/forgive @ben 10"])
async def test_closing_a_request_in_private_has_one_answer(ana, command):
    await ana.says("/add 20 taxi with @ben")
    request = await ana.says("/request @ben")
    await ana.private.says("/start")
    with one_message(ana.private.chat):
        answer = await ana.private.says(command)
    assert "€10.00" in answer.text
    assert request.buttons == []


async def test_undoing_confirm_all_names_every_payer_in_one_sentence(quits):
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hal")
    ana, *payers = chat.people
    card = await ana.says("/collect 20 shirts")
    for each in payers:
        await each.taps(card, "I paid")
    await ana.taps(card, "Confirm all")
    question = await ana.says("/undo")
    names = "Ben, Cleo, Dev, Eli, Fay, Gus and Hal"
    assert f"{names} → Ana: €20.00 × 7" in question.text
    with one_message(chat):
        await ana.taps(question, "Undo")
    assert chat.last.text == (
        f"↩️ {names}, your €20.00 for shirts has been undone, and no longer counts."
    )
    assert chat.last.mentions == [each.id for each in payers]
    assert (await chat.nets("EUR"))["Ana"] == 14000


@pytest.mark.parametrize("way", ["upgrade", "import"])
async def test_many_open_payments_come_as_one_list(quits, way):
    names = "Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus"
    chat = await quits.group(*names)
    ana, _, *payers = chat.people
    await ana.says("/add 70 pizza")
    await ana.says("/request @ben")
    for each in payers:
        await each.says("/paid @ana")
    if way == "upgrade":
        await chat.upgrades()
        [listed] = [each for each in chat.bot_messages if each.message.chat is chat.room]
    else:
        export, chat = json.dumps(await chat.export()).encode(), await quits.group(*names)
        preview = await chat.people[0].sends_file("books.json", export, caption="/import")
        with one_message(chat):
            await chat.people[0].taps(preview, "Import")
        listed = chat.last

    ana, ben, *_ = chat.people
    assert listed.buttons == [f"{name} → Ana: €10.00" for name in names[1:]]
    await ana.taps(listed, "Eli")
    await ana.taps(chat.last, "Confirm")
    assert "Eli" not in await chat.nets("EUR")
    await ben.taps(listed, "Ben")
    assert "Ana asks Ben" in chat.last.text


async def test_offers_to_convert_two_currencies_are_one_message(chat, ana):
    await ana.says("/add 3000 CZK dinner\n30 USD taxi")
    typed = ana.last_message
    for rate in ("CZK 0.04", "USD 0.9"):
        await ana.taps(await ana.says(f"/convert {rate}"), "Confirm")
    with one_message(chat):
        both = await ana.edits(typed, "/add 3300 CZK dinner\n33 USD taxi")
    await ana.taps(both, "same rate · CZK")
    await ana.taps(both, "same rate")
    await ana.taps(both, "Cancel · CZK")
    await ana.taps(both, "Confirm")
    assert both.text.startswith("Ana changed 2 expenses")
    assert await chat.nets("USD") == {}
    assert await chat.nets("CZK") == {"Ana": 20000, "Ben": -10000, "Cleo": -10000}
