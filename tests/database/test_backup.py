import json
import stat
from zipfile import ZipFile

import psycopg
import pytest

from bot.database import archive, rows
from bot.database.backup import backup, restore
from bot.database.connect import Database
from bot.database.opening import migrate
from bot.errors import CannotContinue
from tests.database.helpers import schema_version, sql

A_SMALL_LEDGER = r"""
    UPDATE clock SET shift = '-1 day -2 hours';
    INSERT INTO currencies VALUES ('EUR', 2) ON CONFLICT DO NOTHING;
    INSERT INTO groups (currency) VALUES ('EUR');
    INSERT INTO members (group_id, name, standing)
        VALUES (1, E'Аня 🍕\t\\N\n\\.\n', 'active'), (1, 'Ben', 'active');
    INSERT INTO accounts (member_id, currency, group_id) VALUES (1, 'EUR', 1), (2, 'EUR', 1);
    INSERT INTO entries (group_id, kind, happened_on, recorded_at)
        VALUES (1, 'adjustment', '2026-07-03', now());
    INSERT INTO postings (entry_id, line, member_id, currency, role, amount_minor)
        VALUES (1, 1, 1, 'EUR', 'moved', 1433), (1, 2, 2, 'EUR', 'moved', -1433);
"""
GUARDS = """
    SELECT conrelid::regclass::text, conname, pg_get_constraintdef(oid) FROM pg_constraint
    WHERE connamespace = 'public'::regnamespace
    UNION ALL
    SELECT tgrelid::regclass::text, tgname, tgenabled::text FROM pg_trigger WHERE NOT tgisinternal
    ORDER BY 1, 2, 3
"""


def contents(database):
    """Every row, sequence and guard, but for the record of restores."""
    with psycopg.connect(database.conninfo) as connection:
        relations = connection.execute(
            "SELECT relname, relkind FROM pg_class"
            " WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'S')"
            " AND relname NOT LIKE 'restores%'"
        )
        queries = {
            "r": "SELECT whole::text FROM {} AS whole ORDER BY 1",
            "S": "SELECT last_value + is_called::int FROM {}",
        }
        found = {
            name: connection.execute(queries[kind].format(name)).fetchall()
            for name, kind in relations.fetchall()
        }
        return found, connection.execute(GUARDS).fetchall()


