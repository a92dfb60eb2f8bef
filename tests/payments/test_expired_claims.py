"""Ben said that he paid Ana 30, and she did not answer in time."""

import pytest


@pytest.fixture
async def expired(quits, ana, ben):
    await ana.says("/add 30 taxi for @ben")
    card = await ben.says("/paid @ana 30")
    await quits.skip(days=8)
    await ana.says("/add 50 tickets for @ben")
    return card


async def ben_owes(chat):
    return -(await chat.nets("EUR")).get("Ben", 0)


async def asked_of_ben(chat):
    return sum(line["amount_minor"] for line in (await chat.export())["plan"])


async def test_every_screen_asks_for_the_same_amount(chat, ana, ben, expired):
    plan = await ben.says("/settle")
    assert "Ben pays Ana €50.00" in plan.text
    assert "You pay Ana €50.00" in (await ben.taps(plan, "Mine")).text
    assert "Pay Ana €50.00" in (await ben.private.says("/balance")).text
    assert "leaves Ben €50.00 to pay" in (await ben.says("/balance")).text
    why = (await ben.says("/why")).text
    assert ("€30.00: says paid" in why, "Ben pays Ana €50.00" in why) == (True, True)
    await ana.says("/nudge @ben")
    assert "€50.00 to Ana" in ben.private.chat.last.text
    assert "for €50.00" in (await ana.says("/request @ben")).text
    assert await asked_of_ben(chat) == 5000


async def test_a_bare_paid_is_for_what_the_plan_shows(chat, ana, ben, expired):
    assert (await ben.says("/paid")).buttons[:2] == ["Ana · €50.00", "Ana · €30.00"]
    rest = await ben.says("/paid @ana")
    assert ("Ana €50.00" in rest.text, "besides the €30.00" in rest.text) == (True, True)
    await ana.taps(rest, "Confirm")
    await ana.taps(expired, "Received after all")
    assert await chat.nets("EUR") == {}


async def test_it_never_came_asks_the_payer_again(chat, ana, ben, cleo, expired):
    seen = expired.snapshot()
    for other in (ben, cleo):
        assert (await other.taps(expired, "It never came")).show_alert
    await ana.private.taps(await ana.private.says("/balance"), "It never came")
    assert (chat.last.mentions, "never came" in chat.last.text) == ([ben.id], True)
    assert (await ana.taps(seen, "It never came")).show_alert
    assert "€80.00" in (await ana.says("/nudge @ben")).text
    assert "not confirmed" not in (await ben.says("/balance")).text

    await ana.taps(expired, "Received after all")
    assert await ben_owes(chat) == 5000


@pytest.mark.parametrize("command", ["/nudge @ben", "/request @ben"])
async def test_asking_for_what_is_said_to_be_paid_shows_the_claim(ana, expired, command):
    await ana.says("/void 2")
    assert "✋ It never came" in (await ana.says(command)).buttons


@pytest.mark.parametrize("again", ["30", "35", "Ask again"])
async def test_the_first_card_asks_however_late_it_is_tapped(quits, chat, ana, ben, expired, again):
    if again.isdigit():
        await ben.says(f"/paid @ana {again}")
    else:
        assert (await ana.taps(expired, again)).show_alert
        await ben.taps(expired, again)
    await ana.taps(chat.last, "Confirm")
    owed = await ben_owes(chat)
    await quits.skip(days=90)
    await ana.taps(expired, "Received after all")
    await ana.taps(chat.last, "Yes")
    assert (await ben_owes(chat), await asked_of_ben(chat), expired.buttons) == (owed, owed, [])


async def test_received_after_all_counts_what_its_card_shows_until_undone(chat, ana, ben, expired):
    newer = await ben.says("/paid @ana 40")
    await ana.taps(expired, "Received after all")
    await ana.taps(chat.last, "Yes")
    assert ("€30.00 reached Ana" in expired.text, await ben_owes(chat)) == (True, 5000)
    await ana.taps(newer, "Undo")
    assert ("then undone" in expired.text, expired.buttons) == (True, [])
    assert await asked_of_ben(chat) == 8000


async def test_a_repeat_that_is_cancelled_leaves_the_claim_standing(chat, ben, expired):
    again = await ben.says("/paid @ana 30")
    assert ("takes the place" in again.text, await asked_of_ben(chat)) == (True, 5000)
    await ben.taps(again, "Cancel")
    assert ("✋ It never came" in expired.buttons, await asked_of_ben(chat)) == (True, 5000)


async def test_a_line_of_the_same_amount_is_another_payment(chat, ana, ben, expired):
    await ana.says("/edit 2 30")
    await ben.taps(await ben.says("/settle"), "I paid")
    await ana.taps(chat.last, "Confirm")
    assert (await ben_owes(chat), await asked_of_ben(chat)) == (3000, 0)


async def test_it_outlasts_a_time_in_which_nothing_is_owed(quits, chat, ana, ben, expired):
    await ben.says("/add 80 dinner for @ana")
    await quits.sweep()
    for command in ("/balance", "/settle", "/why"):
        assert "€30.00: says paid" in (await ben.says(command)).text
    assert "Has €30.00 from Ben arrived?" in (await ana.private.says("/balance")).text
    await ana.says("/add 45 hotel for @ben")
    assert await asked_of_ben(chat) == 1500


async def test_nobody_else_is_asked_for_money_that_is_said_to_be_paid(ana, ben, cleo, expired):
    await ben.says("/add 80 dinner for @cleo")
    assert "Cleo pays Ana €50.00" in (await cleo.says("/settle")).text
    await ana.taps(expired, "It never came")
    assert "Cleo pays Ana €80.00" in (await cleo.says("/settle")).text


async def test_undoing_a_write_off_brings_the_claim_back_with_the_debt(chat, ana, expired):
    await ana.says("/forgive @ben 80")
    assert expired.buttons == ["✅ Received after all"]
    await ana.says("/undo last")
    assert ("✋ It never came" in expired.buttons, await asked_of_ben(chat)) == (True, 5000)


async def test_confirming_a_request_asks_about_the_claim(chat, ana, expired):
    request = await ana.says("/request @ben 30")
    assert "needn’t be sent again" in request.text
    await ana.taps(request, "Confirm")
    await ana.taps(chat.last, "Yes")
    assert (await ben_owes(chat), await asked_of_ben(chat), expired.buttons) == (5000, 5000, [])


async def test_a_conversion_leaves_the_claim_in_its_currency(quits, chat, ana, ben):
    await ana.says("/add 1000 czk taxi for @ben")
    card = await ben.says("/paid @ana 400")
    await quits.skip(days=8)
    await ana.taps(await ana.says("/convert CZK 0.04"), "Confirm")
    await ana.taps(card, "Received after all")
    assert (await chat.nets("CZK"), await ben_owes(chat)) == ({}, 2400)
