from hashlib import sha256
from importlib import import_module
from pkgutil import walk_packages

from sqlalchemy import MetaData

import bot.chat
import bot.delivery
import domain
from bot.database.schema import SCRIPTS
from domain.core.store.tables import metadata
from scripts.schema import LISTING, listing

RELEASED_0001 = "0cd7fc845f328ad8c4cde8975707e274ca034c1973a0705eb3e49dddcbdf11ea"


def described(tables, dialect):
    return {
        f"{name}.{column.name}": (column.type.compile(dialect), column.nullable, column.primary_key)
        for name, table in tables.items()
        if name != "alembic_version"
        for column in table.columns
    }


def test_the_migrations_give_the_declared_schema(database):
    for package in (bot.chat, bot.delivery, domain):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    migrated = MetaData()
    with database.transaction("read") as connection:
        migrated.reflect(connection)
        dialect = connection.dialect
    assert described(migrated.tables, dialect) == described(metadata.tables, dialect)


def test_the_migrations_give_the_listed_constraints_indexes_and_triggers(database):
    listed = LISTING.read_text(encoding="utf-8").splitlines()
    assert listing(database) == listed, "if that is meant, run: python -m scripts.schema"


def test_the_released_migration_is_never_edited():
    """Databases have run it as it was, so a change belongs in a later revision."""
    files = [*sorted((SCRIPTS / "initial").iterdir()), SCRIPTS / "versions/0001_initial.py"]
    checksum = sha256(b"".join(file.name.encode() + file.read_bytes() for file in files))
    assert checksum.hexdigest() == RELEASED_0001
