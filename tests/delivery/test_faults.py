"""Trouble that is no update's fault, a group that is locked, and an update that kills the bot."""

import asyncio
import sys
from collections import defaultdict
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import partial

import httpx
import pytest
from sqlalchemy import text
from sqlalchemy.exc import OperationalError
from structlog.testing import capture_logs

from bot import web
from bot.app import open_runner
from bot.chat.dispatch import Dispatcher
from bot.database import connect
from bot.delivery.inbound import inbox, workers
from bot.delivery.inbound.arrivals import Arrival
from bot.delivery.inbound.workers import MOST_ATTEMPTS, WORKERS
from bot.language.catalogs import Words
from domain.core.store.pipeline import PipelinedEngine
from domain.payments.store import due
from tests.database.helpers import sql
from tests.support.operations import deployed, free_port, until
from tests.support.process import started

# A sequence counts the failures, since it is not rolled back with them.
FAIL_WITH = """
    CREATE SEQUENCE failures;
    CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN PERFORM nextval('failures'); RAISE {condition}; END $$;
    CREATE TRIGGER fault BEFORE INSERT ON {table} EXECUTE FUNCTION fail()
"""

# `quits run`, with a command that ends the process as running out of memory would.
# It runs once for each line of input, in a child if asked, so that it imports only once.
FRAGILE_BOT = """
from bot.delivery.inbound import workers
workers.MOST_STARTS = workers.MOST_ATTEMPTS  # Each start takes seconds.
import os, signal
from bot.chat.routes import Route
from bot.cli import main as cli, process
from bot.routes import ROUTES

async def crash(ctx):
    os.kill(os.getpid(), signal.SIGKILL)

ROUTES.in_group["/crash"] = Route("/crash", crash)
ROUTES.commands.add("/crash")
while input() == "in a child":
    if not os.fork():
        signal.alarm(60)
        break
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
cli.main()
"""


@pytest.fixture
def quick_retries(monkeypatch):
    for pause in ("RETRY_PAUSE", "LONGEST_PAUSE"):
        monkeypatch.setattr(workers, pause, getattr(workers, pause) / 40)


@pytest.mark.parametrize(
    "condition",
    ["disk_full", "out_of_memory", "io_error", "read_only_sql_transaction", "deadlock_detected"],
)
async def test_a_passing_fault_of_the_database_parks_nothing(
    quits, chat, ana, condition, quick_retries
):
    sql(quits.database, FAIL_WITH.format(condition=condition, table="expenses"))
    await ana.says("/add 30 pizza", wait=False)
    failures = "SELECT last_value FROM failures"
    await until(lambda: sql(quits.database, failures)[0][0] > 2 * MOST_ATTEMPTS)

    await quits.sql("DROP TRIGGER fault ON expenses")
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}
    assert not [card for card in chat.bot_messages if "Sorry" in card.text]


@pytest.mark.parametrize("settings", [{"http_port": free_port(), "http_host": "127.0.0.1"}])
@pytest.mark.parametrize("full_table", ["inbox", "expenses"])
async def test_health_fails_while_nothing_can_be_recorded(
    quits, ana, full_table, quick_retries, monkeypatch
):
    monkeypatch.setattr(web, "UNHEALTHY_SECONDS", 0.3)
    url = f"http://127.0.0.1:{quits.settings.http_port}/healthz"
    async with httpx.AsyncClient(trust_env=False, verify=False) as http:

        async def answers(status):
            return (await http.get(url)).status_code == status

        assert await answers(200)
        sql(quits.database, FAIL_WITH.format(condition="disk_full", table=full_table))
        await ana.says("/add 30 pizza", wait=False)
        await until(lambda: answers(503))

        await quits.sql(f"DROP TRIGGER fault ON {full_table}")
        await until(lambda: answers(200))
    await until(lambda: "pizza" in ana.chat.last.text)
    assert await quits.sql("SELECT id FROM inbox WHERE chat_id = 0") == []


@pytest.mark.parametrize("settings", [{"http_port": free_port(), "http_host": "127.0.0.1"}])
async def test_health_fails_on_a_full_disk_before_any_write_does(quits, monkeypatch):
    if not quits.database.embedded:
        pytest.skip("The disk of an external database cannot be seen")
    monkeypatch.setattr(connect, "LEAST_FREE_BYTES", sys.maxsize)
    async with httpx.AsyncClient(trust_env=False, verify=False) as http:
        answer = await http.get(f"http://127.0.0.1:{quits.settings.http_port}/healthz")
    assert (answer.status_code, answer.text) == (503, web.CANNOT_WRITE)


