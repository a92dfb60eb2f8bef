import os
import time
from datetime import date, timedelta
from pathlib import Path

import pytest

from bot.database import archive
from bot.database.automatic_backups import DAY_SECONDS, AutomaticBackups, to_keep
from bot.database.connect import Database
from bot.errors import CannotContinue
from tests.database.helpers import at_once, sql


@pytest.fixture
def in_use(new_database):
    database = new_database()
    sql(database, "INSERT INTO groups DEFAULT VALUES")
    return database


def names_in(backups):
    return {path.name for path in backups.folder.iterdir()}


def test_after_a_year_of_days_it_keeps_a_week_some_weeks_and_some_months():
    kept = {}
    for day in (date(2026, 1, 1) + timedelta(days) for days in range(365)):
        kept[Path(str(day))] = day
        kept = {path: kept[path] for path in to_keep(kept)}
    assert sorted(f"{day:%m-%d}" for day in kept.values()) == [
        *("07-01", "08-01", "09-01", "10-01", "11-01", "12-01"),
        *("12-07", "12-14", "12-21"),
        *(f"12-{day}" for day in range(25, 32)),
    ]


def test_one_is_made_a_day_and_the_old_ones_are_thinned_out(in_use, tmp_path):
    backups = AutomaticBackups(in_use, tmp_path)
    backups.make_daily()
    [today] = backups.folder.iterdir()
    first = today.stat().st_ino
    # As after a copy of the folder, which gives all its files one time.
    for name in (*(f"daily-2020-01-{day:02}.zip" for day in range(1, 32)), "mine.zip"):
        (backups.folder / name).touch()
    (backups.folder / ".quits-cut-short.partial").touch()
    backups.make_daily()
    assert (today.stat().st_ino, len(names_in(backups))) == (first, 33)

    os.utime(today, (time.time() - 1.1 * DAY_SECONDS,) * 2)
    at_once(3, backups.make_daily)
    assert today.stat().st_mtime > time.time() - DAY_SECONDS
    old = {f"daily-2020-01-{day:02}.zip" for day in (1, 13, 20, *range(26, 32))}
    assert names_in(backups) == {today.name, "mine.zip", *old}


def test_the_first_group_does_not_wait_a_day_for_its_backup(new_database, tmp_path):
    backups = AutomaticBackups(new_database(), tmp_path)
    backups.make_daily()
    sql(backups.database, "INSERT INTO groups DEFAULT VALUES")
    backups.make_daily()
    [today] = backups.folder.iterdir()
    assert archive.has_had_groups(today)


def test_external_databases_that_share_a_folder_each_have_their_own(in_use, new_database, tmp_path):
    for database in (in_use, new_database()):
        backups = AutomaticBackups.of(Database(database.parameters), tmp_path / "data")
        backups.make_daily()
        assert len(backups.written_at()) == 1
    assert len(names_in(backups)) == 2


def test_a_folder_that_cannot_be_made_is_one_sentence(in_use, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CannotContinue, match=r"Cannot keep backups in .*QUITS_DATA_DIR"):
        AutomaticBackups(in_use, tmp_path / "file").make_daily()
