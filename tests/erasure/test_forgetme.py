import pytest

from bot.language.values.name_forms import name_rules
from domain.erasure.model.redaction import Redactor


async def forgets(person):
    card = await person.private.says("/forgetme")
    await person.private.taps(card, "Forget me")
    return card.text


async def names_in(chat):
    return [member["name"] for member in (await chat.export())["members"]]


async def test_nothing_of_the_person_is_left_in_any_table_and_the_amounts_stay(
    quits, lived_in, holding
):
    zeb, ana, _ = lived_in.people
    before = await lived_in.export()
    await ana.mutes_bot()
    await zeb.says("/export json")
    await ana.says("/members")
    await ana.says("/add 5 last tea for me")
    await zeb.says("/balance")
    await quits.sql(
        "INSERT INTO inbox (fingerprint, chat_id, payload, state) VALUES ('x', :id, :it, 'parked')",
        id=lived_in.id,
        it='{"message": {"text": "/add 5\\nZ\\u00e9bulon"}}',
    )
    traces = ("zeb", "zéb", "quixote", zeb.id)
    assert (await holding(*traces)).keys() >= {
        *("members", "pay_details", "chats", "drafts", "inbox", "outbox", "statements", "imports"),
        *("expenses", "expense_revisions", "entries", "trips", "bills", "schedules", "searches"),
    }

    assert "I have forgotten you" in await forgets(zeb)
    assert await holding(*traces) == {}

    await ana.adds_bot()
    assert "• …" in lived_in.transcript()
    lived_in.people.remove(zeb)
    after = await lived_in.export()
    assert after["members"][0]["name"] == "Anonymous 1"
    assert after["balances"] == before["balances"]
    assert [e["amount_minor"] for e in after["expenses"]][:-1] == [
        e["amount_minor"] for e in before["expenses"]
    ]
    assert after["expenses"][0]["title"] == "…’s cake"

    await zeb.says("see you all")
    assert await holding(*traces) == {}
    assert "is now called team1" in lived_in.transcript()
    assert "Cleo" in (await ana.says("/add 7 jam for team1")).text
    elsewhere = await quits.group("Ana")
    file = (await ana.says("/export json")).document
    preview = await elsewhere.people[0].sends_file("a.json", file, caption="/import")
    await elsewhere.people[0].taps(preview, "Import")
    assert await elsewhere.nets("EUR") == await lived_in.nets("EUR")
    assert "asked to be forgotten" in (await elsewhere.people[0].says("/edit 1 36")).text
    await elsewhere.people[0].taps(preview, "Undo")
    assert await elsewhere.nets("EUR") == {}


async def test_nothing_gives_someone_who_was_forgotten_a_balance(quits, chat, ana, ben):
    await ana.says("/add 30 pizza")
    await ana.says("/received @ben 10")
    await quits.skip(hours=1)
    await forgets(ben)
    for text in (
        "/edit 1 36",
        "/void 1",
        "/add 8 tea with Anonymous 1",
        "/lent Anonymous 1 5",
        "/repeat monthly from tomorrow 8 tea with Anonymous 1",
        "/guest Anonymous 1",
        "/paid Anonymous 1 5",
        "/received Anonymous 1 5",
    ):
        assert "Anonymous 1 was quits and asked" in (await ana.says(text)).text, text
    assert await chat.nets("EUR") == {"Ana": 1000, "Cleo": -1000}
    await ana.says("/edit 1 on 2026-01-05")
    await ana.says("/add 6 tea")
    assert await chat.nets("EUR") == {"Ana": 1300, "Cleo": -1300}
    assert (await chat.export())["expenses"][0]["earlier_versions"]

    await ben.says("/join")
    await ben.taps(chat.last, "Yes, add Ben")
    assert await chat.nets("EUR") == {"Ana": 1400, "Cleo": -1200, "Ben": -200}


async def test_they_go_where_they_are_quits_and_are_told_where_not(quits, chat, ana, ben, holding):
    flat = await quits.group("Ana", "Ben", title="The flat")
    await flat.people[0].says("/add 30 soap")
    await ben.private.says("/payto paypal.me/benpays")
    assert "own chat" in (await ben.says("/forgetme")).text
    offer = await ben.private.says("/forgetme")
    await ben.private.taps(offer, "Never mind")
    assert await holding("benpays")

    told = await forgets(ben)
    assert "In Friends your amounts are now anonymous" in told
    assert "The flat\n• You owe €15.00" in told
    assert await holding("benpays") == {}
    assert await names_in(chat) == ["Ana", "Anonymous 1", "Cleo"]
    assert await flat.nets("EUR") == {"Ana": 1500, "Ben": -1500}
    assert "€15.00" in (await ben.private.says("/balance")).text

    await ana.says("/add 30 pizza")
    assert await chat.nets("EUR") == {"Ana": 1500, "Cleo": -1500}
    await ben.says("/join")
    assert await names_in(chat) == ["Ana", "Anonymous 1", "Cleo", "Ben"]


