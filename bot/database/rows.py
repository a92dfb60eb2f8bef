"""Copying every row out of the current schema, and back into it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import ZipFile

from psycopg import Cursor
from psycopg.sql import SQL, Composable, Identifier

from bot.database.archive import MANIFEST, Manifest, rows_of

CHUNK_BYTES = 1 << 16

# Another role's tables may share the schema, and are no part of a backup.
OURS = """
    relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
    AND relowner = (SELECT relowner FROM pg_class WHERE oid = 'alembic_version'::regclass)
    AND relname <> 'alembic_version'
"""
COLUMNS = f"""
    SELECT relname::text, array_agg(attname::text ORDER BY attnum)
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE {OURS} AND relkind = 'r' AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    GROUP BY relname ORDER BY relname
"""
SEQUENCES = f"SELECT relname::text FROM pg_class WHERE {OURS} AND relkind = 'S' ORDER BY relname"
# Each row is a statement that lifts a check, and the one that puts it back.
CHECKS = f"""
    SELECT format('ALTER TABLE %I DISABLE TRIGGER %I', relname, tgname),
           format('ALTER TABLE %I ENABLE %s TRIGGER %I', relname,
                  CASE tgenabled WHEN 'A' THEN 'ALWAYS' WHEN 'R' THEN 'REPLICA' END, tgname)
    FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid
    WHERE {OURS} AND NOT tgisinternal AND tgenabled <> 'D'
    UNION ALL
    SELECT format('ALTER TABLE %I DROP CONSTRAINT %I', relname, conname),
           format('ALTER TABLE %I ADD CONSTRAINT %I %s', relname, conname,
                  pg_get_constraintdef(pg_constraint.oid))
    FROM pg_constraint JOIN pg_class ON pg_class.oid = conrelid
    WHERE {OURS} AND contype = 'f'
"""


def columns_by_table(cursor: Cursor[Any]) -> dict[str, list[str]]:
    return dict(cursor.execute(COLUMNS).fetchall())


def copy_out(cursor: Cursor[Any], archive: ZipFile, schema_version: str) -> None:
    # A format that any server reads back, whatever its settings.
    cursor.execute("SET LOCAL intervalstyle = iso_8601")
    # The moment of the snapshot, which this transaction took as it began.
    [(taken_at,)] = cursor.execute("SELECT now() + shift FROM clock")
    tables = columns_by_table(cursor)
    for table, columns in tables.items():
        statement = SQL("COPY {} ({}) TO STDOUT").format(Identifier(table), _listed(columns))
        with (
            archive.open(rows_of(table), "w", force_zip64=True) as file,
            cursor.copy(statement) as rows,
        ):
            for row in rows:
                file.write(row)
    manifest = Manifest(
        format="quits-backup",
        schema_version=schema_version,
        columns_by_table=tables,
        next_by_sequence={name: _next_of(cursor, name) for name in _sequences(cursor)},
        taken_at=taken_at,
    )
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))


def lock_tables(cursor: Cursor[Any]) -> None:
    cursor.execute(SQL("LOCK TABLE {}").format(_listed(columns_by_table(cursor))))


def copy_in(cursor: Cursor[Any], archive: ZipFile, manifest: Manifest) -> None:
    """Replace every row, the seeded ones too. The manifest must cover the whole schema."""
    tables = columns_by_table(cursor)
    with _checks_lifted(cursor):
        cursor.execute(SQL("TRUNCATE {}").format(_listed(tables)))
        for table in tables:
            columns = _listed(manifest.columns_by_table[table])
            statement = SQL("COPY {} ({}) FROM STDIN").format(Identifier(table), columns)
            with archive.open(rows_of(table)) as file, cursor.copy(statement) as rows:
                while chunk := file.read(CHUNK_BYTES):
                    rows.write(chunk)
    for name in _sequences(cursor):
        # Unlike setval, this rolls back.
        restart = SQL("ALTER SEQUENCE {} RESTART WITH {}")
        cursor.execute(restart.format(Identifier(name), manifest.next_by_sequence[name]))
    cursor.execute(SQL("ANALYZE {}").format(_listed(tables)))


def differences(cursor: Cursor[Any], manifest: Manifest) -> list[str]:
    """What keeps the backup from filling the schema. Its other tables may be the operator's own."""
    found = []
    for table, columns in columns_by_table(cursor).items():
        if (theirs := manifest.columns_by_table.get(table)) is None:
            found.append(f"no table {table}")
            continue
        found += (f"no column {table}.{name}" for name in columns if name not in theirs)
        found += (f"an unknown column {table}.{name}" for name in theirs if name not in columns)
    lacking = (name for name in _sequences(cursor) if name not in manifest.next_by_sequence)
    return found or [f"no sequence {name}" for name in lacking]


@contextmanager
def _checks_lifted(cursor: Cursor[Any]) -> Iterator[None]:
    """Triggers would count every posting twice, and foreign keys may form a cycle.

    A table's owner may do this, where `session_replication_role` takes a superuser. Adding a
    foreign key back checks all of its rows.
    """
    checks = cursor.execute(CHECKS).fetchall()
    for lift, _ in checks:
        cursor.execute(lift)
    yield
    for _, put_back in checks:
        cursor.execute(put_back)


def _sequences(cursor: Cursor[Any]) -> list[str]:
    return [name for (name,) in cursor.execute(SEQUENCES)]


def _next_of(cursor: Cursor[Any], sequence: str) -> int:
    query = SQL("SELECT last_value + is_called::int FROM {}").format(Identifier(sequence))
    return int(cursor.execute(query).fetchall()[0][0])


def _listed(names: Iterable[str]) -> Composable:
    return SQL(", ").join(map(Identifier, names))
