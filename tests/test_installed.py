"""The program as people install it, away from the checkout, on its own embedded database."""

import asyncio
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.chat.test_first_story import aditi_pays_ravi_back
from tests.support.bot_api.server import SimulatedApi, SimulatedWorld
from tests.support.chat import Telegram
from tests.support.process import run_command, started

ROOT = Path(__file__).parents[1]
UV = os.environ.get("UV") or shutil.which("uv")
SOURCE = ("bot", "domain", "migrations", "pyproject.toml", "README.md", "LICENSE")

pytestmark = pytest.mark.skipif(not UV, reason="uv is not on PATH")


def call(*command, cwd, **variables):
    subprocess.run(command, cwd=cwd, env=os.environ | variables, check=True)


@pytest.fixture
def environment(tmp_path_factory):
    """The locked dependencies alone, without the development tools."""
    folder = tmp_path_factory.mktemp("installed") / "venv"
    sync = (UV, "sync", "-q", "--frozen", "--no-dev", "--no-install-project")
    call(*sync, cwd=ROOT, UV_PROJECT_ENVIRONMENT=str(folder), VIRTUAL_ENV=str(folder))
    return folder


def wheel(folder):
    call(UV, "build", "-q", "--wheel", "--out-dir", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    for name in SOURCE:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, folder / name)
    shutil.copy(ROOT / ".gitignore", folder)
    call("git", "init", "-q", cwd=folder)
    call("git", "add", ".", cwd=folder)
    author = ("-c", "user.name=Quits", "-c", "user.email=quits@example.com")
    call("git", *author, "commit", "-q", "--no-gpg-sign", "-m", "Quits", cwd=folder)
    return f"git+{folder.as_uri()}"


def install(source, environment, folder):
    """Returns the digest of each file that it has installed."""
    command = (UV, "pip", "install", "-q", "--python", environment, "--reinstall-package")
    call(*command, "quits-bot", source(folder), cwd=folder)
    [record] = environment.glob("lib/*/site-packages/quits_bot-*.dist-info/RECORD")
    return {line for line in record.read_text().splitlines() if ".dist-info/" not in line}


@pytest.fixture
def program(environment, tmp_path_factory):
    """A git URL gives the same files as a wheel, so running one tries both."""
    from_git = install(git_url, environment, tmp_path_factory.mktemp("source"))
    assert install(wheel, environment, tmp_path_factory.mktemp("source")) == from_git
    return environment / "bin" / "quits"


async def test_an_installed_copy_serves_a_payment_from_request_to_confirmation(program, tmp_path):
    world = SimulatedWorld()
    async with SimulatedApi(world).serving() as url:
        settings = {"program": program, "data_dir": tmp_path / "data"}
        served = {"bot_token": world.token, "telegram_url": url, "send_limits": "off"}
        async with started("run", rates_url="off", **settings, **served) as process:
            telegram = Telegram(world, lambda: caught_up(telegram, chat))
            chat = await telegram.group("Ravi", "Aditi", wait=False)
            for person in chat.people:
                await person.says("/join", wait=False)
            await chat.people[0].says("/currency INR")
            await aditi_pays_ravi_back(chat)

            assert (await run_command("audit", **settings))[0] == 0
            status, exported, _ = await run_command("export", f"--chat={chat.id}", **settings)
            assert (status, json.loads(exported)) == (0, await chat.export())
            process.terminate()
            _, log = await process.communicate()
    assert process.returncode == 0
    assert world.token.partition(":")[2] not in log.decode()


async def caught_up(telegram, chat):
    """A chat's answers come in order, so all is done once a last command has had its own."""
    asked = telegram.clients.say(chat.people[0].user, chat.room, "/help")
    async with asyncio.timeout(90):
        while True:
            answer = chat.last
            if answer and answer.message.reply_to is asked and not telegram.world.open_taps:
                break
            await asyncio.sleep(0.01)
    answer.delete()
