"""Empty books are never served in place of lost ones."""

import json
import re
import shlex
import shutil

import pytest

from bot.database.connect import open_embedded
from bot.database.opening import migrate
from bot.errors import CannotContinue
from tests.database.helpers import sql
from tests.support.operations import deployed, free_port, until
from tests.support.process import run_command, url_of
from tests.upgrades.conftest import FOLDER

ONLY_READING = [("status",), ("audit",), ("export", "--chat=-1"), ("backup", "copy.zip")]


def advice_in(sentence):
    return shlex.split(re.search("`quits (restore .+?)`", sentence)[1])


@pytest.mark.parametrize("arguments", ONLY_READING, ids=min)
async def test_only_run_and_restore_create_a_database(command, empty, tmp_path, arguments):
    assert "There is no database in" in await command(*arguments, data_dir=tmp_path / "typo")
    assert list(tmp_path.iterdir()) == []
    assert "is empty; give this command" in await command(*arguments, database_url=url_of(empty))
    assert sql(empty, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == []


async def test_a_lost_folder_stops_the_start_until_the_named_backup_is_restored(command, tmp_path):
    data_dir = tmp_path / "my data"
    (data_dir / "backups").mkdir(parents=True)
    (data_dir / "postgres").mkdir()
    good = shutil.copy(FOLDER / "backup.zip", data_dir / "backups/daily-2026-06-09.zip")
    (data_dir / "backups/daily-2026-06-10.zip").write_bytes(b"damaged")
    run = {"bot_token": "1:a", "telegram_url": f"http://127.0.0.1:{free_port()}"}

    status, _, sentence = await run_command("run", data_dir=data_dir, **run)
    assert (status, advice_in(sentence)) == (1, ["restore", str(good)])
    assert list((data_dir / "postgres").iterdir()) == []
    # A restore that fails leaves a server with no books.
    assert "Cannot read" in await command("restore", "typo.zip", data_dir=data_dir)
    assert advice_in(await command("status", data_dir=data_dir)) == advice_in(sentence)

    assert "Restored" in await command(*advice_in(sentence), data_dir=data_dir)
    export = json.loads(await command("export", "--chat=-4000000001", data_dir=data_dir))
    assert len(export["expenses"]) == 8


async def test_an_outside_database_is_backed_up_and_its_loss_is_noticed(
    quits, chat, database, command, tmp_path
):
    await quits.stop()
    settings = {"database_url": url_of(database), "data_dir": tmp_path / "data"}
    async with deployed(database, **settings) as deployment:
        await deployment.start()
        await until(lambda: list(tmp_path.glob("data/backups/daily-*.zip")))
    [backup] = tmp_path.glob("data/backups/*")
    assert f"Newest automatic backup: {backup}" in await command("status", **settings)

    sql(database, "DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    assert advice_in(await command("status", **settings)) == ["restore", str(backup)]
    # Nor do books that never had a group stand in for it, or the embedded database.
    migrate(database)
    assert advice_in(await command("status", **settings)) == ["restore", str(backup)]
    assert "QUITS_DATABASE_URL" in await command("status", data_dir=settings["data_dir"])

    await command("restore", str(backup), **settings)
    assert str(chat.id) in await command("status", **settings)
    await quits.start()


def test_a_running_bot_makes_no_new_database_when_its_folder_goes(tmp_path):
    with open_embedded(tmp_path, fsync="off") as database:
        (tmp_path / "postgres").rename(tmp_path / "moved")
        with pytest.raises(CannotContinue, match="postgres is gone"):
            database.revive()
        assert not (tmp_path / "postgres").exists()
