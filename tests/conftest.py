"""One embedded PostgreSQL a test process, and a fresh database and bot for each test."""

import gc
import os
from uuid import uuid4

import psycopg
import pytest

from bot.database.connect import open_database, open_embedded
from bot.database.migrate import migrate
from bot.settings import read_settings
from tests.support.stack import running_stack

# Many tests start a process, which would otherwise compile every library anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_collection_finish():
    # As `quits run` does: the modules live for the whole run, so the collector can rest.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    """The server of QUITS_DATABASE_URL if that is set. Its own database is never touched."""
    settings = read_settings()
    if settings.database_url:
        opened = open_database(settings)
    else:
        opened = open_embedded(tmp_path_factory.mktemp("postgres"), fsync="off")
    with opened as server:
        yield server


@pytest.fixture(scope="session")
def template(postgres):
    for database in temporary_database(postgres, "template0"):
        migrate(database)
        yield database


@pytest.fixture
def database(postgres, template):
    yield from temporary_database(postgres, template.parameters["dbname"])


@pytest.fixture
def settings():
    """Override it, or parametrize it, to run the bot with other settings."""
    return {}


@pytest.fixture
async def quits(database, settings):
    async with running_stack(database, **settings) as stack:
        yield stack


@pytest.fixture
async def chat(quits):
    """Ana, Ben and Cleo, who are all in and use euros. Ana is the admin."""
    return await quits.group("Ana", "Ben", "Cleo")


@pytest.fixture
def ana(chat):
    return chat.people[0]


@pytest.fixture
def ben(chat):
    return chat.people[1]


@pytest.fixture
def cleo(chat):
    return chat.people[2]


def temporary_database(postgres, template_name):
    name = f"quits_test_{uuid4().hex}"
    with psycopg.connect(postgres.conninfo, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {template_name} STRATEGY FILE_COPY")
        try:
            yield postgres.named(name)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
