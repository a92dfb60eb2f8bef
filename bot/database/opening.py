"""Opening and migrating the database. A lost database is never mistaken for a new one."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.database import archive, schema
from bot.database.automatic_backups import AutomaticBackups
from bot.database.cluster import BACKUPS, has_cluster
from bot.database.connect import Database, open_database
from bot.errors import CannotContinue
from bot.settings import Settings


@contextmanager
def open_existing(settings: Settings, *, may_be_new: bool = False) -> Iterator[Database]:
    """With `may_be_new`, an empty database is accepted unless backups show that it had data."""
    data_dir = settings.data_dir.expanduser().resolve()
    # With no QUITS_DATABASE_URL, count every backup: the setting may have gone missing.
    backups = None if settings.database_url else list((data_dir / BACKUPS).glob("*.zip"))
    if backups is not None and not has_cluster(data_dir):
        _refuse_missing(f"There is no database in {data_dir}", backups, may_be_new)

    with open_database(settings) as database:
        if backups is None:
            backups = list(AutomaticBackups.of(database, data_dir).written_at())
        is_empty = f"The {database.description} is empty"
        with database.transaction("read") as connection:
            if schema.version_of(connection) is None:
                _refuse_missing(is_empty, backups, may_be_new)
            elif not schema.has_had_groups(connection):
                _refuse_lost(is_empty, list(filter(archive.has_had_groups, backups)))
        yield database


def backups_of(settings: Settings, database: Database) -> AutomaticBackups | None:
    return AutomaticBackups.of(database, settings.data_dir) if settings.backups else None


def migrate(database: Database, backups: AutomaticBackups | None = None) -> None:
    """All or nothing. Of many processes that start at once, one migrates and the others wait."""
    with database.transaction("migrate") as connection:
        schema.lock_schema(connection)
        version = schema.version_of(connection)
        schema.refuse_newer(version, "The database")
        if version == schema.known_versions()[-1]:
            return
        if version is not None and backups:
            backups.make_before_migration(version)
        schema.upgrade(connection)


def _refuse_missing(finding: str, backups: list[Path], may_be_new: bool) -> None:
    _refuse_lost(finding, list(filter(archive.has_had_groups, backups)) or backups)
    if not may_be_new:
        raise CannotContinue(
            f"{finding}; give this command the bot's settings, or create one with `quits run` "
            "or `quits restore`."
        )


def _refuse_lost(finding: str, backups: list[Path]) -> None:
    if backups:
        newest = max(backups, key=archive.recency)
        raise CannotContinue(
            f"{finding}, but it has backups, so either the books are lost or QUITS_DATABASE_URL "
            f"is wrong. To bring back the newest, run `quits restore {shlex.quote(str(newest))}`; "
            f"to start with empty books, move {newest.parent} away."
        )
