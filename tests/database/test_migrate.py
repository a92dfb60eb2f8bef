import subprocess
import sys

import pytest
from alembic.script import ScriptDirectory

from bot.database import schema
from bot.database.automatic_backups import AutomaticBackups
from bot.database.backup import restore
from bot.database.opening import migrate
from bot.errors import CannotContinue
from tests.database.helpers import at_once, schema_version, sql

HEAD = schema.known_versions()[-1]


def test_the_versions_read_from_the_files_are_alembics():
    newest_first = [script.revision for script in ScriptDirectory(schema.SCRIPTS).walk_revisions()]
    assert schema.known_versions() == newest_first[::-1]


def test_many_starts_at_once_migrate_once(new_database, tmp_path):
    database = new_database("template0")
    assert schema_version(database) is None
    at_once(4, lambda: migrate(database, AutomaticBackups(database, tmp_path)))
    assert schema_version(database) == HEAD
    assert list(tmp_path.iterdir()) == []


def test_a_current_schema_needs_no_alembic(new_database):
    start = (
        "import sys; from bot.database import connect, opening;"
        f"opening.migrate(connect.Database({new_database().parameters}));"
        "print('alembic' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", start], text=True) == "False\n"


def test_a_schema_newer_than_the_code_is_refused(new_database):
    database = new_database()
    sql(database, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(CannotContinue, match="schema 9999, which is newer"):
        migrate(database)


def test_the_database_is_backed_up_first(new_database, tmp_path, release_migration):
    database = new_database()
    sql(database, "INSERT INTO groups (language) VALUES ('ru')")
    release_migration("UPDATE groups SET language = language || '!'")
    migrate(database, AutomaticBackups(database, tmp_path))
    assert schema_version(database) == "9999"

    restored = new_database("template0")
    restore(restored, tmp_path / f"backups/schema-{HEAD}-before-migration.zip")
    assert sql(restored, "SELECT language FROM groups") == [("ru!",)]


def test_a_failing_migration_changes_nothing_and_leaves_one_backup(
    new_database, tmp_path, release_migration
):
    database = new_database()
    release_migration("CREATE TABLE half (); SELECT 1 / 0")
    for _ in range(2):
        with pytest.raises(CannotContinue, match=r"Cannot migrate .*: division by zero\.$"):
            migrate(database, AutomaticBackups(database, tmp_path))
    assert schema_version(database) == HEAD
    assert sql(database, "SELECT to_regclass('half')") == [(None,)]
    assert len(list(tmp_path.glob("backups/*"))) == 1
