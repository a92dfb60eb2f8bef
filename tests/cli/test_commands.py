"""The operator's commands, run in this process through the real entry point."""

import json

import pytest

from bot.database.schema import known_versions
from tests.database.helpers import sql
from tests.support.operations import free_port
from tests.support.process import run_command, url_of

SUBCOMMANDS = [("status",), ("audit",), ("export", "--chat=-1"), ("backup", "copy.zip")]


async def test_a_backup_gives_the_same_export_on_either_kind_of_server(
    quits, chat, ana, ben, command, empty, tmp_path
):
    await ana.says("/add 100 pizza")
    await ben.says("/add 850 czk taxi")
    await ana.taps(await ben.says("/paid @ana 10 eur"), "Confirm")
    await ben.says("/paid @ana 5 eur")
    export = ("export", f"--chat={chat.id}")
    source = {"database_url": url_of(quits.database)}
    original = json.loads(await command(*export, **source))
    assert len(original["expenses"]) == len(original["settlements"]) == 2

    for target in ({"data_dir": tmp_path / "data"}, {"database_url": url_of(empty)}):
        assert "Backed up" in await command("backup", "copy.zip", **source)
        assert "Restored" in await command("restore", "copy.zip", **target)
        assert json.loads(await command(*export, **target)) == original
        source = target
    assert "in order" in await command("audit", **source)
    assert "already holds data" in await command("restore", "copy.zip", **source)


async def test_status_lists_chats_and_retries_only_what_nobody_can_send_again(
    quits, chat, ana, cleo, command, parks_at_once
):
    await quits.sql("ALTER TABLE expenses ADD CONSTRAINT fault CHECK (title <> 'pizza')")
    await quits.sql("ALTER TABLE members ADD CONSTRAINT fault CHECK (standing <> 'left')")
    assert "nothing of this was recorded" in (await ana.says("/add 30 pizza")).text
    # Telegram tells an admin of this twice.
    assert await cleo.leaves() is None

    report = await command("status", database_url=url_of(quits.database))
    assert f"Schema version: {known_versions()[-1]}\n" in report
    assert "Inbox: empty\nOutbox: empty\nParked updates: 3\n" in report
    assert report.count("its sender was told") == 1
    assert f"Chats: 1\n  {chat.id}  Friends" in report
    assert "pizza" not in report

    for table in ("expenses", "members"):
        await quits.sql(f"ALTER TABLE {table} DROP CONSTRAINT fault")
    await ana.says("/add 30 pizza")
    report = await command("status", "--retry", database_url=url_of(quits.database))
    assert report.startswith("Put back: 2\nLeft to their senders, who were told: 1\n")
    assert "Parked updates: 0" in report
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}
    assert await quits.sql("SELECT name FROM members WHERE standing = 'left'") == [("Cleo",)]


@pytest.mark.parametrize("arguments", [*SUBCOMMANDS, ("restore", "copy.zip")], ids=min)
async def test_an_unreachable_database_is_one_sentence(command, arguments):
    url = f"postgres://ana:hunter2@127.0.0.1:{free_port()}/quits"
    sentence = await command(*arguments, database_url=url)
    assert sentence.startswith("Cannot connect to")
    assert "\n" not in sentence
    assert "hunter2" not in sentence


async def test_a_newer_schema_is_one_sentence(command, database):
    settings = {"database_url": url_of(database)}
    await command("backup", "old.zip", **settings)
    sql(database, "UPDATE alembic_version SET version_num = '9999'")
    sentences = {
        await command(*each, **settings) for each in [*SUBCOMMANDS, ("restore", "old.zip")]
    }

    [sentence] = sentences
    assert sentence.endswith("so upgrade Quits.")
    local = {"bot_token": "1:a", "telegram_url": f"http://127.0.0.1:{free_port()}"}
    assert await run_command("run", **settings, **local) == (1, "", f"{sentence}\n")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("bot_token", "1:secret and more"),
        ("webhook_url", "https://bot.test:secret/hook"),
        ("webhook_secret", "secret!"),
        ("hold_seconds", "inf"),
        ("sweep_seconds", "0"),
    ],
)
async def test_a_bad_setting_is_named_and_not_quoted(command, tmp_path, name, value):
    sentence = await command("status", data_dir=tmp_path / "data", **{name: value})
    assert sentence.startswith(f"QUITS_{name.upper()} is not valid")
    assert "secret" not in sentence
