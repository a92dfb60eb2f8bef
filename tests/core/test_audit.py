from sqlalchemy import text

from domain.core.store.audit import INVARIANTS, breaches
from domain.expenses.service import expenses
from tests.support.process import run_command, url_of

POT = """
    INSERT INTO collections (group_id, is_pot, organiser_id, title, currency, each_minor,
                             for_everyone, version, opened_at, asked_at)
    VALUES (1, true, 2, '', 'EUR', 1, true, 1, now(), now());
"""

# For each invariant, in their order, damage that only someone who turns the guards off can do.
DAMAGE = [
    "UPDATE postings SET amount_minor = amount_minor + 1 WHERE entry_id = 1 AND line = 0",
    "UPDATE accounts SET net_minor = -net_minor",
    "UPDATE accounts SET net_minor = 1",
    "INSERT INTO groups DEFAULT VALUES; UPDATE members SET group_id = 2 WHERE id = 1",
    "UPDATE postings SET amount_minor = 2 * amount_minor WHERE entry_id = 3",
    """
    INSERT INTO schedules (group_id, number, version, frequency, first_day, paused, leaver_ids,
                           title, currency, amount_minor, split, awaited)
    VALUES (1, 1, 1, 'monthly', '2026-01-01', false, '{}', '', 'EUR', 0, '{}',
            '[{"day": "2026-01-01"}]')
    """,
    "UPDATE expenses SET amount_minor = 1",
    """UPDATE expenses SET paid = '{"2": 1000}' WHERE number = 1""",
    "UPDATE expenses SET entry_id = NULL",
    "UPDATE transfers SET captured_minor = 1 WHERE entry_id IS NOT NULL",
    "UPDATE transfers SET state = 'failed' WHERE state = 'funds_reserved'",
    "DROP INDEX one_open_settlement; UPDATE settlements SET state = 'requested'",
    "DELETE FROM transitions WHERE to_state = 'initiated'",
    "UPDATE members SET wallet_id = id",
    "UPDATE accounts SET set_aside_minor = 1",
    POT + "UPDATE settlements SET collection_id = lastval()",
    POT + "INSERT INTO collection_expenses VALUES (1, 1, lastval())",
    "UPDATE members SET standing = 'merged', merged_into = 1 WHERE id = 2",
    "INSERT INTO groups DEFAULT VALUES; UPDATE membership_changes SET group_id = lastval()",
]


async def some_books(desk):
    ana, ben = await desk.people(2)
    await desk.owes(ben, ana, 1000)
    await desk.owes(ben, ana, 500)
    await desk.run(expenses.void, desk.actor(ana), 2)
    await desk.receive(ben, ana, 100)
    await desk.claim(ben, ana, 200)


async def damage(connection, statements):
    for table in ("postings", "accounts", "expenses", "transfers", "settlements", "transitions"):
        await connection.execute(text(f"ALTER TABLE {table} DISABLE TRIGGER USER"))
    await connection.exec_driver_sql(statements)


async def test_each_invariant_notices_its_own_damage(desk):
    await some_books(desk)
    for invariant, statements in zip(INVARIANTS, DAMAGE, strict=True):
        async with desk.engine.connect() as connection:
            await damage(connection, statements)
            assert invariant in await breaches(connection)


async def test_the_command_exits_1_and_names_what_is_wrong(unaudited_desk, database, run_here):
    await some_books(unaudited_desk)
    assert (await run_here("audit", database_url=url_of(database)))[0] == 0
    async with unaudited_desk.engine.begin() as connection:
        await damage(connection, "UPDATE accounts SET net_minor = 7 WHERE member_id = 2")
    status, out, _ = await run_command("audit", database_url=url_of(database))
    assert status == 1
    assert "every account equals the sum of its postings. See member 2 in EUR" in out
