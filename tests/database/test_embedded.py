import os
import signal
import stat
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psycopg
import pytest

from bot.database.connect import open_database, open_embedded
from bot.errors import CannotContinue
from bot.settings import default_settings
from tests.database.helpers import at_once, sql

OTHER_COMMAND = """
import pathlib, signal, sys
from bot.database.embedded import use_server
for number in (signal.SIGINT, signal.SIGTERM):
    signal.signal(number, lambda *_: print("signalled", flush=True))
with use_server(pathlib.Path(sys.argv[1]), {"fsync": "off"}):
    print("ready", flush=True)
    sys.stdin.read()
"""
STARTED_AT = "SELECT pg_postmaster_start_time()"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="rests on Linux's prctl")


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    """Holds one row, and no running server between tests."""
    folder = tmp_path_factory.mktemp("data")
    with open_embedded(folder, fsync="off") as database:
        sql(database, "CREATE TABLE kept AS SELECT 1433 AS amount")
    return folder


@contextmanager
def other_command(data_dir):
    with subprocess.Popen(
        [sys.executable, "-c", OTHER_COMMAND, data_dir],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        assert process.stdout.readline() == "ready\n"
        yield process


def server_pid(data_dir):
    return int((data_dir / "postgres/postmaster.pid").read_text().split()[0])


def watchdog_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().split()[3])


def has_ended(pid):
    try:
        os.kill(pid, 0)
        return sys.platform == "linux" and ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except (ProcessLookupError, FileNotFoundError):
        return True


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_server_is_durable_private_and_knows_every_alphabet(data_dir):
    with open_database(default_settings(data_dir=data_dir)) as database:
        assert database.embedded
        assert sql(database, "SHOW fsync") == [("on",)]
        assert sql(database, "SHOW listen_addresses") == [("",)]
        assert sql(database, "SHOW timezone") == [("UTC",)]
        assert sql(database, "SELECT lower('УЖИН'), 'Ñandú' ILIKE 'ñANDÚ'") == [("ужин", True)]
        assert mode(Path(database.parameters["host"])) == 0o700
        assert [path for path in data_dir.iterdir() if mode(path) & 0o077] == []


def test_first_starts_at_once_share_one_server_even_on_a_long_odd_path_left_half_made(tmp_path):
    home = tmp_path / "home"
    home.mkdir(mode=0o700)
    data_dir = home / "Ana's files, 100% $HOME é" / ("long" * 40)
    (data_dir / "postgres.new/base").mkdir(parents=True)
    (data_dir / "postgres.new/PG_VERSION").write_text("18\n")
    with ExitStack() as stack:
        databases = at_once(4, lambda: stack.enter_context(open_embedded(data_dir, fsync="off")))
        assert len({sql(database, STARTED_AT)[0] for database in databases}) == 1
        with databases[0].transaction("read") as connection:
            assert connection.exec_driver_sql("SELECT 1").scalar() == 1
        link, pid = Path(databases[0].parameters["host"]), server_pid(data_dir)
        assert mode(link.parent) == 0o700
    assert has_ended(pid)
    assert mode(home) == 0o700
    assert not link.parent.exists()


def test_the_server_outlives_the_command_that_started_it_until_its_last_user_goes(data_dir):
    with other_command(data_dir) as command, open_embedded(data_dir) as database:
        pid = server_pid(data_dir)
        command.stdin.close()
        assert command.wait() == 0
        assert sql(database, "TABLE kept") == [(1433,)]
    assert has_ended(pid)


def test_signals_to_the_group_spare_the_server_but_killing_its_last_user_ends_it(data_dir):
    with other_command(data_dir) as command:
        pid = server_pid(data_dir)
        for number in (signal.SIGINT, signal.SIGTERM):
            os.killpg(command.pid, number)
            assert command.stdout.readline() == "signalled\n"
        with open_embedded(data_dir):
            assert server_pid(data_dir) == pid
        command.kill()
    wait_until(lambda: has_ended(pid))


