import pytest

from domain.expenses.service import expenses, proposals
from tests.support.desk import expense

# A lone name after `for` may be who shares, or a part of the title.
UNSURE = "/add 30 gift for Ben"
THIRDS = "Ana 1000, Ben 1000, Cleo 1000"


async def for_ben_alone(person):
    """A draft that has one reading, whichever the parser ranks first."""
    draft = await person.says(UNSURE)
    await person.says("for @ben", reply_to=draft)
    return draft


async def test_each_reading_is_one_tap_away_and_the_draft_becomes_the_card(chat, ana, ben, books):
    draft = await ana.says(UNSURE)
    assert "Nothing is recorded yet" in draft.text
    assert "All of it is for Ben" in draft.text
    assert "Ana, Ben and Cleo share it: €10.00 each" in draft.text
    assert await books.titles() == []

    seen, sent = draft.snapshot(), len(chat.bot_messages)
    assert (await ben.taps(draft, "Save")).show_alert
    assert (await ben.taps(draft, "Change")).show_alert
    await ana.taps(draft, "for everyone")
    assert (await ana.taps(seen, "for everyone")).show_alert
    assert (await ana.taps(seen, "for Ben")).show_alert
    assert await books.titles() == [("gift for Ben", 3000)]
    assert len(chat.bot_messages) == sent

    await ben.taps(draft, "Not me")
    await ana.says("/edit 36", reply_to=draft)
    assert "Ana and Cleo share it: €18.00 each" in draft.text


async def test_save_records_what_was_shown_whatever_has_happened_since(quits, chat, ana, books):
    draft = await ana.says(UNSURE)
    day = quits.now.date()
    await (await chat.enters("Dev")).says("/join")
    await ana.says("/trip Prague CZK")
    await quits.skip(days=2)
    await quits.restart()
    await ana.taps(draft, "for everyone")
    assert await books.latest() == f"3000 EUR gift for Ben: Ana 3000 > {THIRDS}"
    assert [(each.day, each.trip_id) for each in await books.expenses()] == [(day, None)]


async def test_nobody_joins_through_a_draft_until_it_is_saved(chat, ana, books):
    async def names():
        return [member["name"] for member in (await chat.export())["members"]]

    draft = await for_ben_alone(ana)
    await ana.says("for @zed_k @ben", reply_to=draft)
    assert "New to this group: zed_k" in draft.text
    await ana.taps(draft, "Never mind")
    assert (draft.is_deleted, await names()) == (True, ["Ana", "Ben", "Cleo"])

    draft = await for_ben_alone(ana)
    await ana.says("for @zed_k @ben", reply_to=draft)
    await ana.taps(draft, "Save")
    assert await books.nets() == {"Ana": 3000, "Ben": -1500, "zed_k": -1500}


async def test_change_sets_the_payer_sharers_amount_and_kind(chat, ana, books):
    draft = await for_ben_alone(ana)
    before = draft.snapshot()
    for label in ("Change", "Who paid", "Cleo", "Change", "Who shares", "Ben"):
        await ana.taps(draft, label)
    assert draft.buttons == ["⬜ Ana", "⬜ Ben", "⬜ Cleo", "‹ Back"]
    for label in ("Ana", "Cleo", "Back", "Change", "Kind", "refund", "Change", "Amount"):
        await ana.taps(draft, label)
    prompt = chat.last
    assert "amount" in (await ana.says("lots", reply_to=prompt)).text
    await ana.says("45", reply_to=prompt)
    assert "Cleo got €45.00 back" in draft.text
    assert "has just changed" in (await ana.taps(before, "Save")).text
    await ana.taps(draft, "Save")
    assert await books.nets() == {"Ana": 2250, "Cleo": -2250}


async def test_a_draft_can_become_a_debt_or_a_repayment(chat, ana, ben, books):
    draft = await for_ben_alone(ana)
    for label in ("Change", "Kind", "debt", "Change", "Who owes", "Ana", "Save"):
        await ana.taps(draft, label)
    assert "Ana owes Ben €30.00" in draft.text

    draft = await for_ben_alone(ana)
    for label in ("Change", "Kind", "repayment", "Save"):
        await ana.taps(draft, label)
    assert (draft.is_deleted, chat.last.mentions) == (True, [ben.id])
    assert await books.nets() == {"Ana": -3000, "Ben": 3000}
    await ben.taps(chat.last, "Confirm")
    assert await books.nets() == {}


async def test_parts_that_stop_adding_up_cannot_be_saved_until_they_do(ana, books):
    draft = await ana.says(UNSURE)
    await ana.says("for @ben=20 @cleo=10", reply_to=draft)
    await ana.says("36", reply_to=draft)
    assert "€6.00 is missing" in draft.text
    assert draft.buttons == ["✏️ Change", "Never mind"]
    await ana.says("for @ben=20 @cleo", reply_to=draft)
    await ana.taps(draft, "Save")
    assert await books.nets() == {"Ana": 3600, "Ben": -2000, "Cleo": -1600}


