"""When a picture is read, and the draft that it gives."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from bot.demo.receipt import draw_receipt
from bot.scanning import reader
from domain.core.model import limits
from domain.receipts.model import refusals
from tests.receipts.lunch import LUNCH
from tests.receipts.printed import read


async def recorded(chat):
    expenses = (await chat.export())["expenses"]
    return [(e["title"], e["date"], e["currency"], e["amount_minor"]) for e in expenses]


@pytest.mark.skipif(not reader.is_installed(), reason="the extra `receipts` is not installed")
async def test_a_drawn_receipt_is_really_read_and_saved(chat, ana):
    picture = draw_receipt(date(2026, 7, 1))
    draft = await ana.sends_photo(picture, caption="/add with ben")
    assert "not sure" not in draft.text
    assert "🍽 Split by items" in draft.buttons
    await ana.taps(draft, "Save")
    [(title, *rest)] = await recorded(chat)
    assert (title.lower(), *rest) == ("tasca da graca", "2026-07-01", "EUR", 6600)
    assert await chat.nets("EUR") == {"Ana": 3300, "Ben": -3300}


async def test_only_its_senders_tap_records_it_once_and_the_photo_is_kept(known, chat, ana, ben):
    before = len(chat.bot_messages)
    draft = await ana.sends_photo(b"lunch", caption="/add with ben")
    assert len(chat.bot_messages) == before + 1
    for fact in ("Tasca <b>Graça</b>", "1 July 2026", "€66.00", "Ana and Ben share it"):
        assert fact in draft.text
    assert (await ben.taps(draft, "Save")).show_alert
    assert (await ben.taps(draft, "Split by items")).show_alert
    await ana.taps(draft, "Change")
    await ana.taps(draft, "Back")
    assert await recorded(chat) == []

    seen = draft.snapshot()
    await ana.taps(draft, "Save")
    assert (await ana.taps(seen, "Save")).show_alert
    assert (await ana.taps(seen, "Split by items")).show_alert
    assert await recorded(chat) == [("Tasca <b>Graça</b>", "2026-07-01", "EUR", 6600)]
    await ben.taps(draft, "Receipt")
    assert chat.last.photo == b"lunch"


async def test_these_pictures_are_read(known, chat, ana, ben):
    bens = await ben.sends_photo(b"replied to") or ben.last_message
    drafts = [
        await ana.sends_photo(b"bill", caption="/bill dinner"),
        await ana.sends_file("scan.pdf", b"pdf", caption="/add"),
        await ana.sends_file("IMG_1.JPG", b"file", caption="/spent lunch"),
        await ana.says("/add", reply_to=bens),
        await ana.sends_photo(b"prompt", reply_to=await ana.says("/add")),
        await ana.sends_photo(b"amount", caption="with ben", reply_to=await ana.says("/add tapas")),
        await ana.sends_photo(b"items", reply_to=await ana.says("/bill brunch")),
        await ana.private.sends_photo(b"private"),
    ]
    sent = "bill,pdf,file,replied to,prompt,amount,items,private"
    assert known.read == sent.encode().split(b",")
    assert all("💾 Save" in draft.buttons and "€66.00" in draft.text for draft in drafts)
    assert "for tapas · 1 July 2026\nAna and Ben share" in drafts[5].text
    assert "for brunch" in drafts[6].text
    assert await recorded(chat) == []

    await ana.taps(drafts[3], "Save")
    await ana.taps(drafts[3], "Receipt")
    assert chat.last.photo == b"replied to"
    await ana.private.taps(drafts[-1], "Save")
    assert "€66.00" in chat.last.text
    assert len(await recorded(chat)) == 2


async def test_no_other_file_is_fetched(quits, known, chat, ana, ben):
    fetched = quits.world.faults.fail(method="getFile", times=None)
    await ben.sends_photo(caption="look at this receipt")
    view = ben.last_message
    card = await ana.sends_photo(caption="/add 12 taxi")
    await ana.sends_photo(reply_to=card)
    await ana.says("/add 5 tea", reply_to=view)
    await ana.says("nice", reply_to=view)
    await ana.sends_photo(caption="/bill dinner\npasta 12\nwine 20")
    await ana.sends_photo(caption="/paid @ben")
    await ana.sends_photo(caption="/owe @ben")
    await ana.sends_photo(caption="/balance")
    await ana.sends_photo(caption="30 pizza", reply_to=await ana.says("/add"))
    assert "What did you pay for" in (await ana.sends_file("notes.txt", b"x", caption="/add")).text
    assert (fetched.hits, known.read) == (0, [])
    assert [title for title, *_ in await recorded(chat)] == ["taxi", "tea", "pizza"]


async def test_an_unsure_total_offers_the_others_and_a_guess_is_left_to_the_trip(
    quits, known, chat, ana
):
    known.results[b"x"] = replace(
        LUNCH, sure=False, other_totals=(Decimal(70), Decimal("0.005")), day=None, currency=None
    )
    await ana.says("/trip Prague CZK")
    draft = await ana.sends_photo(b"x", caption="/add lunch")
    assert "not sure of the total" in draft.text
    assert sum("CZK" in label for label in draft.buttons) == 2
    await ana.taps(draft, "70.00")
    await ana.sends_photo(b"x", caption="/add beer")
    await ana.taps(await ana.says("it was 80", reply_to=chat.last), "Save")
    today = quits.now.date().isoformat()
    assert await recorded(chat) == [("lunch", today, "CZK", 7000), ("beer", today, "CZK", 8000)]


async def test_a_group_with_no_currency_is_asked_for_one(quits, known):
    known.results[b"x"] = replace(LUNCH, currency=None)
    chat = await quits.group("Dev", "Eli", currency=None)
    dev = chat.people[0]
    assert "currency" in (await dev.sends_photo(b"x", caption="/add")).text
    await dev.says("/currency GBP")
    assert any("£66.00" in card.text and "💾 Save" in card.buttons for card in chat.bot_messages)
    assert known.read == [b"x"]


async def test_an_edit_of_the_caption_changes_the_draft_and_later_the_expense(known, chat, ana):
    await ana.sends_photo(b"x", caption="/add")
    photo = ana.last_message
    await ana.taps(await ana.edits(photo, "/add with ben"), "Save")
    await ana.edits(photo, "/add with ben")
    assert await chat.nets("EUR") == {"Ana": 3300, "Ben": -3300}
    await ana.edits(photo, "/add with cleo")
    assert await chat.nets("EUR") == {"Ana": 3300, "Cleo": -3300}
    assert await recorded(chat) == [("Tasca <b>Graça</b>", "2026-07-01", "EUR", 6600)]
    assert known.read == [b"x"]


@pytest.mark.parametrize("caption", ["/add with ben", "/add refund with ben"])
async def test_a_refund_slip_is_offered_as_a_refund(known, chat, ana, caption):
    known.results[b"slip"] = read("Shoe Shop; Boots | -€20.00; Total | -€20.00")
    draft = await ana.sends_photo(b"slip", caption=caption)
    assert "not sure of the total" in draft.text
    await ana.taps(draft, "Save")
    assert await chat.nets("EUR") == {"Ana": -1000, "Ben": 1000}


async def test_what_cannot_be_read_gets_a_plain_answer_and_a_way_to_type_it(known, chat, ana):
    for result, words in (
        (refusals.NoReceipt(), "couldn’t find a receipt’s total"),
        (refusals.UnreadableScript(), "If it shows one, it may be blurred"),
        (refusals.NotAPicture(), "can’t open that file"),
        (refusals.TooManyPages(5), "up to 5"),
        (replace(LUNCH, total=Decimal("6.5"), currency="JPY"), "JPY has no decimals"),
    ):
        known.results[b"cat"] = result
        answer = await ana.sends_photo(b"cat", caption="/add with ben")
        assert words in answer.text
        assert answer.buttons == ["Never mind"]

    await ana.says("hmm", reply_to=answer)
    card = await ana.says("30 pizza", reply_to=answer)
    assert (answer.is_deleted, len(known.read)) == (True, 5)
    assert await chat.nets("EUR") == {"Ana": 1500, "Ben": -1500}
    await ana.taps(card, "Receipt")
    assert chat.last.photo == b"cat"

    answer = await ana.sends_photo(b"cat", caption="/add with ben")
    assert "Ana and Ben share" in (await ana.sends_photo(b"a better one", reply_to=answer)).text


async def test_without_the_extra_or_past_the_limit_nothing_is_fetched(
    quits, known, chat, ana, monkeypatch
):
    fetched = quits.world.faults.fail(method="getFile", times=None)
    monkeypatch.setattr(limits, "RECEIPT_BYTES", 3)
    assert "too large" in (await ana.sends_file("a.pdf", b"four", caption="/add")).text
    monkeypatch.setattr(reader, "is_installed", lambda: False)
    answer = await ana.sends_photo(caption="/add")
    assert "quits-bot[receipts]" in answer.text
    assert "📎 Receipt" in (await ana.says("30 pizza", reply_to=answer)).buttons
    assert fetched.hits == 0
