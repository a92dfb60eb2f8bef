"""Splitting a scanned receipt by its items."""

from dataclasses import replace
from decimal import Decimal

from tests.receipts.lunch import LUNCH


async def test_the_draft_becomes_the_usual_bill(known, chat, ana, ben, cleo):
    bill = await ana.sends_photo(b"lunch", caption="/bill paid by Ben")
    photo = ana.last_message
    await ana.taps(bill, "Split by items")
    for line in ("Ben paid €66.00", "0 of 6", "tax €4.00", "tip €5.00", "discount -€3.00"):
        assert line in bill.text
    assert "⚠️" not in bill.text
    assert "stays as its card shows it" in (await ana.edits(photo, "/add lunch")).text

    await ana.taps(bill, "Sardines")
    await cleo.taps(bill, "Octopus")
    await ana.says("3 me 4 Ben 2", reply_to=bill)
    assert await chat.nets("EUR") == {}
    await ana.taps(bill, "Close")
    await ana.taps(chat.last, "Receipt")
    assert chat.last.photo == b"lunch"
    # 26, 6 and 28 of the 60, each with a tenth on top.
    assert await chat.nets("EUR") == {"Ana": -2860, "Ben": 5940, "Cleo": -3080}
    assert [each["date"] for each in (await chat.export())["expenses"]] == ["2026-07-01"]


async def test_a_gap_is_shown_and_a_reply_corrects_it(known, chat, ana, ben, cleo):
    known.results[b"x"] = replace(LUNCH, total=Decimal(70), charges=())
    bill = await ana.sends_photo(b"x", caption="/add")
    await ana.taps(bill, "Split by items")
    assert "Sardines €14.00" in bill.text
    assert "come to €60.00, which is €10.00 less than the total" in bill.text

    seen = bill.snapshot()
    await cleo.says("1 = 99", reply_to=bill)
    for refused in ("9 = 1", "1 = -2", "1 = 5 usd", "+ gum 0", "total 0"):
        assert "✓" not in (await ana.says(refused, reply_to=bill)).text
    assert await ana.says("+1", reply_to=bill) is None
    assert bill.text == seen.text

    await ana.says("1 = 34", reply_to=bill)
    assert "€10.00 more than the total" in bill.text
    assert (await ana.taps(seen, "Close")).show_alert
    await ana.says("3 = 0", reply_to=bill)
    await ana.says("+ 2 breads 3", reply_to=bill)
    assert "adds up to €65.00" in (await ana.says("total 65", reply_to=bill)).text
    assert "⚠️" not in bill.text

    await ana.says("total 130", reply_to=bill)
    for reply in ("1 me", "2 Ben", "3 Cleo"):
        await ana.says(reply, reply_to=bill)
    await ana.taps(bill, "Close")
    assert await chat.nets("EUR") == {"Ana": 6200, "Ben": -5600, "Cleo": -600}


async def test_from_private_the_bill_opens_in_the_group_and_undo_discards_it(known, chat, ana):
    await ana.private.taps(await ana.private.sends_photo(b"x"), "Split by items")
    bill = chat.last
    assert "1. Sardines" in bill.buttons
    await ana.says("/undo last")
    assert "discarded" in bill.text


async def test_there_is_no_button_where_there_are_no_items_to_split(known, ana):
    known.results[b"slip"] = replace(LUNCH, items=(), charges=())
    for picture, caption in ((b"slip", "/add"), (b"x", "/add Ben owes me")):
        draft = await ana.sends_photo(picture, caption=caption)
        assert draft.buttons == ["💾 Save", "✏️ Change", "Never mind"]
        made_up = draft.button("Save")["callback_data"].replace("answer", "draft_items")[:-2]
        assert (await ana.taps(draft, data=made_up)).show_alert
