import json

import pytest

from tests.collections.checklist import marked
from tests.collections.test_stories import NAMES, plan_of
from tests.merges.test_upgrade import hide_the_upgrade, notify


@pytest.fixture(autouse=True)
async def audited(quits):
    yield
    assert await quits.audit() == {}


async def test_a_line_stays_out_of_the_plan_and_of_other_payments(chat, ana, ben, cleo):
    await cleo.says("/add 30 taxi for @ben")
    await ana.says("/add 20 lunch for @ben")
    card = await ana.says("/collect 20 each from everyone for shirts")
    assert await chat.nets("EUR") == {"Ana": 6000, "Ben": -7000, "Cleo": 1000}
    assert await plan_of(chat) == {("Ben", "Ana", 2000, "EUR"), ("Ben", "Cleo", 3000, "EUR")}
    assert "for shirts, €20.00 a person: Ben and Cleo" in (await ben.says("/settle")).text
    assert "Record anyway" in str((await ben.says("/paid @ana 40")).buttons)

    question = await ben.says("/paid @ana 20")
    await ben.taps(question, "No, it is something else")
    lunch = chat.last
    assert "Ben" in marked(card, "⬜")
    await ben.taps(await ben.says("/paid @ana 20"), "Yes")
    assert "⏳ Ben" in card.text
    assert "€20.00" in lunch.text
    await ana.taps(lunch, "Confirm")
    assert "⏳ Ben" in card.text

    # Cleo is owed money on balance, and still pays her line.
    await cleo.taps(await cleo.says("/paid 20 for the shirts"), "Yes")
    assert (await cleo.taps(card, "I paid")).show_alert
    await ana.taps(card, "Confirm all")
    assert await chat.nets("EUR") == {"Ben": -3000, "Cleo": 3000}


async def test_its_total_is_asked_about_with_or_without_the_organisers_line(chat, ana):
    await ana.says("/collect 20 shirts")
    for total in (60, 40):
        question = await ana.says(f"/add {total} printing")
        assert "already recorded as expense #1" in question.text
    assert len((await chat.export())["expenses"]) == 1
    await ana.taps(question, "Save")
    assert len((await chat.export())["expenses"]) == 2
    assert "second collection" in (await ana.says("/collect 20 shirts")).text


async def test_an_edit_asks_for_the_new_amount_and_a_void_hands_payments_back(chat, ana, ben, cleo):
    card = await ana.says("/collect 20 shirts")
    command, old = ana.last_message, card.snapshot()
    await ana.taps(await ana.says("/received @ben 20"), "Yes")
    notice = await ana.edits(command, "/collect 25 club shirts")
    assert notice.mentions == [ben.id, cleo.id]
    assert "Ben: €5.00 still to pay" in card.text
    assert "amount has changed" in (await cleo.taps(old, "I paid")).text
    assert "is a collection" in (await ana.says("/edit 1 paid by @ben")).text

    await cleo.taps(card, "I paid")
    await ana.says("/void 1")
    await ana.taps(card, "Confirm all")
    assert await plan_of(chat) == {("Ana", "Ben", 2000, "EUR"), ("Ana", "Cleo", 2500, "EUR")}


async def test_people_come_and_go_without_changing_anyone_elses_line(chat, ana, ben, cleo):
    card = await ana.says("/collect 20 shirts")
    dev = await chat.enters("Dev")
    assert "€20.00 to Ana for shirts" in (await dev.says("/join")).text
    await (await chat.enters("Eli")).taps(card, "I paid")
    await cleo.taps(card, "Not me")
    assert chat.last.mentions == [ana.id]
    await ana.says("/guest Gus")
    assert "Only Ana" in (await ben.says("/collect add Gus")).text
    await ana.says("/collect add Gus")
    assert "has a payment" in (await ana.says("/collect remove @eli")).text
    owing = dict.fromkeys(["Ben", "Dev", "Eli", "Gus"], -2000)
    assert await chat.nets("EUR") == {"Ana": 8000, **owing}

    merge = await ana.says("/guest Gus = @dev")
    await dev.taps(merge, merge.buttons[0])
    await ben.taps(merge, merge.buttons[0])
    assert await chat.nets("EUR") == {"Ana": 6000, "Ben": -2000, "Dev": -2000, "Eli": -2000}

    assert "can’t close yet" in (await ana.says("/collect close")).text
    await ana.taps(card, "Confirm all")
    await ana.says("/collect close")
    assert await plan_of(chat) == {("Ben", "Ana", 2000, "EUR"), ("Dev", "Ana", 2000, "EUR")}