async def test_work_goes_on_once_a_read_only_database_is_writable_again(
    postgres, quits, chat, ana, quick_retries
):
    name = quits.database.parameters["dbname"]
    sql(postgres, f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    sql(
        postgres, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
    )
    with capture_logs() as logs:
        await ana.says("/add 30 pizza", wait=False)
        await until(lambda: any(log.get("error") == "ReadOnlySqlTransaction" for log in logs))
    sql(postgres, f"ALTER DATABASE {name} RESET default_transaction_read_only")
    await until(lambda: "pizza" in chat.last.text)


@asynccontextmanager
async def locked(quits, group_id):
    """As by an import in another process."""
    async with (
        open_runner(quits.settings, quits.database) as (engine, runner),
        engine.begin() as connection,
    ):
        await runner.open(connection, group_id, exclusive=True)
        yield connection


async def test_a_locked_group_delays_no_other(quits, monkeypatch):
    # With no pause, its updates are always due, as they are when there are hundreds of them.
    monkeypatch.setattr(workers, "LONGEST_PAUSE", timedelta(0))
    busy = await quits.group(*(f"Member{letter}" for letter in "ABCDEFGHIJKL"[: 2 * WORKERS]))
    other = await quits.group("Eli", "Fay")
    async with locked(quits, 1), asyncio.timeout(20):
        await busy.people[0].says("/add 80 pizza", wait=False)
        for person in busy.people:
            await person.private.says("/balance", wait=False)
        await other.people[0].says("/add 12 wine", wait=False)
        await until(lambda: "wine" in other.last.text)
        assert all(person.private.chat.last is None for person in busy.people)

    await quits.settle()
    assert "pizza" in busy.last.text
    assert all(len(person.private.chat.bot_messages) == 1 for person in busy.people)


async def test_a_group_whose_rows_are_locked_holds_up_no_others_deadlines(quits):
    for _ in range(2):
        ana, ben = (await quits.group("Ana", "Ben")).people
        await ana.says("/add 30 pizza")
        await ben.says("/paid @ana 10")
    await quits.skip(days=8, sweep=False)
    expired = "SELECT group_id FROM settlements WHERE state = 'expired' ORDER BY 1"
    async with quits.engine.begin() as frozen, asyncio.timeout(20):
        await frozen.exec_driver_sql("SELECT FROM settlements WHERE group_id = 1 FOR UPDATE")
        await quits.sweep()
        assert await quits.sql(expired) == [(2,)]
    await quits.sweep()
    assert await quits.sql(expired) == [(1,), (2,)]


async def test_making_up_for_an_outage_does_not_queue_every_group_behind_a_locked_one(
    quits, chat, ana, ben
):
    other = await quits.group("Eli", "Fay")
    await ana.says("/add 30 pizza")
    await ben.says("/paid @ana 10")
    async with locked(quits, 1), quits.engine.connect() as connection, asyncio.timeout(20):
        with pytest.raises(OperationalError, match="lock timeout"):
            await due.extend_holds(connection, quits.now, timedelta(hours=1))
        assert "wine" in (await other.people[0].says("/add 12 wine")).text


async def test_a_repeat_of_an_update_in_hand_does_not_hold_up_the_intake(quits, chat, ana):
    other = await quits.group("Eli", "Fay")
    await ana.says("/add 30 pizza")
    async with locked(quits, 1) as connection, asyncio.timeout(20):
        await connection.exec_driver_sql("UPDATE inbox SET attempts = 0")
        quits.world.updates.redeliver(quits.world.updates.last)
        await other.people[0].says("/add 12 wine", wait=False)
        await until(lambda: "wine" in other.last.text)


async def test_an_update_that_kills_the_process_is_parked_and_takes_no_other_with_it(database):
    async with deployed(database) as quits:
        chat, other = await quits.group("Ana", "Ben"), await quits.group("Eli", "Fay")
        ana, eli = chat.people[0], other.people[0]
        await ana.says("/crash", wait=False)
        poisoned = ana.last_message
        await ana.says("/add 30 pizza", wait=False)

        def start(how):
            # A dead process's leases would take seconds to run out.
            for queue in ("inbox", "outbox"):
                sql(database, f"UPDATE {queue} SET leased_until = NULL")
            parent.stdin.write(how)

        fragile = {"program": sys.executable, "stdin": asyncio.subprocess.PIPE}
        async with started("-c", FRAGILE_BOT, "run", **fragile, **quits.settings) as parent:
            for _ in range(MOST_ATTEMPTS):
                await eli.says("/add 10 wine", wait=False)
                start(b"in a child\n")
                assert await parent.stdout.readline() == b"-9\n"
            start(b"here\n")
            await quits.settle()
            [notice] = [card for card in chat.bot_messages if card.reply_to == poisoned]
            assert "nothing of this was recorded" in notice.text
            assert await chat.nets("EUR") == {"Ana": 1500, "Ben": -1500}
            assert await other.nets("EUR") == {"Eli": 2000, "Fay": -2000}
        assert sql(database, "SELECT count(*) FROM inbox WHERE state = 'parked'") == [(1,)]


async def test_processes_that_end_as_soon_as_they_are_up_park_nothing(desk):
    async with desk.engine.begin() as connection:
        await inbox.store(connection, [Arrival(fingerprint=b"1", chat_id=-1, payload="{}")])

    async def start_and_end():
        """How often the update has been started, or None if this process leaves it alone."""
        async with desk.engine.connect() as connection:
            await connection.execute(text("UPDATE inbox SET leased_until = NULL"))
            await inbox.suspect_unfinished(connection)
            claimed = await inbox.claim(connection, timedelta(days=7))
            await connection.execute(text("UPDATE inbox SET state = 'pending'"))
            starts = claimed and await inbox.count_start(connection, claimed)
            await connection.commit()
            return starts

    assert [await start_and_end() for _ in range(MOST_ATTEMPTS)] == [1, None, None, None]


async def test_a_claim_takes_one_update_even_if_the_planner_thinks_the_inbox_empty(desk):
    arrivals = [Arrival(fingerprint=b"%d" % n, chat_id=-n, payload="{}") for n in range(1, 5)]
    async with desk.engine.begin() as connection:
        await inbox.store(connection, arrivals)
    await desk.sql("DELETE FROM inbox")
    await desk.sql("ANALYZE inbox")
    async with desk.engine.begin() as connection:
        await inbox.store(connection, arrivals)
        claimed = await inbox.claim(connection, timedelta(days=7))
    assert await desk.sql("SELECT id FROM inbox WHERE state = 'done'") == [(claimed.id,)]


async def test_a_huge_group_has_only_the_page_in_view_worded(quits, chat, ana, monkeypatch):
    """Wording all of its thousands of lines would hold the event loop."""
    await quits.sql(
        "INSERT INTO members (group_id, name, standing)"
        " SELECT 1, 'Guest ' || md5(n::text), 'active' FROM generate_series(4, 500) AS n"
    )
    for code in ("EUR", "USD", "GBP"):
        await ana.says(f"/add 5000 {code} boat")
    worded, money = [], Words.money
    monkeypatch.setattr(Words, "money", lambda *given: worded.append(given) or money(*given))

    for command in ("/balance", "/settle", "/why"):
        worded.clear()
        page = await ana.says(command)
        await ana.taps(page, "More")
        assert "Page 2 of" in page.text
        assert "€10.00" in page.text
        assert len(worded) < 100


@pytest.mark.parametrize("trouble", ["another fetch", "a crash"])
async def test_an_update_never_waits_for_a_second_connection(chat, ana, monkeypatch, trouble):
    """If each of many updates held one and waited for another, they would empty the pool."""
    handle, check_out = Dispatcher.handle, PipelinedEngine.connect
    crashes, taken, second = [RuntimeError()] * (trouble == "a crash"), defaultdict(list), []

    def noting(engine):
        own = taken[asyncio.current_task()]
        second.extend(each for each in own if not each.closed)
        own.append(check_out(engine))
        return own[-1]

    async def fetching(self, connection, claimed, fetcher):
        fetcher.get("first", partial(asyncio.sleep, 0))
        if crashes:
            raise crashes.pop()
        fetcher.get("second", partial(asyncio.sleep, 0))
        return await handle(self, connection, claimed, fetcher)

    with monkeypatch.context() as patch:
        patch.setattr(PipelinedEngine, "connect", noting)
        patch.setattr(Dispatcher, "handle", fetching)
        await ana.says("/add 30 pizza")
        await until(lambda: "pizza" in chat.last.text)
    assert second == []