async def test_nothing_open_undoable_or_repeating_loses_its_person(quits, chat, ana, ben):
    async def stays_because(reason):
        assert reason in await forgets(ben)
        assert "Ben" in await names_in(chat)

    await ana.says("/add 20 taxi with @ben")
    claim = await ben.says("/paid @ana 10")
    await ben.says("/add 20 lunch with @ana")
    await stays_because("A payment of yours is still open")
    await ana.says("/add 20 taxi with @ben")
    await ana.taps(claim, "Confirm")
    await stays_because("can be undone until")
    await quits.skip(minutes=31)

    await ana.says("/add 2 gum with @ben")
    await ana.says("/forgive @ben 1")
    await stays_because("can be undone until")
    await quits.skip(minutes=31)

    bill = await ana.says("/bill dinner\npasta 12")
    await ben.taps(bill, "pasta")
    await stays_because("The bill “dinner” is still open")
    await ana.taps(bill, "Discard")
    await ana.taps(chat.last, "Yes")

    rent = await ana.says("/repeat monthly from tomorrow 900 rent")
    await stays_because("“rent”, which repeats")
    await ana.taps(rent, "Stop")
    assert "I have forgotten you" in await forgets(ben)
    assert "Ben" not in await names_in(chat)


async def test_a_tap_forgets_them_only_where_its_message_said(quits, chat, ana, ben):
    expense = await ana.says("/add 30 pizza")
    offer = await ben.private.says("/forgetme")
    await ana.taps(expense, "Undo")
    assert (await ben.private.taps(offer, "Forget me")).show_alert
    assert "Ben" in await names_in(chat)
    await ben.private.taps(offer, "Forget me")
    assert "Ben" not in await names_in(chat)


async def test_an_earlier_message_is_not_run_again_by_a_reaction_or_an_edit(chat, ana, ben):
    await ana.says("/add 20 taxi with @ben")
    command = ana.last_message
    await ben.says("/add 20 lunch with @ana")
    await forgets(ben)
    assert await ana.edits(command, "/add 20 taxi with @ben") is None
    assert "changed nothing" in (await ana.edits(command, "/add 25 taxi with @ben")).text
    assert (await chat.nets("EUR"), len(await names_in(chat))) == ({}, 3)


async def test_an_open_question_about_them_is_dropped_even_if_their_name_is_a_word(quits):
    chat = await quits.group("Ana", "Bill")
    ana, bill = chat.people
    question = await ana.says("/add taxi 20 or 25 cant remember")
    assert "Bill" in question.text
    await forgets(bill)
    assert ("recorded nothing" in question.text, question.buttons) == (True, [])


async def test_a_file_that_only_names_their_id_forgets_them_too(quits, chat, ana, ben, holding):
    other = await quits.group("Ana", title="Copy")
    file = (await ana.says("/export json")).document
    preview = await other.people[0].sends_file("a.json", file, caption="/import")
    await other.people[0].taps(preview, "Import")
    assert "Friends and Copy" in await forgets(ben)
    assert await holding('"ben"', ben.id) == {}


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("Ben Novak", "Ben's cake, for BEN NOVAK (@ben_n)", "…'s cake, for … (…)"),
        ("Ben Novak", "bench in Benin, ben_n", "bench in Benin, …"),
        ("Ben Novak", "Novak’s tea", "Novak’s tea"),
        ("Ben", "bens taxi", "… taxi"),
        ("Ben de Vries", "café de Vries, VRIES", "café de …, …"),
        ("Ben Brown", "brown rice, Brown's tea", "brown rice, … tea"),
        ("Маша Иванова", "подарок Ивановой", "подарок …"),
        ("José", "jose’s and Jose\u0301’s", "…’s and …’s"),
        ("🌸 Ben 🌸", "ben", "…"),
        ("Бен", "такси с Беном, бензин", "такси с …, бензин"),
        ("Маша", "подарок Маше, машина", "подарок …, машина"),
        ("Bill Smith", "gas bill, Bill's tea, Bill Smith", "gas bill, … tea, …"),
        ("May", "May rent", "May rent"),
        ("rent", "rent", "rent"),
        ("Ana Silva", "Ana’s tea, Ana Silva’s tea", "Ana’s tea, …’s tea"),
    ],
)
def test_a_name_is_taken_out_where_it_is_no_other_word_and_nobody_elses(name, text, left):
    assert Redactor.of([name], ["ben_n"], ["Ana Novak"], name_rules("en")).redact(text) == left


@pytest.mark.parametrize(
    ("team", "is_theirs"),
    [("bens", True), ("ana_and_ben", True), ("thequixotes", True), ("bench", False)],
)
def test_a_team_is_theirs_if_its_name_holds_theirs(team, is_theirs):
    redactor = Redactor.of(["Ben Quixote"], [], ["Ana"], name_rules("en"))
    assert redactor.is_in_compound(team) is is_theirs
