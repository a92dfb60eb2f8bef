"""An import, a Not me and an erasure, made before it was known which group the chat had been."""

import json

import pytest

from tests.merges.test_upgrade import hide_the_upgrade, in_new_chat, notify

pytestmark = pytest.mark.usefixtures("no_wait_for_upgrade_notice")

VILLA = "Date,Description,Category,Cost,Currency,Ana,Ben,Cleo\n"
VILLA += (
    "2024-01-02,Villa,Rent,90,EUR,60,-30,-30\n2024-01-04,Ben paid Ana,Payment,10,EUR,-10,10,0\n"
)
BOAT = "2024-01-05,Boat,General,30,EUR,-10,-10,20\n"


async def preview(person, rows):
    return await person.sends_file("flat.csv", rows.encode(), caption="/import")


async def imports(person, rows):
    card = await preview(person, rows)
    await person.taps(card, "Import")
    return card


@pytest.fixture
def gap(quits, chat, ana, ben):
    """Ana and Ben get new books, in which Cleo has not been seen."""

    async def begin():
        hide_the_upgrade(quits, chat)
        await chat.upgrades([])
        await ana.says("/currency EUR")
        await ana.says("/join")
        await ben.says("/join")

    return begin


@pytest.fixture
def notice(quits, chat):
    async def arrives():
        notify(quits, chat, "new")
        await quits.settle()

    return arrives


@pytest.mark.parametrize("pizza", [0, 100])
async def test_an_import_comes_along_with_its_edits_and_its_undo(chat, ana, gap, notice, pizza):
    if pizza:
        await ana.says("/add 1 pizza for @cleo")
    await gap()
    card = await imports(ana, VILLA + BOAT)
    await ana.says("/edit 2 60")
    await notice()

    assert await chat.nets("EUR") == {"Ana": 3000 + pizza, "Ben": -4000, "Cleo": 1000 - pizza}
    assert [each["name"] for each in (await chat.export())["members"]] == ["Ana", "Ben", "Cleo"]
    assert "here already" in (await preview(ana, VILLA + BOAT)).text
    await ana.taps(card, "Undo")
    assert await chat.nets("EUR") == ({"Ana": pizza, "Cleo": -pizza} if pizza else {})


async def test_only_the_rows_that_the_old_books_lack_come_along(chat, ana, gap, notice):
    await imports(ana, VILLA)
    await ana.says("/edit 1 cabin")
    await gap()
    card = await imports(ana, VILLA.replace("60,-30,-30", "60,-30.01,-29.99") + BOAT)
    await notice()
    assert await chat.nets("EUR") == {"Ana": 4000, "Ben": -3000, "Cleo": -1000}
    await ana.taps(card, "Undo")
    assert await chat.nets("EUR") == {"Ana": 5000, "Ben": -2000, "Cleo": -3000}


async def test_the_groups_own_export_restored_in_the_gap_adds_nothing(chat, ana, ben, gap, notice):
    await ana.says("/trip Oslo")
    await ana.says("/guest Gus")
    await ana.says("/add 40 pizza")
    await ana.says("/trip end")
    await ana.says("/trip Rome")
    await ana.says("/repeat monthly 400 rent")
    await ana.says("/received @ben 4")
    await ben.says("/paid @ana 3")
    before = await chat.export()
    await gap()
    await ana.taps(
        await ana.sends_file("q.json", json.dumps(before).encode(), caption="/import"), "Import"
    )
    await notice()
    after = await chat.export()
    assert {key for key in before if before[key] != after[key]} == set()


@pytest.mark.parametrize(("is_known", "left"), [(False, {}), (True, {"Ana": 5000, "Ben": -2000})])
async def test_a_conversion_covers_the_rows_that_came_along(chat, ana, gap, notice, is_known, left):
    crowns = VILLA.replace("EUR", "CZK")
    if is_known:
        await imports(ana, crowns)
    await gap()
    await imports(ana, crowns)
    await ana.taps(await ana.says("/convert CZK 0.1"), "Confirm")
    await notice()
    assert left.items() <= (await chat.nets("CZK")).items()
    converted = {} if is_known else {"Ana": 500, "Ben": -200, "Cleo": -300}
    assert (await chat.nets("EUR"), bool(await chat.nets("CZK"))) == (converted, is_known)


