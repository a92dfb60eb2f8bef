"""Rewrites `migrations/schema.txt`, the list of what the migrations make besides columns."""

from pathlib import Path
from tempfile import TemporaryDirectory

from bot.database.connect import Database, open_embedded
from bot.database.opening import migrate

LISTING = Path(__file__).parents[1] / "migrations/schema.txt"

# PostgreSQL 18 lists each NOT NULL as a constraint, and the columns' own test covers those.
_OBJECTS = """
    SELECT relname || ': ' || replace(definition, ' ON public.' || relname, '') FROM (
        SELECT conrelid, 'CONSTRAINT ' || conname || ' ' || pg_get_constraintdef(oid, true)
        FROM pg_constraint WHERE contype NOT IN ('n', 't')
        UNION ALL
        SELECT indrelid, substr(pg_get_indexdef(indexrelid), length('CREATE ') + 1) FROM pg_index
        WHERE indexrelid NOT IN (SELECT conindid FROM pg_constraint WHERE contype <> 'f')
        UNION ALL
        SELECT tgrelid, substr(pg_get_triggerdef(oid), length('CREATE ') + 1)
            || CASE tgenabled WHEN 'O' THEN '' ELSE ' (firing: ' || tgenabled::text || ')' END
        FROM pg_trigger WHERE NOT tgisinternal
    ) AS objects (table_id, definition) JOIN pg_class ON pg_class.oid = table_id
    WHERE relnamespace = 'public'::regnamespace AND relname <> 'alembic_version'
"""


def listing(database: Database) -> list[str]:
    """Each constraint, index and trigger, on a line of its own."""
    with database.transaction("read") as connection:
        found = connection.exec_driver_sql(_OBJECTS).scalars()
        return sorted(" ".join(line.split()) for line in found)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, open_embedded(Path(folder), fsync="off") as fresh:
        migrate(fresh)
        LISTING.write_text("\n".join(listing(fresh)) + "\n", encoding="utf-8")
