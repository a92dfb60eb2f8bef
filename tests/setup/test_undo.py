import pytest

from bot.routes import ROUTES

UNDO = "@quits_bot undo"


async def test_a_bare_undo_shows_the_change_and_waits_for_a_tap(chat, ana, ben):
    await ana.says("/add 90 hotel")
    sheet = b"Date,Description,Category,Cost,Currency,Ana,Ben\n2026-01-05,Bus,General,20,EUR,10,-10"
    for change, shown in (
        (lambda: ana.says("/add 30 pizza"), "#2 pizza: €30.00"),
        (lambda: ana.says("/received @ben 5"), "Ben → Ana: €5.00"),
        (lambda: ana.says("/forgive @ben 1"), "write-off"),
        (lambda: imports(ana, sheet), "import"),
    ):
        before = await chat.nets("EUR")
        await change()
        after = await chat.nets("EUR")
        question = await ana.says("/undo")
        assert shown in question.text
        assert await chat.nets("EUR") == after != before
        await ana.taps(question, "Undo")
        assert await chat.nets("EUR") == before

    bill = await ben.says("/bill dinner\npasta 12")
    await ben.taps(await ben.says("/undo"), "Undo")
    assert "discarded" in bill.text
    card = await ben.says("/add 3 gum")
    await ben.says("/undo")
    await ben.says("/undo last")
    assert "Undone" in card.text


async def imports(person, sheet):
    await person.taps(await person.sends_file("a.csv", sheet, caption="/import"), "Import")


async def test_undo_takes_back_my_last_change_and_asks_before_an_earlier_one(quits, chat, ana, ben):
    assert "no recent change" in (await ana.says(UNDO)).text
    await ana.says("/add 30 pizza")
    await ana.says("/edit 1 60 except @cleo")
    await ben.says("/add 3 gum")
    await ana.says("/balance")
    await ana.says(UNDO)
    update = quits.world.updates.last
    await quits.sql("DELETE FROM inbox")
    quits.world.updates.redeliver(update, new_id=True)
    await quits.settle()
    assert await chat.nets("EUR") == {"Ana": 1900, "Ben": -800, "Cleo": -1100}

    question = await ana.says(UNDO)
    seen = question.snapshot()
    assert "#1 pizza" in question.text
    assert (await ben.taps(seen, "Undo")).show_alert
    await ana.taps(seen, "Undo")
    assert (await ana.taps(seen, "Undo")).show_alert
    assert await chat.nets("EUR") == {"Ana": -100, "Ben": 200, "Cleo": -100}


@pytest.mark.parametrize("is_private", [False, True])
async def test_the_question_of_undo_goes_with_either_answer(chat, ana, ben, is_private):
    await ana.says("/add 30 pizza")
    asker = ana.private if is_private else ana
    question = await asker.says("/undo")
    assert is_private or (await ben.taps(question, "Never mind")).show_alert
    said = len(chat.bot_messages)
    await asker.taps(question, "Never mind")
    assert (question.is_deleted, len(chat.bot_messages)) == (True, said - (not is_private))
    assert (await chat.nets("EUR"))["Ana"] == 2000

    question = await asker.says("/undo")
    await asker.taps(question, "Undo")
    assert (question.is_deleted, await chat.nets("EUR")) == (True, {})


async def test_undo_asks_if_the_change_is_old_or_another_came_after_it(quits, chat, ana):
    await ana.says("/add 30 pizza\n6 tea")
    await ana.says("/timezone Europe/Prague")
    assert (await ana.says(UNDO)).buttons == ["↩️ Undo", "Never mind"]
    await ana.says("/add 3 gum")
    await quits.skip(hours=2)
    assert "#3 gum" in (await ana.says(UNDO)).text
    assert (await chat.nets("EUR"))["Ana"] == 2600


async def test_undo_loses_nobodys_later_change(chat, ana, cleo):
    card = await ana.says("/add 30 pizza")
    await ana.says("/edit 1 36")
    await cleo.taps(card, "Not me")
    assert "changed again since" in (await ana.says(UNDO)).text
    assert await chat.nets("EUR") == {"Ana": 1800, "Ben": -1800}
    await cleo.says(UNDO)
    assert await chat.nets("EUR") == {"Ana": 2400, "Ben": -1200, "Cleo": -1200}


