import pytest

from tests.files.formats.files import SHEET_HEADER

TIPPED = f"{SHEET_HEADER},Tip\n2024-03-01,Tea,10,Ana,Ben,2"


async def preview(who, *lines, encoding="utf-8"):
    return await who.sends_file("a.csv", "\n".join(lines).encode(encoding), caption="/import")


async def test_a_column_is_asked_about_shown_and_given_another_role(chat, ana, ben):
    question = await preview(ana, TIPPED)
    assert "“Tip”" in question.text
    await ana.taps(question, "Leave it out")
    card = chat.last
    assert "Paid by → the payer" in card.text
    assert "Left out: Tip." in card.text
    assert (await ben.taps(card, "Columns")).show_alert

    before = card.snapshot()
    for label in ("Columns", "Tip", "Added to the amount"):
        await ana.taps(card, label)
    assert "Ben owes €12.00" in card.text
    assert (await ana.taps(before, "Import")).show_alert
    await ana.taps(card, "Import")
    assert await chat.nets("EUR") == {"Ana": 1200, "Ben": -1200}


async def test_a_change_of_role_may_raise_a_question_and_keeps_who_is_who(chat, ana):
    card = await preview(ana, "Date,Who,Amount,To", "2024-03-01,Annie,10,Ben")
    for label in ("Who is who", "Annie", "Ana", "Columns", "Who"):
        await ana.taps(card, label)
    await ana.taps(card, "Those who share")
    assert "Which column says who paid?" in chat.last.text
    await ana.taps(chat.last, "To: Ben")
    assert card.buttons == []
    await ana.taps(chat.last, "Import")
    assert await chat.nets("EUR") == {"Ana": -1000, "Ben": 1000}


async def test_guessed_letters_are_asked_about_and_a_no_imports_nothing(chat, ana):
    sheet = SHEET_HEADER, '2024-03-01,Oběd,90,Jiří,"Jiří, Ana"'
    assert "look right" not in (await preview(ana, *sheet)).text
    card = await preview(ana, *sheet, encoding="cp1250")
    assert "Do the names look right? Jiří" in card.text
    before = card.snapshot()
    await ana.taps(card, "No, the letters are wrong")
    assert "UTF-8" in card.text
    assert (await ana.taps(before, "Import")).show_alert
    await ana.taps(await preview(ana, *sheet, encoding="cp1250"), "Import")
    assert await chat.nets("EUR") == {"Ana": -4500, "Jiří": 4500}


async def test_the_year_that_was_assumed_can_be_changed(chat, ana):
    card = await preview(ana, SHEET_HEADER, "16 Jun,Tea,10,Ana,Ben")
    earlier = next(label for label in card.buttons if "📅" in label)
    await ana.taps(card, earlier)
    await ana.taps(card, "Import")
    assert (await chat.export())["expenses"][0]["date"] == f"{earlier[-4:]}-06-16"


async def test_a_preview_that_passed_over_a_column_asks_before_it_imports(quits, chat, ana):
    await ana.taps(await preview(ana, TIPPED), "Leave it out")
    card = chat.last
    # As the first release stored it.
    await quits.sql("UPDATE imports SET facts = jsonb_set(facts, '{answers}', '{}') RETURNING id")
    await ana.taps(card, "Import")
    await ana.taps(chat.last, "Added to the amount")
    card = chat.last
    assert await chat.nets("EUR") == {}
    await ana.taps(card, "Import")
    assert await chat.nets("EUR") == {"Ana": 1200, "Ben": -1200}


@pytest.mark.parametrize("more", ["", ",payer_active"], ids=["ihatemoney", "cospend"])
async def test_a_weight_that_the_app_left_out_can_be_given(chat, ana, more):
    header = f"what,amount,date,payer_name,payer_weight,owers{more}"
    card = await preview(ana, header, 'Tea,9,2024-03-01,Ana,1,"Ana, Ben"')
    await ana.taps(card, "Weights")
    await ana.taps(chat.last, "Ben")
    prompt = chat.last
    assert "such as" in (await ana.says("lots", reply_to=prompt)).text
    await ana.says("2", reply_to=prompt)
    await ana.taps(chat.last, "Import")
    assert await chat.nets("EUR") == {"Ana": 600, "Ben": -600}