def rewritten(path, member, change):
    copy = path.with_name("changed.zip")
    with ZipFile(path) as old, ZipFile(copy, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return copy


@pytest.fixture
def ledger(new_database):
    database = new_database()
    sql(database, A_SMALL_LEDGER)
    return database


@pytest.fixture
def file(ledger, tmp_path):
    backup(ledger, tmp_path / "quits backup")
    return tmp_path / "quits backup"


@pytest.mark.parametrize("template", ["template0", "migrated"])
def test_a_restore_gives_back_every_row_sequence_and_guard(ledger, file, new_database, template):
    target = new_database(template)
    restore(target, file)
    assert contents(target) == contents(ledger)
    assert sql(target, "SELECT net_minor FROM accounts ORDER BY 1") == [(-1433,), (1433,)]
    with pytest.raises(psycopg.IntegrityError, match="postings_are_append_only"):
        sql(target, "DELETE FROM postings")


def test_an_owner_who_is_no_superuser_can_restore_and_back_up(ledger, file, new_database):
    sql(ledger, "CREATE ROLE tenant LOGIN")
    hosted = Database({**new_database("template0", "OWNER tenant").parameters, "user": "tenant"})
    sql(hosted, "ALTER ROLE tenant SET datestyle = 'SQL, DMY'")
    sql(hosted, "ALTER ROLE tenant SET intervalstyle = sql_standard")
    migrate(hosted)
    restore(hosted, file)
    backup(hosted, file)
    home_again = new_database()
    restore(home_again, file)
    assert contents(home_again) == contents(ledger)


def test_a_backup_is_one_moment_though_the_bot_writes_on(ledger, file, new_database, monkeypatch):
    before, _ = contents(ledger)
    list_columns = rows.columns_by_table

    def after_a_write(cursor):
        sql(ledger, "UPDATE members SET name = 'Later'")
        return list_columns(cursor)

    with monkeypatch.context() as patch:
        patch.setattr(rows, "columns_by_table", after_a_write)
        backup(ledger, file)
    target = new_database()
    restore(target, file)
    assert contents(target)[0] == before != contents(ledger)[0]


def test_a_backup_is_private_and_a_failed_one_spares_the_last(ledger, file):
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    last = file.read_bytes()
    with psycopg.connect(ledger.conninfo) as blocker:
        blocker.execute("LOCK TABLE postings")
        impatient = Database({**ledger.parameters, "options": "-c lock_timeout=10"})
        with pytest.raises(CannotContinue, match="lock timeout"):
            backup(impatient, file)
    assert [path.read_bytes() for path in file.parent.iterdir()] == [last]


@pytest.mark.parametrize("name", [".", "missing/backup.zip"])
def test_a_path_that_cannot_take_a_backup_is_refused(own_server, tmp_path, name):
    with pytest.raises(CannotContinue, match="Cannot write"):
        backup(own_server.named("migrated"), tmp_path / name)


def test_a_database_without_a_schema_gives_no_backup(own_server, tmp_path):
    with pytest.raises(CannotContinue, match="nothing to back up"):
        backup(own_server, tmp_path / "backup.zip")


@pytest.mark.parametrize(
    ("template", "data"),
    [
        ("migrated", "INSERT INTO groups DEFAULT VALUES"),
        ("migrated", "CREATE TABLE recipes AS SELECT 'soup' AS name"),
        ("template0", "CREATE TABLE recipes AS SELECT 'soup' AS name"),
    ],
)
def test_a_database_that_holds_data_is_refused_untouched(file, new_database, template, data):
    target = new_database(template)
    sql(target, data)
    before = contents(target)
    with pytest.raises(CannotContinue, match=r"already holds data \((a group|table \S*recipes)\)"):
        restore(target, file)
    assert contents(target) == before


@pytest.mark.parametrize("template", ["template0", "migrated"])
def test_a_backup_that_does_not_match_its_schema_is_named_as_such(file, new_database, template):
    def of_another_build(content):
        manifest = json.loads(content)
        tables = manifest["columns_by_table"]
        del tables["card_sections"]
        tables["collections"] = [*{*tables["collections"], "calls"} - {"call_id"}]
        return json.dumps(manifest).encode()

    target = new_database(template)
    cause = "no table card_sections, no column collections.call_id, an unknown column .*calls"
    with pytest.raises(CannotContinue, match=f"does not match schema .*{cause}"):
        restore(target, rewritten(file, archive.MANIFEST, of_another_build))


def test_a_restore_that_fails_late_leaves_nothing(file, new_database):
    target = new_database()
    before = contents(target)
    with pytest.raises(CannotContinue, match="violates foreign key"):
        restore(target, rewritten(file, archive.rows_of("entries"), lambda _: b""))
    assert contents(target) == before


def test_a_file_that_is_no_whole_backup_is_named_as_such(file, new_database):
    target = new_database()
    with pytest.raises(CannotContinue, match="No such file"):
        restore(target, file.with_name("missing"))
    whole = file.read_bytes()
    other_zip = rewritten(file, archive.MANIFEST, lambda _: b"{}").read_bytes()
    stored = rewritten(file, archive.MANIFEST, bytes).read_bytes()
    wrong_amount = stored.replace(b"1433", b"1434")
    for content in (b"", b'{"format": "quits"}', whole[:-100], other_zip, wrong_amount):
        file.write_bytes(content)
        with pytest.raises(CannotContinue, match="not a file made by `quits backup`"):
            restore(target, file)


def test_a_backup_from_a_newer_schema_is_refused(
    ledger, file, new_database, release_migration, monkeypatch
):
    release_migration("SELECT")
    migrate(ledger)
    backup(ledger, file)
    monkeypatch.undo()
    with pytest.raises(CannotContinue, match=r"The backup .* schema 9999, which is newer"):
        restore(new_database(), file)


def test_an_older_backup_goes_into_a_newer_empty_database(file, new_database, release_migration):
    release_migration("CREATE TABLE names AS SELECT name FROM members")
    target = new_database()
    migrate(target)
    sql(target, "CREATE TABLE recipes AS SELECT 'soup' AS name")
    with pytest.raises(CannotContinue, match="already holds data"):
        restore(target, file)
    sql(target, "DROP TABLE recipes")
    restore(target, file)
    assert schema_version(target) == "9999"
    assert sql(target, "SELECT count(*) FROM names") == [(2,)]


def test_a_killed_backups_file_is_removed_and_a_running_ones_is_not(ledger, file):
    left = file.with_name(".quits-cut-short.partial")
    left.touch()
    with archive.writing(file.with_name("slow.zip")):
        assert not left.exists()
        backup(ledger, file)
    assert {path.name for path in file.parent.iterdir()} == {file.name, "slow.zip"}
