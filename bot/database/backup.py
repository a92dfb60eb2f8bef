"""Backing up the whole database, and restoring it."""

from datetime import datetime
from pathlib import Path
from typing import Any

from psycopg import Cursor
from sqlalchemy import Connection

from bot.database import archive, restores, rows, schema
from bot.database.connect import Database
from bot.errors import CannotContinue

MOST_NAMED = 3

TABLES = "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()"
# Without the parts of an extension or of another object, which cannot be dropped alone.
OBJECTS = """
    SELECT object.type, object.identity
    FROM pg_depend, pg_identify_object(classid, objid, 0) AS object
    WHERE refclassid = 'pg_namespace'::regclass AND deptype = 'n'
      AND refobjid = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
      AND object.schema IS NOT NULL
      AND (classid, objid) NOT IN (SELECT classid, objid FROM pg_depend WHERE deptype IN ('e', 'i'))
"""


def backup(database: Database, path: Path) -> None:
    """Write a consistent snapshot, without blocking a running bot."""
    with database.transaction("back up") as connection:
        schema.lock_schema(connection, shared=True)
        schema.refuse_newer(schema.version_of(connection), "The database")
        write(database, path)


def restore(database: Database, path: Path) -> datetime:
    """Restore into a database with no groups and migrate it, in one transaction.

    Returns the time at which the backup was taken.
    """
    with archive.reading(path) as (file, manifest):
        schema.refuse_newer(manifest.schema_version, f"The backup {path}")
        with database.transaction("restore into") as connection, _cursor(connection) as cursor:
            schema.lock_schema(connection)
            version = schema.version_of(connection)
            schema.refuse_newer(version, "The database")
            if held := _data_held(cursor, version):
                raise _not_empty(database, held)

            dropped = set()
            known = schema.known_versions()
            is_newer = version and known.index(version) > known.index(manifest.schema_version)
            if not is_newer:
                schema.upgrade(connection, manifest.schema_version)
            # Only a schema that was just made shows whether a difference is the backup's.
            if is_newer or (version and rows.differences(cursor, manifest)):
                schema.upgrade(connection)
                dropped = _drop_everything(cursor)
                schema.upgrade(connection, manifest.schema_version)
            if differences := rows.differences(cursor, manifest):
                raise _does_not_match(path, manifest.schema_version, differences)
            rows.copy_in(cursor, file, manifest)
            schema.upgrade(connection)
            # An object that the migrations did not recreate was not ours. Roll back to keep it.
            if others := dropped - set(cursor.execute(OBJECTS)):
                raise _not_empty(database, sorted(map(" ".join, others)))
            return restores.record(connection, manifest.taken_at)


def write(database: Database, path: Path) -> None:
    """The caller holds the schema's lock."""
    # A transaction of its own, since the snapshot must be newer than the caller's lock.
    with database.transaction("back up") as connection, _cursor(connection) as cursor:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        version = schema.version_of(connection)
        if version is None:
            raise CannotContinue(f"The {database.description} holds nothing to back up yet.")
        with archive.writing(path) as file:
            rows.copy_out(cursor, file, version)


def _data_held(cursor: Cursor[Any], version: str | None) -> list[str]:
    if version is None:
        return [f"table {name}" for (name,) in cursor.execute(TABLES) if name != "alembic_version"]
    any_group = "SELECT 1 FROM groups LIMIT 1"
    # First without a lock, so that a refusal does not hold up a working bot.
    if not cursor.execute(any_group).fetchone():
        rows.lock_tables(cursor)
    return ["a group"] if cursor.execute(any_group).fetchone() else []


def _drop_everything(cursor: Cursor[Any]) -> set[tuple[str, str]]:
    """Needed to install an older schema. Safe only while there is no data."""
    objects = set(cursor.execute(OBJECTS))
    for kind, name in objects:
        cursor.execute(f"DROP {kind} IF EXISTS {name} CASCADE")
    return objects


def _not_empty(database: Database, held: list[str]) -> CannotContinue:
    return CannotContinue(
        f"The {database.description} already holds data ({_first_few(held)}), so nothing was "
        "restored; restore into a new data folder or an empty database."
    )


def _does_not_match(path: Path, version: str, differences: list[str]) -> CannotContinue:
    return CannotContinue(
        f"The backup {path} does not match schema {version} as this Quits has it "
        f"({_first_few(differences)}), so nothing was restored; use the build that made it."
    )


def _first_few(names: list[str]) -> str:
    rest = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")


def _cursor(connection: Connection) -> Cursor[Any]:
    """The driver's cursor in the same transaction, since SQLAlchemy has no COPY."""
    driver: Any = connection.connection.driver_connection
    return Cursor(driver)