async def test_a_slip_can_be_taken_back(chat, ana, ben):
    await ana.says("/collect 200 shirts")
    await ana.says("/undo that")
    assert await chat.nets("EUR") == {}

    card = await ana.says("20", reply_to=await ana.says("/collect shirts @ben"))
    assert "€20.00 each for shirts" in card.text
    assert "goes by its own card" in (await ana.says("/request @ben")).text
    assert "not on this list" in (await chat.people[2].taps(card, "I paid")).text
    await ben.taps(card, "I paid")
    await ben.says("/undo that")
    assert "Ben" in marked(card, "⬜")
    await ben.taps(card, "I paid")
    await ana.taps(card, "Confirm all")
    for label in ("More…", "Undo a payment", "Undo: Ben"):
        await ana.taps(card, label)
    assert chat.last.mentions == [ben.id]
    assert "Ben" in marked(card, "⬜")
    assert await plan_of(chat) == set()


async def test_late_payers_get_one_reminder_and_an_expired_claim_still_waits(quits):
    chat = await quits.group(*NAMES[:24])
    ana, ben, cleo, *late = chat.people
    card = await ana.says("/collect 20 shirts")
    await ben.taps(card, "I paid")
    await cleo.taps(card, "I paid")
    before = len(chat.bot_messages)
    await quits.skip(days=1, minutes=5)
    [reminder] = chat.bot_messages[before:]
    assert set(reminder.mentions) == {ana.id, *(person.id for person in late)}
    await late[0].taps(reminder, "I paid")

    await quits.skip(days=8)
    assert len(marked(card, "⏳")) == 3
    assert ben.id not in chat.last.mentions
    await ana.taps(card, "Confirm all")
    assert len(marked(card, "✅")) == 4
    assert (await chat.nets("EUR"))["Ana"] == 20 * 2000


@pytest.mark.parametrize(
    ("typed", "then", "edited", "listed"),
    [
        ("/pot 50", None, "/pot 60 except @cleo", "Ana Ben"),
        ("/pot 50", "Ana", "/pot 60", "Ben Cleo"),
        ("/pot 50 except me", None, "/pot 60", "Ana Ben Cleo"),
        ("/pot 50 @ben", "Ana", "/pot 60", "Ben Cleo"),
        ("/collect 50 hats except @ben", "Cleo", "/collect 60 hats", "Ana Ben"),
        ("/collect 50 hats @ben @cleo", "Ben", "/collect 60 hats @ben @cleo", "Cleo"),
        ("/collect 50 hats @ben", "/collect add @cleo", "/collect 60 hats @ben", "Ben Cleo"),
        ("/collect 50 hats @ben", None, "/collect 60 hats @cleo", "Cleo"),
    ],
)
async def test_an_edit_changes_only_whom_it_edits(chat, ana, typed, then, edited, listed):
    """`then` is a command, or the name of someone who taps Not me."""
    card = await ana.says(typed)
    command, people = ana.last_message, {person.name: person for person in chat.people}
    if then:
        await (people[then].taps(card, "Not me") if then in people else ana.says(then))
    await ana.edits(command, edited)
    assert "€60.00 each" in card.text
    assert marked(card, "✅") + marked(card, "⬜") == listed.split()


async def test_a_keeper_who_gives_nothing_is_not_told_that_their_part_is_in(ana):
    pot = await ana.says("/pot 50 except me")
    assert (await ana.taps(pot, "I paid")).text == "Ana is not on this list."


