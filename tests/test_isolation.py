"""Tests share a database, so nothing that one does to it may reach the next."""

import psycopg
import pytest

from scripts.schema import listing
from tests.database.helpers import sql

SETTING = "SELECT current_setting('default_transaction_read_only')"


async def test_rows_ids_and_the_clock_start_anew(scratch, unaudited_desk, database):
    first_ids = await unaudited_desk.people(2)
    await unaudited_desk.owes(*first_ids, 1000)
    sql(database, "UPDATE clock SET shift = '1 day'")
    scratch.reset()
    assert sql(database, "SELECT count(*) FROM postings") == [(0,)]
    assert sql(database, "SELECT shift = '0' FROM clock") == [(True,)]
    assert await unaudited_desk.people(2) == first_ids


@pytest.mark.parametrize(
    "change",
    [
        "ALTER TABLE expenses ADD CHECK (title <> 'pizza')",
        "ALTER TABLE postings DISABLE TRIGGER USER",
        "DROP TABLE heartbeat",
        "ALTER DATABASE {dbname} SET default_transaction_read_only = on",
    ],
)
def test_a_change_of_more_than_rows_is_undone(scratch, database, change):
    def state():
        triggers = "SELECT DISTINCT tgenabled FROM pg_trigger"
        return listing(database), sql(database, triggers), sql(database, SETTING)

    before = state()
    sql(database, change.format(**database.parameters))
    assert state() != before
    scratch.reset()
    assert state() == before


def test_a_connection_that_is_left_open_is_ended(scratch, database):
    with psycopg.connect(database.conninfo) as forgotten:
        forgotten.execute("LOCK clock")
        scratch.reset()
        with pytest.raises(psycopg.OperationalError):
            forgotten.execute("SELECT")
