"""One embedded PostgreSQL a test process, and an empty database and a new bot for each test."""

import asyncio
import gc
import os
import pickle
import sys
from contextlib import AsyncExitStack, nullcontext
from unittest import mock
from uuid import uuid4

import pytest
import structlog
import uvloop

from bot.chat import upgrading
from bot.cli import main as cli
from bot.database.connect import open_database, open_embedded
from bot.database.opening import migrate
from bot.delivery.inbound import workers
from bot.settings import read_settings
from domain.core.model.groups import Timings
from domain.core.service.runner import Runner
from domain.core.store.audit import breaches
from domain.reactions import REACTIONS
from tests.database.helpers import sql
from tests.support import books as reading
from tests.support.bot_api.direct import DirectTransport
from tests.support.desk import Desk
from tests.support.scratch import Scratch, create_database, drop_database
from tests.support.stack import running_stack, short_start
from tests.support.usual_group import UsualGroup, counted_group

# Many tests start a process, which would otherwise compile every library anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# They run first, so that no core stands idle while one of them ends the run.
LONGEST = (
    "tests/test_installed.py",
    "tests/simulator/",
    "tests/delivery/test_faults.py",
    "tests/delivery/test_kills.py",
    "tests/demo/test_demo_in_a_browser.py",
)

QUICK_SERVER = {
    "fsync": "off",
    "full_page_writes": "off",
    # Tables are emptied after each test, and new statistics would cost the next one its database.
    "autovacuum": "off",
    # Planning takes longer than running, on a handful of rows.
    "plan_cache_mode": "force_generic_plan",
}


def pytest_configure():
    # As `quits run` does, here and below, so that the collector can rest.
    gc.set_threshold(20_000)
    # The default takes seconds to draw a traceback.
    plain = structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
    structlog.configure(processors=[structlog.processors.add_log_level, plain])


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests also wait for timers and for servers to start."""
    return (yield) + 1


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith(LONGEST))


def pytest_collection_finish():
    gc.freeze()


def pytest_asyncio_loop_factories():
    """The loop of `quits run`."""
    return {"uvloop": uvloop.new_event_loop}


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    """The server of QUITS_DATABASE_URL if that is set. Its own database is never touched."""
    settings = read_settings()
    if settings.database_url:
        opened = open_database(settings)
    else:
        opened = open_embedded(tmp_path_factory.mktemp("postgres"), **QUICK_SERVER)
    with opened as server:
        yield server


@pytest.fixture(scope="session")
def template(postgres):
    for database in temporary_database(postgres, "template0"):
        migrate(database)
        yield database


@pytest.fixture(scope="session")
def scratch(postgres, template):
    scratch = Scratch(postgres, template)
    yield scratch
    scratch.drop()


@pytest.fixture
def database(scratch):
    """Migrated and empty."""
    with mock.patch("bot.app.create_pipelined_engine", scratch.engine):
        yield scratch.database
    scratch.reset()


@pytest.fixture
def settings():
    """Override it, or parametrize it, to run the bot with other settings."""
    return {}


@pytest.fixture
def transport():
    return DirectTransport


@pytest.fixture
async def quits(database, settings, transport, work_in_this_process):
    async with AsyncExitStack() as running:
        with nullcontext() if settings else short_start(transport):
            stack = await running.enter_async_context(running_stack(database, **settings))
        yield stack


@pytest.fixture(scope="session")
def usual_group(scratch):
    return UsualGroup(scratch)


@pytest.fixture
async def chat(quits, settings, scratch, usual_group, request):
    """Ana, Ben and Cleo, who are all in and use euros. Ana is the admin."""
    has_begun = quits.shift or quits.world.chats
    if settings or has_begun or not scratch.can_copy_in:
        return await counted_group(quits)
    return await usual_group.start(quits, may_be_patched="monkeypatch" in request.fixturenames)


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
    create_database(postgres, name, template_name)
    try:
        yield postgres.named(name)
    finally:
        drop_database(postgres, name)


@pytest.fixture
async def unaudited_desk(scratch, database):
    engine = scratch.engine(database.url, pool_size=40)
    try:
        async with engine.begin() as connection:
            runner = await Runner.load(connection, Timings(), REACTIONS)
        yield Desk(engine, runner)
    finally:
        await engine.dispose()


@pytest.fixture
async def desk(unaudited_desk):
    yield unaudited_desk
    async with unaudited_desk.engine.connect() as connection:
        assert await breaches(connection) == {}


@pytest.fixture
def books(quits):
    return reading.Books(quits)


@pytest.fixture
def work_in_this_process():
    """Starting a process for each file and each chart would take most of a test's time."""

    async def here(function, *arguments, **limits):
        return pickle.loads(pickle.dumps(function(*arguments)))

    with (
        mock.patch("bot.features.files.uploads.run_capped", here),
        mock.patch("bot.features.reports.handlers.run_capped", here),
    ):
        yield


@pytest.fixture
def parks_at_once(quits, monkeypatch):
    """No pause between attempts."""
    quits.expects_parked = True
    monkeypatch.setattr(workers, "RETRY_PAUSE", workers.RETRY_PAUSE / 100)


@pytest.fixture
def no_wait_for_upgrade_notice(monkeypatch):
    monkeypatch.setattr(upgrading, "NOTICE_SECONDS", 0)


@pytest.fixture
def run_here(monkeypatch, capfd, tmp_path):
    """Like `run_command`, without the seconds that a new process spends on its imports."""
    monkeypatch.chdir(tmp_path)

    def main():
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code

    async def run(*arguments, **settings):
        with monkeypatch.context() as patch:
            for name in [name for name in os.environ if name.startswith("QUITS_")]:
                patch.delenv(name)
            for name, value in ({"data_dir": tmp_path / "default"} | settings).items():
                patch.setenv(f"QUITS_{name.upper()}", str(value))
            patch.setattr(sys, "argv", ["quits", *map(str, arguments)])
            patch.setattr(sys, "excepthook", sys.excepthook)
            capfd.readouterr()
            code = await asyncio.to_thread(main)
        out, err = capfd.readouterr()
        return (1, out, f"{err}{code}\n") if isinstance(code, str) else (code or 0, out, err)

    return run


@pytest.fixture
def command(run_here):
    """Gives the output, or else the sentence that the command stopped with."""

    async def command(*arguments, **settings):
        status, out, err = await run_here(*arguments, **settings)
        return err.removesuffix("\n") if status else out

    return command


@pytest.fixture
def empty(postgres, database):
    name = database.parameters["dbname"] + "_empty"
    sql(postgres, f"CREATE DATABASE {name} TEMPLATE template0")
    yield postgres.named(name)
    sql(postgres, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def later(quits):
    """Move the clock on, and let the sender do what has come due."""

    async def later(**time):
        await quits.skip(sweep=False, **time)
        quits.bot.runtime.outbox_wakeup.notify()
        await quits.settle()

    return later


@pytest.fixture
def everything_stored(quits):
    async def everything_stored():
        tables = await quits.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        return str([await quits.sql(f"SELECT t::text FROM {name} AS t") for (name,) in tables])

    return everything_stored
