import asyncio
import os
import sys

import pytest
from structlog.testing import capture_logs

from bot.cli import main as cli
from bot.delivery.inbound import workers
from tests.database.helpers import sql


@pytest.fixture
def parks_at_once(quits, monkeypatch):
    """No pause between attempts, and no tracebacks drawn, which takes seconds."""
    quits.expects_parked = True
    monkeypatch.setattr(workers, "RETRY_PAUSE", workers.RETRY_PAUSE / 100)
    with capture_logs():
        yield


@pytest.fixture
def command(monkeypatch, capfd, tmp_path):
    """Gives the output, or else the sentence that the command stopped with."""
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
            patch.setattr(sys, "argv", ["quits", *arguments])
            patch.setattr(sys, "excepthook", sys.excepthook)
            capfd.readouterr()
            return await asyncio.to_thread(main) or capfd.readouterr().out

    return run


@pytest.fixture
def empty(postgres, database):
    name = database.parameters["dbname"] + "_empty"
    sql(postgres, f"CREATE DATABASE {name} TEMPLATE template0")
    yield postgres.named(name)
    sql(postgres, f"DROP DATABASE {name} WITH (FORCE)")
