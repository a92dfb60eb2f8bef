"""The schema's version, and Alembic's steps between versions."""

import re
from pathlib import Path

from sqlalchemy import Connection, text

import migrations
from bot.errors import CannotContinue

SCRIPTS = Path(migrations.__file__).parent
# The two-number form, which cannot collide with a one-number lock. "quit" in ASCII.
SCHEMA_LOCK = "1903520116, 0"


def known_versions() -> list[str]:
    """Oldest first. Read from the files, so that a usual start need not import Alembic."""
    return [
        version
        for script in sorted(SCRIPTS.glob("versions/*.py"))
        for version in re.findall(r'^revision\b.*= "(.+)"', script.read_text("utf-8"), re.MULTILINE)
    ]


def version_of(connection: Connection) -> str | None:
    # Not to_regclass: its cache may predate a migration that we have just waited for.
    versioned = text(
        "SELECT 1 FROM pg_tables"
        " WHERE schemaname = current_schema() AND tablename = 'alembic_version'"
    )
    if not connection.scalar(versioned):
        return None
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def has_had_groups(connection: Connection) -> bool:
    """True even if all of them have been erased since."""
    return bool(
        connection.scalar(text("SELECT last_value + is_called::int > 1 FROM groups_id_seq"))
    )


def refuse_newer(version: str | None, holder: str) -> None:
    known = known_versions()
    if version is not None and version not in known:
        raise CannotContinue(
            f"{holder} has schema {version}, which is newer than this Quits knows ({known[-1]}), "
            "so upgrade Quits."
        )


def lock_schema(connection: Connection, *, shared: bool = False) -> None:
    """Until the transaction ends, nobody else migrates or restores."""
    function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
    connection.execute(text(f"SELECT {function}({SCHEMA_LOCK})"))


def upgrade(connection: Connection, version: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(config, version)
