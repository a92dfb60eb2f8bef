import json
import re

import pytest

SPLITWISE = """Date,Description,Category,Cost,Currency,Ana,Zebulon Q.

2026-07-01,Zebulon's ferry,General,20.00,EUR,10.00,-10.00
2026-07-02,Zebulon Q. paid Ana,Payment,10.00,EUR,-10.00,10.00
"""


@pytest.fixture
def rows(quits):
    """Every row of the real schema, as text, by table."""

    async def rows():
        found = {}
        for (table,) in await quits.sql(
            "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        ):
            stored = await quits.sql(f"SELECT to_jsonb(t) FROM {table} AS t")
            found[table] = sorted(_readable(row) for (row,) in stored)
        return found

    return rows


@pytest.fixture
def holding(rows):
    """The tables that hold any of these words, in any case."""

    async def holding(*words):
        sought = re.compile("|".join(re.escape(str(word)) for word in words), re.IGNORECASE)
        hits = {table: [*filter(sought.search, texts)] for table, texts in (await rows()).items()}
        return {table: texts for table, texts in hits.items() if texts}

    return holding


@pytest.fixture
async def lived_in(quits):
    """A group that has used every feature, and in which Zebulon is quits, with nothing open."""
    await quits.skip_to("2026-07-03T10:00Z")
    quits.telegram.user("Zebulon", last_name="Quixote", username="zebq")
    chat = await quits.group("Zebulon", "Ana", "Cleo", title="Marmalade club")
    zeb, ana, cleo = chat.people
    ana.becomes_admin()
    await zeb.private.says("/start")
    await zeb.private.says("/payto paypal.me/zebpays")
    for person, text in (
        (zeb, "/autoconfirm off"),
        (zeb, "/timezone Europe/Prague"),
        (ana, "/trip Zebulon's stag"),
        (ana, "/team drinkers @zebq me"),
        (ana, "/team quixotes @zebq @cleo"),
        (ana, "/away @zebq 2026-02-03 to 2026-02-24"),
        (ana, "/add 30 Zebulon’s cake #zebulon"),
        (ana, "/edit 1 33"),
        (zeb, "/add 12 taxi with @ana"),
        (ana, "/add 90 hotel Quixote"),
        (ana, "/add 6 tea\n3 ZÉBULON’s old milk"),
        (ana, "/history zebq's"),
        (ana, "/settle"),
        (ana, "/nudge @zebq"),
        (ana, "/guest Zebby"),
        (ana, "/add 4 gum for @zebq Zebby"),
        (ana, "/forgive @zebq 1"),
        (ana, "/repeat monthly 10 Zebulon’s old locker for me @cleo"),
        (ana, "/repeat monthly Zebulon’s old meter for me @cleo"),
    ):
        await says_and_saves(person, text)
    await says_and_saves(ana, "/collect 2 Zebulon’s old shirts for @zebq")
    await ana.says("/collect close")
    pot = await ana.says("/pot 3")
    await zeb.taps(pot, "I paid")
    await ana.taps(pot, "Confirm all")
    await zeb.says("/add 3 tram from the pot")
    await ana.says("/pot close")
    await zeb.private.says("6 coffee with @ana")
    await zeb.private.edits(zeb.private.last_message, "8 coffee with @ana")
    await zeb.private.says("/away 2026-03-03 to 2026-03-05")
    await ana.says("/add 30 cake for Zebulon Quixote or not")
    proposal = await ana.says("/guest Zebby = @zebq")
    for person in (zeb, cleo):
        await person.taps(proposal, proposal.buttons[0])
    await ana.sends_photo(reply_to=await ana.says("/add 8 wine for me @cleo"))
    await ana.taps(await ana.sends_file("a.csv", SPLITWISE.encode(), caption="/import"), "Import")
    await says_and_saves(ana, "/bill dinner\nZebulon’s pasta 12")
    owed = -(await chat.nets("EUR"))["Zebulon Quixote"] / 100
    await ana.taps(await zeb.says(f"/paid @ana {owed:.2f}"), "Confirm")
    assert "Zebulon Quixote" not in await chat.nets("EUR")
    await quits.skip(hours=1)
    await zeb.says("/add")
    await cleo.says("/leave", reply_to=zeb.last_message)
    return chat


async def says_and_saves(person, text):
    """A name in a title is asked about, and is meant as part of the title."""
    answer = await person.says(text)
    if wanted := [label for label in answer.buttons if "Save" in label or "Zebulon’s" in label]:
        await person.taps(answer, wanted[0])


def _readable(row):
    """With the escapes of JSON that is stored as text undone."""
    text = json.dumps(row, ensure_ascii=False)
    return re.sub(r"\\+u([0-9a-f]{4})", lambda escape: chr(int(escape[1], 16)), text)
