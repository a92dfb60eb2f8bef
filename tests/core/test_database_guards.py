"""PostgreSQL refuses these on its own, whatever code sends them."""

import psycopg
import pytest

from domain.payments.model.settlements import RULES, State
from domain.payments.model.transfers import TRANSFER_EDGES, TransferState

NEW_ENTRY = """
    INSERT INTO entries (id, group_id, kind, reverses_id, happened_on, recorded_at)
    VALUES ({id}, 1, 'adjustment', {reverses}, '2026-07-03', now());
"""
POSTINGS = "INSERT INTO postings VALUES ({id}, 8, 1, 'EUR', 'moved', 5), ({id}, 9, 2, {other});"
BALANCED = "'EUR', 'moved', -5"
ERASING = "SET LOCAL quits.erasing = on;"
RESERVE = """
    INSERT INTO transfers (group_id, settlement_id, payer_id, recipient_id, currency, amount_minor,
                           excess_minor, state, automatic, expires_at, changed_at)
    VALUES (1, {settlement}, 2, 3, 'EUR', {minor}, 0, '{state}', false, 'infinity', now());
    UPDATE transfers SET state = 'funds_reserved' WHERE state = 'initiated';
"""


def entry(entry_id=90, reverses="NULL", other=BALANCED):
    return NEW_ENTRY.format(id=entry_id, reverses=reverses) + POSTINGS.format(
        id=entry_id, other=other
    )


GUARDS = [
    ("entries_balance", entry(other="'EUR', 'moved', -4")),
    (
        "entries_balance",
        "INSERT INTO accounts VALUES (2, 'USD', 1);" + entry(other="'USD', 'moved', -5"),
    ),
    ("entries_have_postings", NEW_ENTRY.format(id=90, reverses="NULL")),
    ("entries_are_written_whole", POSTINGS.format(id=1, other=BALANCED)),
    ("reversed_at_most_once", entry(90, reverses=1) + entry(91, reverses=1)),
    *(
        (f"{table}_are_append_only", statement)
        for table, column in (("entries", "kind"), ("postings", "role"), ("transitions", "at"))
        for statement in (
            f"UPDATE {table} SET {column} = {column}",
            f"DELETE FROM {table}",
            f"TRUNCATE {table} CASCADE",
        )
    ),
    ("erasure_changes_only_titles", ERASING + "UPDATE entries SET happened_on = '2001-01-01'"),
    ("erasure_takes_whole_groups", ERASING + "DELETE FROM postings WHERE entry_id = 1"),
    ("postings_are_append_only", ERASING + "UPDATE postings SET amount_minor = 0"),
    ("entries_are_append_only", ERASING + "TRUNCATE entries CASCADE"),
    ("expense_revisions_are_append_only", "DELETE FROM expense_revisions"),
    *(
        (f"{table}_are_kept", f"DELETE FROM {table}")
        for table in ("accounts", "expenses", "settlements", "transfers")
    ),
    ("settlements_are_kept", "UPDATE settlements SET currency = 'USD'"),
    ("only_requests_pass_to_partners", "UPDATE settlements SET recipient_id = 3"),
    ("transfers_are_kept", "UPDATE transfers SET amount_minor = 1"),
    ("only_postings_move_a_net", "UPDATE accounts SET net_minor = 0"),
    ("accounts_open_at_zero", "INSERT INTO accounts VALUES (1, 'USD', 1, 100)"),
    ("currencies_keep_their_decimals", "UPDATE currencies SET decimals = 3"),
    ("only_edges_of_the_machines", "UPDATE settlements SET state = 'requested' WHERE id = 1"),
    ("only_edges_of_the_machines", "UPDATE transfers SET state = 'initiated'"),
    ("only_edges_of_the_machines", RESERVE.format(settlement=2, minor=1, state="funds_reserved")),
    (
        "one_open_settlement",
        """
        INSERT INTO settlements (group_id, payer_id, recipient_id, currency, amount_minor, state,
                                 version, reversed, turn_since, changed_at)
        VALUES (1, 2, 1, 'EUR', 1, 'requested', 1, false, now(), now())
        """,
    ),
    ("one_live_transfer", RESERVE.format(settlement=1, minor=1, state="initiated")),
    ("reservations_fit_the_guard", RESERVE.format(settlement=2, minor=601, state="initiated")),
    (
        "nudges_keep_their_cooldown",
        """
        INSERT INTO nudges VALUES (1, 2, now(), now() + '24 hours');
        UPDATE nudges SET nudged_at = now() + '23 hours'
        """,
    ),
]


@pytest.fixture
async def raw(desk, database):
    """Members 1 and 3 are each owed 10.00, and 2 owes 10.00, of which 4.00 to 1 is on hold."""
    ana, ben, cleo, dev = await desk.people(4)
    await desk.owes(ben, ana, 1000)
    await desk.owes(dev, cleo, 1000)
    await desk.claim(ben, ana, 400)
    await desk.request(ben, cleo, 100)
    async with await psycopg.AsyncConnection.connect(database.conninfo) as connection:
        yield connection


async def refusing_guard(raw, statements, *, commit=True):
    try:
        await raw.execute(statements)
        await (raw.commit() if commit else raw.execute("SET CONSTRAINTS ALL IMMEDIATE"))
    except psycopg.IntegrityError as error:
        return error.diag.constraint_name
    finally:
        await raw.rollback()
    return None


async def test_raw_sql_against_each_guard_is_refused_by_commit(raw):
    assert [(await refusing_guard(raw, sql), sql) for _, sql in GUARDS] == GUARDS


async def test_the_same_sql_passes_where_it_keeps_the_rules(raw):
    for sql in (entry(), RESERVE.format(settlement=2, minor=600, state="initiated")):
        assert await refusing_guard(raw, sql, commit=False) is None


async def test_the_database_knows_exactly_the_edges_of_both_tables(raw):
    async def edges(machine, states):
        return {
            (source, target)
            for source in states
            for target in states
            if not await refusing_guard(
                raw,
                "INSERT INTO transitions VALUES "
                f"(DEFAULT, '{machine}', 1, '{source}', '{target}', 1, NULL, now())",
                commit=False,
            )
        }

    assert await edges("settlements", State) == set(RULES)
    assert await edges("transfers", ["new", *TransferState]) == {
        ("new", "initiated"),
        *TRANSFER_EDGES,
    }