async def test_talk_in_reply_to_a_draft_changes_nothing_and_a_photo_is_its_receipt(ana, ben):
    draft = await ana.says(UNSURE)
    text = draft.text
    assert await ben.says("45", reply_to=draft) is None
    assert "Tap Save" in (await ana.says("yes", reply_to=draft)).text
    await ana.sends_photo(reply_to=draft)
    assert draft.text == text
    await ana.taps(draft, "for everyone")
    assert "📎 Receipt" in draft.buttons


async def test_one_line_of_several_is_changed_and_all_are_saved_together(ana, books):
    draft = await ana.says("/add 12 taxi\n30 gift for Ben")
    for label in ("Change", "taxi", "Who paid", "Cleo"):
        await ana.taps(draft, label)
    assert await books.titles() == []
    await ana.taps(draft, "Save")
    assert "2 expenses" in draft.text
    assert "#1 taxi: €12.00, paid by Cleo" in draft.text


@pytest.mark.parametrize(
    ("label", "shares"),
    [("for Ben", "Ben 3600"), ("for everyone", "Ana 1200, Ben 1200, Cleo 1200")],
)
async def test_an_edit_keeps_the_reading_that_was_saved(ana, books, label, shares):
    await ana.taps(await ana.says(UNSURE), label)
    await ana.edits(ana.last_message, "/add 36 gift for Ben")
    assert (await books.latest()).endswith(f"Ana 3600 > {shares}")


async def test_an_edit_that_raises_a_doubt_changes_nothing_until_it_is_saved(ana, books):
    await ana.says("/add 30 gift")
    question = await ana.edits(ana.last_message, UNSURE)
    assert "I haven’t changed #1 yet" in question.text
    assert await books.latest() == f"3000 EUR gift: Ana 3000 > {THIRDS}"
    await ana.taps(question, "for Ben")
    assert await books.latest() == "3000 EUR gift: Ana 3000 > Ben 3000"


async def test_made_up_buttons_change_no_draft(ana):
    draft = await ana.says(UNSURE)
    text, number = draft.text, draft.button("Change")["callback_data"].split(":")[1]
    for data in ("draft_kind:{}:0:gift", "draft_payer:{}:0:-1", "draft_line:{}:7", "draft:9{}"):
        assert (await ana.taps(draft, data=data.format(number))).show_alert
    assert draft.text == text


async def test_a_draft_takes_the_corrections_that_a_card_takes(ana, books):
    draft = await ana.says("/add 12 taxi\n30 gift for Ben")
    assert "several lines" in (await ana.says("it was 15", reply_to=draft)).text
    await ana.says("the taxi was 15", reply_to=draft)
    await ana.says("taxi without cleo", reply_to=draft)
    await ana.taps(draft, "Save")
    assert "#1 taxi: €15.00, paid by Ana\nfor Ana and Ben" in draft.text

    draft = await ana.says(UNSURE)
    await ana.says("delete this", reply_to=draft)
    assert (draft.is_deleted, len(await books.titles())) == (True, 2)


async def test_a_bill_from_before_a_move_is_offered_by_the_days_lived_there(quits, books):
    await quits.skip_to("2031-03-01T10:00:00+00:00")
    chat = await quits.group("Ana", "Gil")
    ana, gil = chat.people
    await quits.skip_to("2031-06-11T10:00:00+00:00")
    await gil.leaves()
    await (await chat.enters("Hana")).says("/join")
    await quits.skip(days=25)

    draft = await ana.says("/add 180 electricity for june")
    await ana.taps(draft, "Save")
    assert await books.nets() == {"Ana": 9000, "Gil": -3000, "Hana": -6000}
    draft = await ana.says("/add 40 water between 1 and 20 june")
    await ana.taps(draft, "Ignore moving")
    assert (await books.latest()).endswith("> Ana 2000, Hana 2000")


async def test_a_draft_of_the_most_and_longest_lines_is_one_message(chat, ana, books):
    sent = len(chat.bot_messages)
    draft = await ana.says("/add " + f"5 {'🍕' * 150}\n" * 29 + "30 gift for Ben")
    for label in ("Change", "Back", "Save"):
        await ana.taps(draft, label)
    assert (len(chat.bot_messages), len(await books.titles())) == (sent + 1, 30)


async def test_a_draft_gives_the_spare_cent_to_whoever_saving_it_will(desk):
    people = ana, ben, _cleo = await desk.people(3)
    await desk.spend(ana, 1000, people)
    shown = (await desk.run(proposals.divider))(expense(ana, 1000, people))
    await desk.spend(ana, 1000, people)
    assert shown.shares[ben].minor == 334
    assert shown == (await desk.run(expenses.find, 2)).division
