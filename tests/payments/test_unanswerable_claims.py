"""A couple pays a guest, and nobody else is in the chat to answer for him."""

import json

import pytest

WAY_OUT = "/lent Gus 30.00 EUR"


@pytest.fixture
async def chat(quits):
    return await quits.group("Ana", "Ben")


@pytest.fixture
async def claim(ana, ben):
    await ana.says("/guest Gus")
    await ben.taps(await ana.says("/wallet @ben"), "Join the wallet")
    await ana.says("/owe Gus 30")
    return await ana.says("/paid Gus 30")


async def may_part(ana):
    return "Leave the wallet" in (await ana.says("/wallet leave")).buttons


@pytest.mark.parametrize(
    ("days", "answers"),
    [(0, ["Confirm", "Dispute"]), (8, ["Received after all", "It never came"])],
)
async def test_only_a_newcomer_answers(quits, chat, ana, ben, claim, days, answers):
    await quits.skip(days=days)
    assert WAY_OUT in claim.text
    for answer in answers:
        for partner in (ana, ben):
            tap = await partner.taps(claim, answer)
            assert tap.show_alert
            assert WAY_OUT in tap.text

    cleo = await chat.enters("Cleo")
    await cleo.says("/join")
    assert WAY_OUT not in claim.text
    await cleo.taps(claim, answers[0])
    assert not any((await chat.nets("EUR")).values())
    assert await may_part(ana)


@pytest.mark.parametrize("hours", [0, 1, 8 * 24])
@pytest.mark.parametrize("cancels_first", [True, False])
async def test_the_money_is_recorded_as_handed_over_once(
    quits, chat, ana, claim, hours, cancels_first
):
    await quits.skip(hours=hours)
    assert not await may_part(ana)
    if cancels_first:
        await ana.taps(claim, "Cancel")
        await ana.says(WAY_OUT)
    else:
        await ana.taps(await ana.says(WAY_OUT), "Yes")

    assert claim.buttons == []
    assert not any((await chat.nets("EUR")).values())
    assert await may_part(ana)
    assert await quits.audit() == {}


async def test_cancelling_a_repeated_claim_leaves_none_to_confirm(quits, chat, ana, claim):
    await quits.skip(days=8)
    await ana.taps(claim, "Ask again")
    await ana.taps(chat.last, "Cancel")
    assert claim.buttons == []
    assert await may_part(ana)


async def test_a_loan_in_another_currency_may_be_the_same_money(chat, ana, claim):
    await ana.taps(await ana.says("/lent Gus 750 czk"), "Yes")
    assert claim.buttons == []
    assert await chat.nets("CZK") == {"Ana": 75000, "Gus": -75000}


async def test_a_loan_replaces_a_dispute_once_nobody_is_left_to_answer(quits, chat, ana, claim):
    await ana.says("/owe Gus 40 tickets")
    cleo = await chat.enters("Cleo")
    await cleo.says("/join")
    await cleo.taps(claim, "Dispute")
    question = await ana.says(WAY_OUT)
    assert "is disputed" in question.text
    assert "count twice" in (await ana.taps(question, "Yes")).text

    await cleo.taps(await cleo.says("/leave"), "Yes")
    await ana.taps(await ana.says(WAY_OUT), "Yes")
    assert claim.buttons == []
    assert await chat.nets("EUR") == {"Ana": -4000, "Gus": 4000}
    assert await quits.audit() == {}


async def test_a_loan_replaces_a_denied_claim_once_nobody_is_left(quits, chat, ana, claim):
    cleo = await chat.enters("Cleo")
    await cleo.says("/join")
    await quits.skip(days=8)
    await cleo.taps(claim, "It never came")
    await cleo.taps(await cleo.says("/leave"), "Yes")
    await ana.taps(await ana.says(WAY_OUT), "Yes, record this instead")
    assert claim.buttons == []
    assert not any((await chat.nets("EUR")).values())


async def test_another_loan_leaves_the_claim(chat, ana, claim):
    await ana.taps(await ana.says("/lent Gus 5"), "on top")
    assert "✅ Confirm" in claim.buttons
    assert await chat.nets("EUR") == {"Ana": -2500, "Gus": 2500}


@pytest.mark.parametrize("confirms_first", [True, False])
async def test_a_loan_cannot_replace_what_a_newcomer_can_answer(chat, ana, claim, confirms_first):
    question = await ana.says(WAY_OUT)
    cleo = await chat.enters("Cleo")
    await cleo.says("/join")
    if confirms_first:
        await cleo.taps(claim, "Confirm")
    assert (await ana.taps(question, "Yes")).show_alert
    if not confirms_first:
        await cleo.taps(claim, "Confirm")
    assert not any((await chat.nets("EUR")).values())


@pytest.mark.parametrize("days", [0, 8])
async def test_the_line_of_an_organiser_who_is_restored_as_a_guest(quits, days):
    old = await quits.group("Ana", "Ben", "Cleo")
    ana, ben, cleo = old.people
    await ben.taps(await ana.says("/wallet @ben"), "Join the wallet")
    await cleo.says("/collect 20 shirts @ana")
    export, chat = await old.export(), await quits.group("Ana", "Ben", title="New")
    ana, ben = chat.people
    preview = await ana.sends_file("q.json", json.dumps(export).encode(), caption="/import")
    await ana.taps(preview, "Import")
    card = chat.last
    await ana.taps(card, "I paid")
    await quits.skip(days=days, hours=1)

    assert "close the list" in (await ben.taps(card, "Confirm all")).text
    assert "close the list" in (await ana.taps(await ana.says("/lent Cleo 20"), "Yes")).text
    for label in "More…", "Undo a payment…", "Cancel: Ana":
        await ana.taps(card, label)
    await ana.says("/collect close")
    await ana.says("/lent Cleo 20")
    assert not any((await chat.nets("EUR")).values())
    assert await may_part(ana)
    assert await quits.audit() == {}
