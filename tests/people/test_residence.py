from datetime import date

import pytest

from domain.core.model.members import Member, Standing
from domain.core.model.periods import Period
from domain.people.model.residence import MembershipChange, Residence

JUNE = Period(date(2026, 6, 1), date(2026, 6, 30))


def history(text):
    """`1+0401 2-0602`: member 1 joins on 1 April, and member 2 leaves on 2 June."""
    return [
        MembershipChange(int(each[0]), date(2026, int(each[2:4]), int(each[4:])), each[1] == "+")
        for each in text.split()
    ]


@pytest.mark.parametrize(
    ("changes", "days"),
    [
        ("1+0401 2+0611", 20),
        ("1+0401 2+0401 2-0611", 10),
        ("1+0401 2+0401 2-0611 2+0621", 20),
        ("1+0401 2+0701", 0),
        # A new group, and one in which a room has already come free.
        ("1+0605 2+0611", 30),
        ("1+0605 3+0605 2+0611 3-0611", 20),
        # Imported members have no day of joining.
        ("1+0401", 30),
        ("1+0401 2-0611", 10),
    ],
)
def test_the_days_lived_in_june(changes, days):
    assert JUNE.days_outside(Residence(history(changes)).gaps(Member(2, "Hana"))) == days


@pytest.mark.parametrize(
    ("changes", "standing", "united"),
    [
        ("1+0401 2+0601", Standing.ACTIVE, "2+0401"),
        ("1+0401 1-0501 2+0601", Standing.LEFT, "2+0401 2-0501 2+0601"),
        ("2+0601", Standing.ACTIVE, ""),
    ],
)
def test_a_merged_guest_lived_there_whenever_either_did(changes, standing, united):
    gus, kim = Member(1, "Gus", standing=standing), Member(2, "Kim")
    assert Residence(history(changes)).united(gus, kim) == history(united)


async def test_a_merged_guests_days_away_still_count(quits):
    await quits.skip_to("2026-07-01T10:00Z")
    chat = await quits.group("Ana", "Kim")
    ana, kim = chat.people
    await ana.says("/guest Gus")
    await ana.says("/away Gus 1-20 june")
    await ana.says("/add 280 power from 1 june to 30 june")
    card = await ana.says("/guest Gus = @kim")
    await ana.taps(card, "Confirm")
    await kim.taps(card, "Confirm")
    # 30 days and 10.
    assert await chat.nets("EUR") == {"Ana": 7000, "Kim": -7000}


async def test_a_bill_is_offered_by_the_days_lived_there_also_after_a_restore(quits):
    await quits.skip_to("2026-04-01T10:00Z")
    chat = await quits.group("Ana", "Gil")
    ana, gil = chat.people
    await quits.skip(days=3)
    await (await chat.enters("Ben")).says("/join")
    assert "Undo" in str((await ana.says("/add 30 water from 1 apr to 4 apr")).buttons)
    await ana.says("/void 1")
    await quits.skip_to("2026-06-02T10:00Z")
    await gil.leaves()
    await (await chat.enters("Hana")).says("/join")
    await quits.skip_to("2026-06-25T10:00Z")
    await ana.says("/trip Home")
    export = (await ana.says("/export json")).document
    restored = await quits.group("Ana", title="Again")
    preview = await restored.people[0].sends_file("quits.json", export, caption="/import")
    await restored.people[0].taps(preview, "Import")

    for flat in (chat, restored):
        draft = await flat.people[0].says("/add 180 electricity from 25 apr to 20 jun")
        assert await flat.nets("EUR") == {}
        await flat.people[0].taps(draft, "Save")
        assert await flat.nets("EUR") == {"Ana": 12000, "Ben": -6000, "Gil": -4000, "Hana": -2000}

    assert "earlier" not in (await ana.says("/guest Jo")).text
    # Only the day on which Hana lived there comes off.
    await ana.taps(await ana.says("/away Hana 1-2 june"), "Share again")
    [*_, bill] = (await chat.export())["expenses"]
    assert sorted(each["days"] for each in bill["split"]["sharers"]) == [18, 38, 57, 57]


BILL = "/add 180 electricity from 25 apr to 20 jun"
BY_DAYS = {"Ana": 12000, "Ben": -6000, "Gil": -4000, "Hana": -2000}


async def test_a_room_can_change_hands_on_a_groups_first_day(quits):
    await quits.skip_to("2026-06-02T10:00Z")
    chat = await quits.group("Ana", "Ben", "Gil", "Kim")
    ana, _, gil, kim = chat.people
    # Kim had joined by a slip.
    await kim.leaves()
    await ana.says("/add 3 soap")
    await ana.says("/void 1")
    await gil.leaves()
    await (await chat.enters("Hana")).says("/join")
    await ana.taps(await ana.says(BILL), "Save")
    assert await chat.nets("EUR") == BY_DAYS


async def test_a_move_is_dated_by_its_message(quits):
    await quits.skip_to("2026-05-01T10:00Z")
    chat = await quits.group("Ana", "Ben", "Gil")
    ana, _, gil = chat.people
    await quits.skip_to("2026-06-02T23:00Z")
    await quits.stop()
    await gil.leaves(wait=False)
    await (await chat.enters("Hana", wait=False)).says("/join", wait=False)
    await quits.skip(hours=12, sweep=False)
    await quits.engine.dispose()
    await quits.start()
    await quits.settle()
    await ana.taps(await ana.says(BILL), "Save")
    assert await chat.nets("EUR") == BY_DAYS


@pytest.mark.parametrize(
    ("language", "out", "into"),
    [
        ("en", "@gil on 2 june", "Hana moved in on 2 jun"),
        ("es", "@gil el 2 de junio", "@hana desde el 2 de junio"),
        ("pt", "@gil no dia 2 de junho", "@hana desde 2 de junho"),
        ("ru", "@gil 2 июня", "@hana с 2 июня"),
    ],
)
async def test_a_new_group_can_give_the_days(quits, language, out, into):
    await quits.skip_to("2026-06-25T10:00Z")
    chat = await quits.group("Ana", "Ben", "Gil", "Hana")
    ana = chat.people[0]
    await ana.says(f"/settings language {language}")
    await ana.says("/leave @gil 2026-06-09")
    await ana.says(f"/leave {out}")
    await ana.says(f"/join {into}")
    await ana.says("/settings language en")
    assert "on the day" in (await ana.says("/leave @ben on 30 june")).text
    export = (await ana.says("/export json")).document
    restored = await quits.group("Ana", title="Again")
    preview = await restored.people[0].sends_file("quits.json", export, caption="/import")
    await restored.people[0].taps(preview, "Import")

    for flat in (chat, restored):
        await flat.people[0].taps(await flat.people[0].says(BILL), "Save")
        assert await flat.nets("EUR") == BY_DAYS
    await ana.taps(await ana.says("/join @hana 12 jun"), "Share again")
    [bill] = (await chat.export())["expenses"]
    assert sorted(each["days"] for each in bill["split"]["sharers"]) == [9, 38, 57, 57]
