"""A group is exported and brought back."""

import gzip
import json
import random

import pytest

from domain.core.model import limits

NAMES = ("Ana", "Ben", "Cleo")
PEOPLE_KEYS = {"member", "who", "payer", "recipient", "author", "changed_by", "merged_into"}
LIST_KEYS = {"excluded", "stays_home", "members"}


def by_name(export):
    """The export with names for its ids, and its lists in an order that ids do not decide."""
    names = {member["id"]: member["name"] for member in export["members"]}
    trips = {trip["id"]: trip["name"] for trip in export["trips"]}

    def named(value, key=""):
        if isinstance(value, dict):
            return {k: named(v, k) for k, v in value.items() if k != "id"}
        if isinstance(value, list):
            return sorted((named(each, key) for each in value), key=repr)
        if value is not None and key in PEOPLE_KEYS | LIST_KEYS:
            return names[value]
        return trips[value] if key == "trip" else value

    return named(export)


def nets(export):
    return [balance for balance in by_name(export)["balances"] if balance["amount_minor"]]


async def brings_in(chat, name, content):
    card = await chat.people[0].sends_file(name, content, caption="/import")
    await chat.people[0].taps(card, "Import")
    return card


async def live_at_random(quits, chat, seed):
    pick = random.Random(seed)
    await chat.people[0].says("/guest Гриша", wait=False)
    for number in range(1, 13):
        person, other = pick.sample(chat.people, 2)
        amount = pick.choice([f"{pick.randint(500, 90_000) / 100:.2f}", "1003 JPY", "77 KWD", "-7"])
        tag = f"@{other.user.username}"
        split = pick.choice(
            ["", f"with {tag}", f"for {tag} x2 me", f"for {tag}=1 me", f"for {tag}=30% me=70%"]
        )
        title = pick.choice(["pizza", "Café, “Ü”", "rent #flat", "🍕"])
        await person.says(f"/add {amount} {title} {split}", wait=amount == "-7")
        # A refund with an expense's title may be asked about.
        if amount == "-7" and any("Save" in label for label in chat.last.buttons):
            await person.taps(chat.last, "Save")
        if afterwards := pick.choice([None, None, f"/void {number}", f"/edit {number} 55"]):
            await person.says(afterwards, wait=False)
    await quits.settle()
    export = await chat.export()
    people = {
        m["id"]: p for m in export["members"] for p in chat.people if p.id == m["telegram_id"]
    }
    for line in export["plan"]:
        if {line["payer"], line["recipient"]} <= people.keys():
            payer = people[line["payer"]].user.username
            verb = pick.choice(["received", "received", "forgive"])
            await people[line["recipient"]].says(f"/{verb} @{payer} 1 {line['currency']}")


@pytest.mark.parametrize("seed", range(3))
async def test_a_random_group_comes_back_with_the_same_nets_and_never_doubles(
    quits, chat, ana, seed
):
    await live_at_random(quits, chat, seed)
    before = await chat.export()
    assert len(before["expenses"]) == 12
    assert {expense["title"] for expense in before["expenses"]} <= {
        "pizza",
        "Café, “Ü”",
        "rent",
        "🍕",
    }
    for file_format in ("json", "csv"):
        file = (await ana.says(f"/export {file_format}")).document
        assert (await ana.sends_file("own", file, caption="/import")).buttons == []
        other = await quits.group(*NAMES, currency=None)
        await brings_in(other, "export", file)
        after = await other.export()
        assert nets(after) == nets(before) != []
        if file_format == "json":
            assert by_name(after) | {"plan": []} == by_name(before) | {"plan": []}


