"""Bringing the database up to the code's schema."""

from bot.database import schema
from bot.database.automatic_backups import AutomaticBackups
from bot.database.connect import Database


def schema_version(database: Database) -> str | None:
    with database.transaction("read") as connection:
        return schema.version_of(connection)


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