def test_a_killed_server_is_revived_with_its_rows_by_threads_that_then_end(data_dir):
    with open_embedded(data_dir) as database:
        sql(database, "CREATE TABLE late AS SELECT 7 AS amount")
        pid = server_pid(data_dir)
        os.kill(pid, signal.SIGKILL)
        wait_until(lambda: has_ended(pid))
        at_once(3, database.revive)
        started_at = sql(database, STARTED_AT)
        database.revive()
        assert sql(database, "TABLE late") == [(7,)]
        assert sql(database, STARTED_AT) == started_at


def test_a_server_asked_to_stop_does_not_wait_forever_for_idle_connections(data_dir):
    with open_embedded(data_dir) as database, closing(psycopg.connect(database.conninfo)):
        pid = server_pid(data_dir)
        os.kill(pid, signal.SIGTERM)
        wait_until(lambda: has_ended(pid))
        database.revive()
        assert sql(database, "TABLE kept") == [(1433,)]


def test_a_late_revive_starts_no_server_once_the_command_is_over(data_dir):
    with open_embedded(data_dir) as database:
        pass
    log = (data_dir / "postgres.log").read_text()
    database.revive()
    assert (data_dir / "postgres.log").read_text() == log


@linux_only
def test_a_busy_backend_of_a_killed_server_does_not_block_the_next(data_dir):
    with open_embedded(data_dir) as database, psycopg.connect(database.conninfo) as busy:
        backend, pid = busy.info.backend_pid, server_pid(data_dir)
        busy.pgconn.send_query(b"DO $$ BEGIN LOOP END LOOP; END $$")
        activity = f"SELECT state FROM pg_stat_activity WHERE pid = {backend}"
        wait_until(lambda: sql(database, activity) == [("active",)])
        os.kill(pid, signal.SIGKILL)
        wait_until(lambda: has_ended(backend))
        busy.close()
        database.revive()
        assert sql(database, "TABLE kept") == [(1433,)]


@linux_only
def test_a_killed_watchdog_leaves_no_server_behind_and_is_replaced(data_dir):
    with open_embedded(data_dir) as database:
        pid = server_pid(data_dir)
        os.kill(watchdog_of(pid), signal.SIGKILL)
        wait_until(lambda: has_ended(pid))
        database.revive()
        assert sql(database, "TABLE kept") == [(1433,)]


def test_a_stale_pid_file_that_names_a_live_process_harms_neither(data_dir):
    owner = (data_dir / "postgres").stat().st_uid
    as_owner = {"user": owner} if owner != os.geteuid() else {}
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, **as_owner) as bystander:
        for name in ("postmaster.pid", ".s.PGSQL.5432.lock"):
            (data_dir / "postgres" / name).write_text(f"{bystander.pid}\n{data_dir}/postgres\n")
        with open_embedded(data_dir) as database:
            assert sql(database, "TABLE kept") == [(1433,)]
    assert bystander.returncode == 0


def test_data_of_another_major_version_is_refused_untouched(tmp_path):
    (tmp_path / "postgres").mkdir()
    (tmp_path / "postgres/PG_VERSION").write_text("17\n")
    with pytest.raises(CannotContinue, match="from PostgreSQL 17"), open_embedded(tmp_path):
        pass
    assert [path.name for path in (tmp_path / "postgres").iterdir()] == ["PG_VERSION"]


def test_a_server_that_cannot_start_says_why(data_dir):
    with (
        pytest.raises(CannotContinue, match=r"did not start \(.*shared_buffers.*postgres\.log"),
        open_embedded(data_dir, shared_buffers="plenty"),
    ):
        pass


def test_a_data_folder_that_cannot_be_made_names_the_setting(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CannotContinue, match="QUITS_DATA_DIR"), open_embedded(tmp_path / "file"):
        pass