async def test_a_preview_is_shown_again_with_the_old_books_people(chat, ana, gap, notice):
    await gap()
    card = await preview(ana, VILLA)
    await notice()
    assert "Check the new one" in (await ana.taps(card, "Import")).text
    await ana.taps(card, "Import")
    assert await chat.nets("EUR") == {"Ana": 5000, "Ben": -2000, "Cleo": -3000}
    assert len((await chat.export())["members"]) == 3


async def test_a_not_me_still_waits_for_its_payer(chat, ana, ben, gap, notice):
    await ana.says("/add 3 gum for me")
    await gap()
    card = await ana.says("/add 30 pizza")
    await ana.says("/received @ben 1")
    await ben.taps(card, "Not me")
    stale = chat.last.snapshot()
    await notice()
    assert (await ana.taps(stale, stale.buttons[0])).show_alert
    [question] = in_new_chat(chat, "#2 pizza was not for them")
    await ana.taps(question, "Agree")
    assert await chat.nets("EUR") == {"Ana": 1400, "Ben": 100, "Cleo": -1500}


@pytest.mark.parametrize("is_stopped", [False, True])
async def test_an_erasure_starts_anew_for_all_the_books(quits, chat, ana, gap, notice, is_stopped):
    await ana.says("/add 30 pizza")
    await gap()
    await ana.says("/add 4 tea")
    await ana.taps(await ana.says("/erase"), "Erase the books")
    await quits.skip(days=2)
    if is_stopped:
        await ana.says("/erase stop")
    await notice()
    export = json.loads([card for card in chat.bot_messages if card.document][-1].document)
    assert len(export["expenses"]) == (1 if is_stopped else 2)
    await quits.skip(days=6)
    assert await quits.sql("SELECT FROM expenses")
    await quits.skip(days=1)
    assert bool(await quits.sql("SELECT FROM expenses")) == is_stopped


async def test_a_repeating_expense_is_held_up_once_for_a_leaver(quits, chat, ana, ben, notice):
    hide_the_upgrade(quits, chat)
    await chat.upgrades([])
    await ben.says("/join")
    await ana.says("/repeat monthly from next month 30 EUR cleaning for @ben")
    await ben.taps(await ben.says("/leave"), "Yes")
    seen = len(chat.bot_messages)
    await notice()
    assert not [each for each in chat.bot_messages[seen:] if "cleaning" in each.text]

    await ben.says("/join")
    await quits.skip(days=32)
    assert (await chat.nets("EUR"))["Ben"] <= -3000


async def test_a_wallet_comes_along_with_what_its_partners_paid_each_other(
    chat, ana, ben, gap, notice
):
    await ana.says("/add 30 pizza")
    await gap()
    await ana.says("/currency EUR")
    await ana.says("/add 4 tea for @ben")
    await ana.says("/received @ben 4")
    await ben.taps(await ana.says("/wallet @ben"), "Join the wallet")
    await notice()
    assert "Ana and Ben are owed €10.00" in (await ana.says("/balance")).text


async def test_a_waiting_date_and_a_bills_counts_come_along(chat, ana, ben, gap, notice):
    await ana.says("/add 30 pizza")
    await gap()
    await ana.says("/repeat monthly gas for me 40% Ben 60%")
    bill = await ana.says("/bill pub\n6 beers 30 me 4 Ben 1")
    await notice()
    await ana.taps(await ana.says("/repeat gas"), "Amount for")
    await ana.says("50", reply_to=chat.last)
    assert await chat.nets("EUR") == {"Ana": 5000, "Ben": -4000, "Cleo": -1000}
    await ben.taps(bill, "6 beers")
    await ana.taps(bill, "Close the bill")
    assert await chat.nets("EUR") == {"Ana": 6000, "Ben": -5000, "Cleo": -1000}


async def test_one_message_lists_what_has_moved_and_opens_each(chat, ana, gap, notice):
    await ana.says("/add 3 gum")
    await gap()
    for command in ("/add 30 pizza", "/add 60 taxi", "/received @ben 5"):
        await ana.says(command)
    count = len(chat.bot_messages)
    await notice()

    [told] = chat.bot_messages[count:]
    assert told.buttons == ["#2", "#3", "✅ Ben → Ana: €5.00"]
    for label in ("#3", "Ben → Ana"):
        await ana.taps(told, label)
        await ana.taps(chat.last, "Undo")
    assert await chat.nets("EUR") == {"Ana": 2200, "Ben": -1100, "Cleo": -1100}