async def test_a_pot_is_left_out_until_it_closes(chat, ana, ben, cleo):
    assert "No pot is open" in (await ben.says("/add 30 tram from the pot")).text
    await cleo.says("/add 12 coffee for @ben")
    pot = await ana.says("/pot 50")
    assert await chat.nets("EUR") == {"Ben": -1200, "Cleo": 1200}
    await ana.private.says("/payto https://paypal.me/ana")
    link = pot.button("How to pay")["url"].partition("start=")[2]
    await ben.private.says(f"/start {link}")
    assert any("€50.00" in each.text for each in ben.private.chat.bot_messages)
    await ben.taps(pot, "I paid")
    await ana.taps(pot, "Confirm all")

    await ben.says("/add from the pot: 30 tram")
    await ben.edits(ben.last_message, "/add from the pot: 60 tram")
    taxi = await ben.says("/add 10 taxi with @cleo from the pot")
    assert "should hold only" in (await ben.says("it was 100", reply_to=taxi)).text
    snack = await cleo.says("/add 6 snack")
    await cleo.says("sorry, it was from the pot", reply_to=snack)
    assert "Should be left: €24.00" in pot.text
    await cleo.says("paid by @ben", reply_to=snack)
    assert "Should be left: €30.00" in pot.text
    await cleo.taps(snack, "Undo")
    assert "for the pot" in (await cleo.says("/paid 50 into the pot")).text
    assert "Should be left: €30.00" in pot.text
    assert "holds EUR" in (await ben.says("/add 5 usd gum from the pot")).text
    question = await cleo.says("/add 45 museum from the pot")
    assert "should hold only €30.00" in question.text
    await cleo.taps(question, "Record anyway")
    assert "Ana has advanced €15.00" in pot.text
    await ana.taps(chat.last, "Undo")
    assert await plan_of(chat) == {("Ben", "Cleo", 1200, "EUR")}

    await ana.taps(await ana.says("/pot 10"), "Yes")
    assert "Ben: €10.00 still to pay" in pot.text
    assert "still open" in (await ana.private.says("/forgetme")).text
    assert "Only Ana" in (await ben.says("/pot close")).text
    await ana.says("/pot close")
    assert await chat.nets("EUR") == {"Ben": 1300, "Cleo": -1300}
    assert await plan_of(chat) == {("Cleo", "Ben", 1300, "EUR")}
    assert (await cleo.taps(pot, data="collect_pay:1:2")).show_alert


async def under_way(ana, ben, cleo):
    """Ben has paid for the shirts and Cleo says so. Cleo has paid into Ben's pot."""
    await ana.says("/add 9 coffee")
    card = await ana.says("/collect 20 shirts")
    await ben.taps(card, "I paid")
    await ana.taps(card, "Confirm all")
    await cleo.taps(card, "I paid")
    pot = await ben.says("/pot 50")
    await cleo.taps(pot, "I paid")
    await ben.taps(pot, "Confirm all")
    await ana.says("/add 30 tram from the pot")


async def carries_on(chat, ana, ben):
    assert await plan_of(chat) == {("Ben", "Ana", 300, "EUR"), ("Cleo", "Ana", 300, "EUR")}
    cards = {each.text[0]: each for each in chat.bot_messages if "More…" in each.buttons}
    assert "Should be left: €70.00" in cards["🍯"].text
    await ana.taps(cards["📋"], "Confirm all")
    assert "Everyone has paid" in cards["📋"].text
    await ben.says("/pot close")
    assert await chat.nets("EUR") == {"Ana": -400, "Ben": -3300, "Cleo": 3700}


async def test_an_export_restores_them_under_way(quits, chat, ana, ben, cleo):
    await under_way(ana, ben, cleo)
    export = await chat.export()
    new = await quits.group("Ana", "Ben", "Cleo")
    ana, ben, _ = new.people
    preview = await ana.sends_file("books.json", json.dumps(export).encode(), caption="/import")
    await ana.taps(preview, "Import")
    await carries_on(new, ana, ben)


async def test_they_move_with_a_chats_second_id(
    quits, chat, ana, ben, cleo, no_wait_for_upgrade_notice
):
    hide_the_upgrade(quits, chat)
    await chat.upgrades([])
    await ana.says("/currency EUR")
    for person in chat.people:
        await person.says("/join")
    await under_way(ana, ben, cleo)
    known = chat.bot_messages
    notify(quits, chat, "new")
    await quits.settle()
    moved, shirts, pot, call = (each for each in chat.bot_messages if each not in known)
    assert moved.buttons == ["#1", "#2", "#3", "✅ Ben → Ana: €20.00", "✅ Cleo → Ben: €50.00"]
    assert "no change of yours" in (await ana.says("/undo", reply_to=moved)).text
    assert [each.text[0] for each in (shirts, pot, call)] == ["📋", "🍯", "🔔"]
    await carries_on(chat, ana, ben)


@pytest.mark.parametrize(
    ("command", "what"), [("/collect 20 shirts", "shirts"), ("/pot 20", "the pot")]
)
async def test_those_who_leave_within_an_hour_share_one_notice(quits, command, what):
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev", "Eli")
    ana, ben, cleo, dev, _ = chat.people
    card = await ana.says(command)
    await ben.taps(card, "Not me")
    notice = chat.last
    await cleo.taps(card, "Not me")
    assert (chat.last, notice.text) == (notice, f"🙅 Ana, off the list for {what}: Ben and Cleo.")

    await quits.skip(minutes=61)
    await dev.taps(card, "Not me")
    assert (chat.last == notice, chat.last.mentions) == (False, [ana.id])
