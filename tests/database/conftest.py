import shutil
from uuid import uuid4

import pytest

from bot.database import schema
from bot.database.connect import open_embedded
from bot.database.opening import migrate
from tests.database.helpers import sql


@pytest.fixture(scope="package")
def own_server(tmp_path_factory):
    """Apart from the suite's, since these tests change its logins and its backups."""
    with open_embedded(tmp_path_factory.mktemp("data"), fsync="off") as server:
        sql(server, "CREATE DATABASE migrated")
        migrate(server.named("migrated"))
        yield server


@pytest.fixture
def new_database(own_server):
    def create(template="migrated", options=""):
        name = f"d{uuid4().hex}"
        sql(own_server, f"CREATE DATABASE {name} TEMPLATE {template} {options}")
        return own_server.named(name)

    return create


@pytest.fixture
def release_migration(tmp_path, monkeypatch):
    """Makes the code one schema version newer: 9999, which runs the statement."""

    def release(statement):
        scripts = shutil.copytree(schema.SCRIPTS, tmp_path / "100% newer")
        (scripts / "versions/9999_next.py").write_text(
            "from alembic import op\n"
            'revision = "9999"\n'
            f"down_revision = {schema.known_versions()[-1]!r}\n"
            f"def upgrade(): op.execute({statement!r})\n"
        )
        monkeypatch.setattr(schema, "SCRIPTS", scripts)

    return release