async def test_undo_takes_back_each_kind_of_change_as_its_button_would(quits, chat, ana, ben):
    await ana.says("/add 90 hotel")
    await ana.says("/add 300 czk tram")

    async def state():
        export = await chat.export()
        waiting = [each for each in export["settlements"] if each["state"] != "cancelled"]
        return export["balances"], [each for each in waiting if not each["reversed"]]

    before = await state()
    for person, text in (
        (ana, "/void 1"),
        (ana, "/add 3 gum\n6 tea"),
        (ben, "/paid @ana 10 eur"),
        (ana, "/received @ben 11 eur"),
        (ana, "/request @ben 12 eur"),
        (ana, "/forgive @ben 1 eur"),
        (ana, "/repeat monthly 900 rent"),
    ):
        await person.says(text)
        assert await state() != before, text
        assert await person.says(UNDO), text
        assert await state() == before, text

    assert "rent" not in (await ana.says("/repeat")).text.partition("/repeat")[0]

    await ana.taps(await ana.says("/convert CZK 0.04"), "Confirm")
    await ana.says(UNDO)
    assert await state() == before
    await ana.says("/trip Prague CZK")
    await ana.says(UNDO)
    assert "€3.00" in (await ana.says("/add 3 gum")).text

    claim = await ben.says("/paid @ana 5 eur")
    await quits.skip(minutes=31)
    assert "too late" in (await ben.says(UNDO)).text
    assert any("Confirm" in label for label in claim.buttons)


async def test_an_undo_of_several_steps_is_one_message(chat, ana):
    async def undone():
        count = len(chat.bot_messages)
        answer = await ana.says(UNDO)
        assert len(chat.bot_messages) == count + 1
        return answer.text

    await ana.says("/repeat monthly 90 rent")
    assert (
        await undone() == "Ana took back the repeating expense rent.\nAna undid #1 rent (€90.00)."
    )
    await ana.says("/repeat monthly power")
    assert await undone() == "Ana took back the repeating expense power."
    await ana.says("/add 300 czk tram")
    await ana.taps(await ana.says("/convert CZK 0.04"), "Confirm")
    assert (await undone()).startswith("💱 Ana undid the conversion")
    await imports(ana, b"Date,Title,Amount,Paid by,Shared by\n2026-01-05,Bus,20,Ana,Ben")
    assert (await undone()).startswith("↩️ Ana undid the import")


async def test_undo_in_a_reply_is_about_that_card(chat, ana, ben):
    card = await ana.says("/add 30 pizza")
    claim = await ben.says("/paid @ana 10")
    await ben.says("/add 3 gum")
    await ben.says("/undo", reply_to=claim)
    assert "Cancelled" in claim.text
    news = await ana.says("/edit 1 60")
    await ana.says("undo", reply_to=news)
    assert (await chat.nets("EUR"))["Ana"] == 1900
    await ana.says("/undo", reply_to=card)
    await ben.says("/undo 2")
    assert await chat.nets("EUR") == {}

    await ana.says("/add 30 pizza")
    write_off = await ana.says("/forgive @ben 1")
    assert "tap Undo" in (await ana.says("it was 2", reply_to=write_off)).text
    await ana.says("undo", reply_to=write_off)
    assert (await chat.nets("EUR"))["Ben"] == -1000


def test_the_buttons_that_logged_changes_hold_still_exist():
    assert {name for name, route in ROUTES.in_group.items() if route.undoes} >= {
        "undo_change", "unaway", "unforgive", "convert_undo", "import_undo", "keep_books",
        "bill_drop",
    }  # fmt: skip


async def test_what_its_own_button_has_undone_is_not_offered_again(ana):
    await ana.says("/add 300 czk pizza")
    sheet = b"Date,Title,Amount,Paid by,Shared by\n2026-01-05,Bus,20,Ana,Ben"
    for preview, label in (
        (lambda: ana.sends_file("trip.csv", sheet, caption="/import"), "Import"),
        (lambda: ana.says("/convert CZK 0.04"), "Confirm"),
    ):
        card = await preview()
        await ana.taps(card, label)
        await ana.taps(card, "Undo")
        question = await ana.says("/undo last")
        assert "Shall I?\n#1 pizza" in question.text