async def test_json_restores_all_that_a_group_has(quits, chat, ana, ben, cleo, monkeypatch):
    for text in (
        "/timezone Europe/Prague",
        "/guest Gus",
        "/guest Bennie",
        "/weight @cleo 2",
        "/team drinkers @ben me",
        "/away @ben 2026-02-03 to 2026-02-24",
        "/add 214 power from 2026-01-01 to 2026-03-31",
        "/add 850 czk = 35.12 eur taxi except @cleo",
        "/repeat monthly from 2099-01-01 900 rent",
        "/add 6 stamps for Bennie=6",
        "/overpay 5",
        "/trip Prague CZK",
        "/add 1000 beer for drinkers",
        "/received @ben 3 EUR",
        "/request @cleo 4 EUR",
        "/convert CZK 0.04",
    ):
        await ana.says(text)
    await ana.taps(chat.last, "Confirm")
    merge = await ben.says("/guest Bennie = @ben")
    for person in (ana, ben):
        await person.taps(merge, "Confirm")
    await ben.taps(await ben.says("/paid @ana 1 EUR"), "Cancel")
    await ben.says("/paid @ana 2 EUR")
    await ana.sends_photo(reply_to=await ana.says("/add 5 EUR ice"))
    before = by_name(await chat.export())
    assert all(before[part] for part in ("trips", "teams", "absences", "schedules"))
    assert [entry["kind"] for entry in before["entries"]] == ["conversion", "merge"]
    assert len({settlement["state"] for settlement in before["settlements"]}) == 4

    monkeypatch.setattr("bot.features.files.handlers.export._PLAIN_BYTES", 1000)
    packed = await ana.says("/export json")
    assert packed.message.file.name.endswith(".json.gz")
    assert by_name(json.loads(gzip.decompress(packed.document))) == before
    monkeypatch.setattr("bot.features.files.handlers.export._PLAIN_BYTES", limits.IMPORT_BYTES)

    other = await quits.telegram.group(*NAMES)
    await brings_in(other, "export.json.gz", packed.document)
    after = by_name(await other.export())
    for export in (before, after):
        # A merged guest's postings go straight to the member they became.
        del export["plan"], export["entries"][1]["postings"]
        export["schedules"][0]["paused"] = True
        export["balances"] = [balance for balance in export["balances"] if balance["amount_minor"]]
        for settlement in export["settlements"]:
            del settlement["changed_at"]
    assert after == before


async def test_a_long_history_goes_in_and_out_in_batches_and_shows_its_progress(
    chat, ana, monkeypatch
):
    monkeypatch.setattr("bot.chat.long_work.PAUSE_SECONDS", 0)
    monkeypatch.setattr("domain.files.formats.contents._BATCH_POSTINGS", 20)
    monkeypatch.setattr("domain.files.store.archive.BATCH", 7)
    monkeypatch.setattr("bot.features.files.handlers.imports._QUICK_ROWS", 7)
    rows = ["Date,Title,Amount,Paid by,Shared by", *["2024-03-01,Tea,1,Ana,Ben"] * 30]
    card = await brings_in(chat, "teas.csv", "\n".join(rows).encode())
    assert chat.last.text == "All rows are written."
    assert await chat.nets("EUR") == {"Ana": 3000, "Ben": -3000}
    await ana.taps(card, "Undo")
    assert await chat.nets("EUR") == {}


async def test_a_group_with_no_expense_yet_does_not_double_its_settings(chat, ana):
    await ana.says("/away 2026-02-03 to 2026-02-24")
    await ana.says("/repeat monthly from 2099-01-01 900 rent")
    before = await chat.export()
    await brings_in(chat, "own.json", json.dumps(before).encode())
    assert await chat.export() == before


async def test_every_open_claim_comes_back_open(chat):
    claim = {"recipient": 1, "currency": "EUR", "amount_minor": 100, "date": "2024-01-02"}
    members = [{"id": number, "name": f"Guest {number}"} for number in range(1, 23)]
    claims = [claim | {"payer": payer["id"], "state": "marked_paid"} for payer in members[1:]]
    file = {"format": "quits", "members": members, "expenses": [], "settlements": claims}
    await brings_in(chat, "own.json", json.dumps(file).encode())
    assert [each["state"] for each in (await chat.export())["settlements"]] == ["marked_paid"] * 21
