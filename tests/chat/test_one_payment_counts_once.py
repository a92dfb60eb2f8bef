import pytest


@pytest.fixture(autouse=True)
async def ben_owes_ana_100(ana):
    await ana.says("/add 100 tickets for @ben")


async def ben_owes(chat):
    return -(await chat.nets("EUR")).get("Ben", 0)


async def settlements(chat):
    return [(s["amount_minor"], s["state"]) for s in (await chat.export())["settlements"]]


async def test_a_second_paid_joins_the_open_settlement(chat, ana, ben):
    first = await ben.says("/paid @ana 10")
    seen_at_ten = first.snapshot()
    again = await ben.says("/paid 10 @ana")
    assert await settlements(chat) == [(1000, "marked_paid")]

    twice = again.snapshot()
    await ben.taps(again, "One more payment")
    assert (await ben.taps(twice, "One more payment")).show_alert
    assert (await ana.taps(seen_at_ten, "Confirm")).show_alert

    await ben.taps(await ben.says("/paid @ana 5"), "One more payment")
    assert await settlements(chat) == [(2500, "marked_paid")]
    await ben.taps(await ben.says("/paid @ana 24"), "A correction")
    await ana.taps(first, "Confirm")
    assert await settlements(chat) == [(2400, "confirmed")]


async def test_paid_advances_a_request_with_what_was_really_paid(chat, ana, ben):
    card = await ana.says("/request @ben")
    await ana.says("/request @ben 60")
    await ben.says("/paid @ana 40")
    await ana.taps(card, "Confirm")
    assert await settlements(chat) == [(4000, "confirmed")]
    assert await ben_owes(chat) == 6000


@pytest.mark.parametrize("meanwhile", ["nothing", "a dispute", "an expiry"])
async def test_received_after_paid_resolves_that_claim(quits, chat, ana, ben, meanwhile):
    card = await ben.says("/paid @ana 10")
    if meanwhile == "a dispute":
        await ana.taps(card, "Dispute")
    elif meanwhile == "an expiry":
        await quits.skip(days=7)
    before = card.snapshot()

    question = await ana.says("/received @ben 10")
    assert await ben_owes(chat) == 10000
    assert (await ben.taps(question, "Yes")).show_alert
    asked = question.snapshot()
    await ana.taps(question, "Yes")
    assert (await ana.taps(asked, "Yes")).show_alert
    assert (await ana.taps(asked, "No, ")).show_alert
    stale = await ana.taps(before, "Received after all" if meanwhile == "an expiry" else "Confirm")
    assert stale.show_alert
    assert await ben_owes(chat) == 9000


async def test_paid_after_received_asks_until_the_hold_period_is_over(quits, chat, ana, ben):
    await ana.says("/received @ben 10")
    await ben.taps(await ben.says("/paid @ana 10"), "Yes")
    await ana.taps(await ana.says("/received @ben 10"), "Yes")
    assert await settlements(chat) == [(1000, "confirmed")]

    await ana.taps(await ana.says("/received @ben 10"), "No, ")
    await quits.skip(days=7, seconds=1)
    await ana.taps(await ben.says("/paid @ana 10"), "Confirm")
    assert await ben_owes(chat) == 7000


async def test_a_receipt_that_is_another_payment_leaves_the_claim_waiting(chat, ana, ben):
    await ben.says("/paid @ana 10")
    await ana.taps(await ana.says("/received @ben 10"), "No, ")
    assert await settlements(chat) == [(1000, "marked_paid"), (1000, "confirmed")]


@pytest.mark.parametrize(("arrived", "owed"), [("9.50", 9050), ("12", 8800)])
async def test_the_same_payment_counts_with_the_amount_that_arrived(chat, ana, ben, arrived, owed):
    await ben.says("/paid @ana 10")
    await ana.taps(await ana.says(f"/received @ben {arrived}"), "Yes")
    await ana.taps(await ana.says(f"/received @ben {arrived}"), "Yes")
    await ben.taps(await ben.says(f"/paid @ana {arrived}"), "Yes")
    assert await ben_owes(chat) == owed
    assert {state for _, state in await settlements(chat)} == {"confirmed"}


async def test_an_expired_claim_is_shown_and_can_be_made_again(quits, chat, ana, ben):
    old = await ben.says("/paid @ana 100")
    await quits.restart()
    await quits.skip(days=7)
    for command in ("/balance", "/settle"):
        assert "not confirmed" in (await ben.says(command)).text

    newer = await ben.says("/paid @ana")
    await ana.taps(old, "Received after all")
    await ana.taps(chat.last, "Yes")
    assert await settlements(chat) == [(10000, "expired"), (10000, "confirmed")]
    assert (old.buttons, "Confirm" in " ".join(newer.buttons)) == ([], False)


async def test_received_after_all_asks_when_the_second_claim_is_confirmed(quits, chat, ana, ben):
    old = await ben.says("/paid @ana 10")
    await quits.skip(days=7)
    await ana.taps(await ben.says("/paid @ana 10"), "Confirm")
    await ana.taps(old, "Received after all")
    await ana.taps(chat.last, "Yes")
    assert await ben_owes(chat) == 9000
    assert "not confirmed" not in (await ben.says("/balance")).text


async def test_paid_asks_about_a_confirmed_amount_while_another_claim_waits(chat, ana, ben):
    await ana.says("/received @ben 10")
    await ben.says("/paid @ana 5")
    await ben.taps(await ben.says("/paid @ana 10"), "Yes")
    assert await settlements(chat) == [(1000, "confirmed"), (500, "marked_paid")]


async def test_another_receipt_of_the_same_amount_leaves_an_expired_claim_shown(quits, ana, ben):
    await ben.says("/paid @ana 10")
    await quits.skip(days=7)
    await ana.taps(await ana.says("/received @ben 10"), "No, ")
    assert "not confirmed" in (await ben.says("/balance")).text
