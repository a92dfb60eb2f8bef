"""What release 0.1.0 wrote opens in today's code. `first_release/record.py` tells its story."""

import json
from copy import deepcopy
from dataclasses import replace
from datetime import datetime
from itertools import product
from zipfile import ZipFile

import pytest
from pydantic import TypeAdapter

from bot.chat.incoming import Incoming
from bot.database import archive, schema
from bot.database.backup import restore
from bot.database.opening import migrate
from bot.delivery.outbound.messages import OutboxMessage
from bot.routes import ROUTES
from domain.conversions.model import Conversion
from domain.expenses.model.bills import Bill
from domain.expenses.model.expenses import Split
from domain.expenses.model.source_messages import SourceMessage
from domain.files.model.imports import Import
from domain.reports.model import Search
from scripts.schema import listing
from tests.database.helpers import schema_version, sql
from tests.support.chat import Card
from tests.upgrades.conftest import FOLDER, RECORDED

EXPORT = json.loads((FOLDER / "export.json").read_bytes())
EUROS = {"Ana": 44640, "Ben": -10360, "Cleo": -11560, "Dev": -10060, "Gus": -12660}

STORED_AS_JSON = {
    ("bills", "content"): Bill,
    ("conversion_previews", "conversion"): Conversion,
    ("drafts", "said"): Incoming,
    ("expenses", "split"): Split,
    ("imports", "facts"): Import,
    ("outbox", "letter"): OutboxMessage,
    ("schedules", "split"): Split,
    ("searches", "content"): Search,
    ("statements", "content"): SourceMessage,
}


