from importlib import import_module
from pkgutil import walk_packages

from sqlalchemy import MetaData

import bot.delivery
import domain.store
from bot.conversation.routes import routes
from domain.store.tables import metadata


def described(tables, dialect):
    return {
        name: [
            (column.name, column.type.compile(dialect), column.nullable, column.primary_key)
            for column in table.columns
        ]
        for name, table in tables.items()
        if name != "alembic_version"
    }


def test_the_migrations_give_the_declared_schema(database):
    routes.load()
    for package in (bot.delivery, domain.store):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    migrated = MetaData()
    with database.transaction("read") as connection:
        migrated.reflect(connection)
        dialect = connection.dialect
    assert described(migrated.tables, dialect) == described(metadata.tables, dialect)
