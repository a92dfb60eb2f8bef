"""One real payment counts once, and nobody is asked for what they have paid."""

import pytest

from tests.collections.checklist import marked
from tests.collections.test_collect import audited  # noqa: F401
from tests.collections.test_stories import NAMES, plan_of


async def test_a_part_that_both_report_counts_once(chat, ana, ben):
    card = await ana.says("/collect 20 shirts")
    await ana.taps(await ana.says("/received @ben 10"), "Yes")
    for person, text in ((ben, "/paid @ana 10"), (ana, "/received @ben 10")):
        await person.taps(await person.says(text), "Yes")
        await person.taps(chat.last, "Yes, the same one")
        assert "Ben: €10.00 still to pay" in card.text
    await ana.taps(await ana.says("/received @ben 10"), "Yes")
    await ana.taps(chat.last, "No, another one")
    assert "Ben" in marked(card, "✅")


async def test_a_wallets_payment_is_not_taken_for_a_partners_line(chat, ana, ben, cleo):
    await cleo.taps(await ben.says("/wallet @cleo"), "Join the wallet")
    await ana.says("/add 300 villa")
    card = await ana.says("/collect 20 shirts")
    await ben.taps(await ben.says("/paid @ana 20"), "Yes")
    reports = (cleo, "/paid @ana 20"), (ana, "/received @cleo 20"), (ana, "/received @ben 20")
    for person, text in reports:
        await person.taps(await person.says(text), "Yes")
        await person.taps(chat.last, "Yes, the same one")
        assert "Cleo" in marked(card, "⬜")
    assert "Ben" in marked(card, "✅")

    card = await ana.says("/collect 15 hats")
    await ben.taps(card, "I paid")
    await ana.taps(card, "Confirm all")
    question = await ana.says("/received @ben 30")
    await ana.taps(question, "Yes, the same one")
    assert (await chat.nets("EUR"))["Ana"] == 22000


async def test_one_transfer_pays_lines_and_another_debt(chat, ana, ben, cleo):
    await ana.says("/add 30 lunch for @ben")
    shirts, hats = await ana.says("/collect 20 shirts"), await ana.says("/collect 15 hats")
    await ben.taps(await ben.says("/paid @ana 65"), "It includes €35.00 for shirts and hats")
    assert chat.bot_messages[-3:-1] == [shirts, hats]
    await ana.taps(chat.last, "Confirm all: €20.00 · shirts")
    await ana.taps(chat.last, "✅ Confirm")
    await ana.taps(hats, "Confirm all")
    assert chat.last.buttons == ["↩️ Undo"]
    assert await chat.nets("EUR") == {"Ana": 3500, "Cleo": -3500}

    stale = await cleo.says("/paid @ana 36")
    await ana.taps(await ana.says("/received @cleo 40"), "It includes €35.00")
    await ana.taps(chat.last, "Record anyway")
    assert (await cleo.taps(stale, "It includes")).show_alert
    assert await plan_of(chat) == {("Ana", "Cleo", 500, "EUR")}


async def test_the_sum_of_two_lists_is_not_taken_for_another_debt(chat, ana, ben):
    await ana.says("/add 100 villa for @ben")
    for card in await ana.says("/collect 20 shirts"), await ana.says("/collect 15 hats"):
        await ben.taps(card, "I paid")
    await ana.taps(await ana.says("/received @ben 35"), "It includes €35.00")
    await ben.taps(await ben.says("/paid @ana 35"), "Yes, the same one")
    assert (await chat.nets("EUR"))["Ben"] == -10000


@pytest.mark.parametrize("order", [1, -1])
async def test_confirm_all_against_a_new_claim_and_a_dispute(quits, order):
    chat = await quits.group(*NAMES[:4])
    ana, ben, cleo, dev = chat.people
    card = await ana.says("/collect 20 shirts")
    for person in ben, cleo:
        await person.taps(card, "I paid")
    call = chat.last.snapshot()
    taps = [(ana, call, "Confirm all"), (dev, card, "I paid"), (ana, call, "Dispute Ben")]
    for person, message, label in [*taps[::order], taps[0]]:
        await person.taps(message, label, wait=False)
    await quits.settle()
    assert "Dev" in marked(card, "⏳")
    assert ("✋ Ben" in card.text) != ("Ben" in marked(card, "✅"))
    assert (await chat.nets("EUR"))["Ana"] == (4000 if "✋ Ben" in card.text else 2000)


async def test_a_list_of_two_pages_and_a_leavers_line(quits):
    chat = await quits.group("Ana", "Ben", *(f"Player{letter}" for letter in NAMES[:20]))
    ana, ben, *_others = chat.people
    for name in NAMES[2:23]:
        await ana.says(f"/guest {name}son")
    last = await chat.enters("Zed")
    card = await ana.says("/collect 20 shirts")
    await ben.leaves()
    await last.taps(card, "I paid")
    await ana.taps(chat.last, "Confirm all")
    await ana.taps(await ana.says("/received @ben 20"), "Yes")
    assert "Ben" in marked(card, "✅")
    await ana.taps(card, "More ›")
    assert "Zed" in marked(card, "✅")
    assert "€60.00 of €880.00" in card.text


async def test_a_joiner_gets_a_line_and_one_message(chat, ana):
    await ana.says("/add 30 pizza")
    card = await ana.says("/collect 20 shirts")
    yan, before = await chat.enters("Yan"), len(chat.bot_messages)
    answer = await yan.says("/join")
    assert len(chat.bot_messages) - before == 1
    assert "You’re on the list" in answer.text
    await yan.taps(answer, "Yes, add Yan")
    await chat.enters("Zed")
    await ana.says("/join @zed")
    assert len(marked(card, "⬜")) == 4
    assert "Zed" in marked(card, "⬜")


async def test_the_keeper_is_called_however_the_pot_is_spent(chat, ana, ben):
    pot = await ana.says("/pot 50")
    batch = await ben.says("/add 25 gum from the pot\n4 tea from the pot")
    assert ana.id in batch.mentions
    await ana.taps(batch, "Undo all")
    tram = await ben.says("/add 30 tram")
    for text in "it was from the pot", "it was 40":
        assert ana.id in (await ben.says(text, reply_to=tram)).mentions
    await ana.taps(tram, "Undo")
    await ben.private.says("/add 45 bus from the pot")
    assert ana.id in chat.last.mentions

    await ana.taps(tram, "Bring it back")
    assert "Spent: €45.00" in pot.text
    await ana.taps(chat.last, "Record anyway")
    assert "Spent: €85.00" in pot.text