def missing(old, new, path=""):
    """The places where `new` lacks or contradicts something of `old`. It may hold more."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [gap for key in old for gap in missing(old[key], new.get(key), f"{path}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        pairs = enumerate(zip(old, new, strict=True))
        return [gap for place, pair in pairs for gap in missing(*pair, f"{path}/{place}")]
    return [] if old == new else [f"{path}: {old!r} became {new!r}"]


async def taps(person, card, label):
    answer = await person.taps(card, label)
    assert not answer.show_alert, f"{label} was refused: {answer.text}\n{card}"


async def expenses_of(chat):
    listed = (await chat.export())["expenses"]
    return {each["title"]: each["amount_minor"] for each in listed if not each["void"]}


@pytest.mark.parametrize("has_run", [False, True])
def test_its_backup_restores_whole_and_ends_at_todays_schema(blank, database, has_run):
    if has_run:
        migrate(blank)
    restore(blank, FOLDER / "backup.zip")
    assert schema_version(blank) == schema.known_versions()[-1]
    assert listing(blank) == listing(database)
    with archive.reading(FOLDER / "backup.zip") as (file, manifest):
        stored = {
            table: file.read(archive.rows_of(table)).count(b"\n")
            for table in manifest.columns_by_table
        }
    filled = {table: count for table, count in stored.items() if count}
    assert {table: sql(blank, f"SELECT count(*) FROM {table}")[0][0] for table in filled} == filled


def test_no_python_name_is_left_in_what_it_stored(blank):
    restore(blank, FOLDER / "backup.zip")
    assert sql(
        blank,
        "SELECT outcome ->> 'refusal' FROM idempotency_keys WHERE outcome ? 'refusal' ORDER BY 1",
    ) == [
        ("payments.over_guard",),
        ("write_offs.more_than_owed",),
    ]
    stored = str(sql(blank, "SELECT question, said FROM drafts") + sql(blank, "TABLE statements"))
    for name, code in (("IsThousands:", "is_thousands:"), ("IsSharer:", "is_sharer:")):
        assert name not in stored
        assert code in stored


def test_only_those_who_typed_in_a_group_count_as_having_spoken_there(blank):
    restore(blank, FOLDER / "backup.zip")
    spoken = sql(blank, "SELECT name, bool_or(has_spoken) FROM members GROUP BY name")
    typists = {"Ana", "Ben", "Cleo", "Dev", "Eli", "Fay"}
    assert {name for name, has_spoken in spoken if has_spoken} == typists


def test_each_field_of_its_stored_json_is_still_read(blank):
    """A renamed field would silently take its default, so it needs a migration."""
    restore(blank, FOLDER / "backup.zip")
    for (table, column), kind in STORED_AS_JSON.items():
        codec = TypeAdapter(kind)
        found = sql(blank, f"SELECT {column}::jsonb FROM {table} WHERE {column} IS NOT NULL")
        assert found, table
        for (stored,) in found:
            read = codec.dump_python(codec.validate_python(stored), mode="json")
            assert missing(stored, read, table) == []


@pytest.mark.parametrize("place", ["group", "private"])
def test_each_of_its_kinds_of_button_still_has_a_handler(place):
    table = ROUTES.in_group if place == "group" else ROUTES.in_private
    dead = [
        action
        for action, kinds in RECORDED["actions"][place].items()
        if action not in table
        or table[action].arguments(tuple("1" if kind == "int" else "a" for kind in kinds)) is None
    ]
    assert dead == []


@pytest.mark.parametrize("way", ["upgraded", "restored"])
async def test_the_books_are_whole_and_the_buttons_in_the_chat_work(opened, way):
    async with opened(way) as old:
        chat, card = old.friends, old.card
        ana, ben, cleo, dev = chat.people
        # The plan now leaves out Dev's expired claim of 6.
        changed = ["/plan/6/amount_minor: 10060 became 9460"]
        assert missing(EXPORT, await chat.export()) == changed

        await taps(ana, card("conversion"), "Confirm")
        assert await chat.nets("CZK") == {}
        before = await chat.nets("EUR")
        await taps(ana, card("claim"), "Confirm")
        await taps(dev, card("request"), "I paid")
        await taps(ana, card("request"), "Confirm")
        await taps(ana, card("disputed"), "Confirm")
        await taps(ana, card("write-off"), "Undo")
        await taps(ana, card("confirmed"), "Undo")
        after = await chat.nets("EUR")
        moved = {name: after[name] - before[name] for name in after}
        assert moved == {"Ana": -5100, "Ben": 3000, "Cleo": 200, "Dev": 1900, "Gus": 0}

        await taps(ana, card("bill"), "Close the bill")
        await taps(ben, card("question"), "10005")
        await taps(cleo, card("second question"), "1500")
        await dev.says("9 coffee", reply_to=card("prompt"))
        await taps(dev, card("undone"), "Bring it back")
        await taps(ben, card("batch"), "#3")
        await taps(ana, card("expense"), "Undo")
        await taps(ana, card("import"), "Import")
        assert await expenses_of(chat) == {
            **{"bread": 1500, "milk": 800, "tram": 100_000, "gift": 2000, "rent": 10_000},
            **{"ice": 1000, "dinner": 3300, "boat": 1_000_500, "flowers": 150_000},
            **{"coffee": 900, "mistake": 700, "ferry": 2100},
        }


async def test_its_other_cards_work_too(old):
    chat, card = old.friends, old.card
    ana, ben, cleo, _ = chat.people
    await taps(old.private.people[0], card("private"), "Confirm Ben")
    assert (await chat.nets("EUR"))["Ben"] == EUROS["Ben"] + 3000
    await taps(cleo, card("over the guard"), "Record anyway")
    assert (await chat.export())["settlements"][-1]["amount_minor"] == 90_000
    await taps(cleo, card("absence"), "Undo")
    assert (await chat.export())["absences"] == []
    await taps(ana, card("history"), "#4")
    await taps(ben, card("plan"), "Ben: I paid Cleo")
    assert (await chat.export())["settlements"][-1]["currency"] == "CZK"
    await cleo.says("/edit 1200", reply_to=card("crowns"))
    assert (await expenses_of(chat))["tram"] == 120_000


async def test_a_card_that_it_sent_after_the_backup_does_nothing(opened):
    async with opened("restored") as old:
        ana, ben, *_ = old.friends.people
        claim = old.card("claim").message
        a_second_later = int(datetime.fromisoformat(RECORDED["taken_at"]).timestamp()) + 1
        lost = Card(old.world, old.world.post(replace(claim, date=a_second_later)))
        assert "restored or erased" in (await ana.taps(lost, "Confirm")).text
        assert "restored or erased" in (await ben.says("/paid 5", reply_to=lost)).text
        assert await old.friends.nets("EUR") == EUROS


async def test_the_last_answer_before_its_backup_still_works(opened, recent_backup):
    """It is no card, so only its date tells, and that is the second of the backup."""
    with ZipFile(recent_backup) as file:
        members = {name: file.read(name) for name in file.namelist()}
    inbox, private_id = archive.rows_of("inbox"), RECORDED["marks"]["private"][0]
    rows = members[inbox].splitlines(keepends=True)
    members[inbox] = b"".join(row for row in rows if f"\t{private_id}\t".encode() in row)
    members[archive.rows_of("heartbeat")] = b"t\t\\N\n"
    with ZipFile(recent_backup, "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    async with opened("restored") as old:
        await taps(old.private.people[0], old.card("private"), "Confirm Ben")


async def test_an_edit_of_its_message_corrects_that_expense(old):
    await old.friends.people[0].edits(old.card("expense command"), "/add 550 cabin")
    listed = (await old.friends.export())["expenses"]
    assert (len(listed), listed[0]["amount_minor"]) == (8, 55_000)


async def test_its_queues_are_worked_off_once(old):
    eli, _ = old.flat.people
    [claim] = [card for card in old.flat.bot_messages if "Fay says they paid" in card.text]
    assert await expenses_of(old.flat) == {"soap": 4000, "sponges": 800}
    await taps(eli, claim, "Confirm")
    assert await old.flat.nets("EUR") == {"Eli": 400, "Fay": -400}


async def test_its_schedule_goes_on_and_adds_no_date_twice(old):
    await old.skip(days=31)
    listed = (await old.friends.export())["expenses"]
    dates = [each["date"] for each in listed if each["title"] == "rent"]
    assert dates == ["2026-06-09", "2026-07-09"]
    [card] = [card for card in old.friends.bot_messages if "every month" in card.text]
    await taps(old.friends.people[0], card, "Pause")
    assert (await old.friends.export())["schedules"][0]["paused"]


async def test_its_updates_count_once_when_they_are_delivered_again(old):
    def money_of(export):
        return {part: export[part] for part in ("expenses", "settlements", "entries", "schedules")}

    # The inbox forgets an update after two days, and then only its key knows it.
    for forget in ("SELECT", "DELETE FROM inbox"):
        await old.sql(forget)
        for update in RECORDED["updates"]:
            old.world.updates.redeliver(update, new_id=True)
        await old.settle()
        assert missing(money_of(EXPORT), await old.friends.export()) == []
        assert await old.friends.nets("EUR") == EUROS
    assert not [card for card in old.friends.bot_messages if "already dealt" in card.text]


async def test_its_export_comes_back_into_an_empty_group(quits):
    chat = await quits.telegram.group("Ana", "Ben", "Cleo", "Dev")
    # A /join as a first message would skip a member id, and the export's ids are 1 to n.
    for person, command in product(chat.people, ("/balance", "/join")):
        await person.says(command)
    ana = chat.people[0]
    content = (FOLDER / "export.json").read_bytes()
    await taps(ana, await ana.sends_file("quits.json", content, caption="/import"), "Import")
    # As with any export, schedules come back paused and open payments start afresh.
    expected = deepcopy(EXPORT)
    expected["schedules"][0]["paused"] = True
    for settlement in expected["settlements"][3:]:
        del settlement["date"], settlement["changed_at"]
    assert missing(expected, await chat.export()) == []
