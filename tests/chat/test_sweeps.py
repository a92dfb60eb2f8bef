import asyncio

import pytest
from sqlalchemy.exc import DBAPIError

from bot.chat.sweeps import sweep_group

FAIL_AT_COMMIT = """
    CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no''; END';
    CREATE CONSTRAINT TRIGGER fail AFTER UPDATE ON settlements INITIALLY DEFERRED
    FOR EACH ROW WHEN (new.group_id = 2) EXECUTE FUNCTION fail()
"""


async def test_a_busy_or_failing_group_holds_up_no_other_and_is_swept_later(quits):
    for _ in range(4):
        ana, ben = (await quits.group("Ana", "Ben")).people
        await ana.says("/add 30 pizza")
        await ben.says("/paid @ana 10")
    await quits.skip(days=8, sweep=False)
    expired = "SELECT group_id FROM settlements WHERE state = 'expired' ORDER BY 1"

    await quits.sql("UPDATE chats SET group_id = NULL WHERE group_id = 1")
    await quits.sql(FAIL_AT_COMMIT)
    async with quits.engine.begin() as importing:
        await quits.bot.runtime.runner.open(importing, 3, exclusive=True)
        await asyncio.wait_for(quits.sweep(), 10)
    assert await quits.sql(expired) == [(4,)]

    await quits.sql("UPDATE chats SET group_id = 1 WHERE group_id IS NULL")
    await quits.sql("DROP FUNCTION fail CASCADE")
    await quits.sweep()
    assert await quits.sql(expired) == [(1,), (2,), (3,), (4,)]


async def test_a_lost_connection_stops_the_sweep_since_it_may_be_an_outage(quits, chat):
    async def lose_it(occasion):
        ending = "SELECT pg_terminate_backend(pg_backend_pid())"
        await occasion.tx.connection.exec_driver_sql(ending)

    with pytest.raises(DBAPIError):
        await sweep_group(quits.bot.runtime, 1, lose_it)
