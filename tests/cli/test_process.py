"""What a real process loads, and how it ends."""

import json
import subprocess
import sys

import pytest

from tests.database.helpers import sql
from tests.support.operations import deployed, logged
from tests.support.process import environment


@pytest.fixture
async def quits(database):
    async with deployed(database) as deployment:
        yield deployment


async def test_sigterm_finishes_the_work_in_hand(quits):
    chat = await quits.group("Ana")
    process = await quits.start()
    await quits.settle()
    delay = quits.world.faults.stall(method="sendMessage")
    await chat.people[0].says("/add 30 pizza", wait=False)
    await delay.struck.wait()

    process.terminate()
    await logged(process, "stopping")
    delay.clear()

    assert await process.wait() == 0
    assert "pizza" in chat.last.text
    assert sql(quits.database, "SELECT id FROM outbox") == []


async def test_a_token_revoked_while_serving_ends_the_process_with_one_sentence(quits):
    chat = await quits.group("Ana")
    process = await quits.start()
    await quits.settle()
    token, quits.world.token = quits.world.token, "1:another"
    await chat.people[0].says("/add 30 pizza", wait=False)

    log = (await process.communicate())[1].decode()

    *events, last_line = log.splitlines()
    assert process.returncode == 1
    assert last_line == "Telegram does not accept the token in QUITS_BOT_TOKEN."
    assert all(json.loads(event)["event"] for event in events)
    assert token.partition(":")[2] not in log
    assert "pizza" not in log


async def test_sigterm_ends_the_wait_for_a_telegram_that_is_down(quits):
    quits.world.faults.fail(times=None)
    process = await quits.start()
    await logged(process, "cannot reach Telegram")
    process.terminate()
    assert await process.wait() == 0


def test_serving_loads_no_module_that_it_has_no_use_for(tmp_path):
    run = (
        "import sys; from bot.cli.main import quits; quits(['run'], standalone_mode=False);"
        "print({'bot.app', 'sqlalchemy.orm', 'rich', 'click', 'psutil'} & {*sys.modules})"
    )
    # With no token, it ends once it has imported what it would serve with.
    loaded = subprocess.check_output([sys.executable, "-c", run], env=environment(), cwd=tmp_path)
    assert loaded == b"{'bot.app'}\n"
