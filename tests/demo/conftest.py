import ssl

import pytest
from telegram import Bot
from telegram.request import HTTPXRequest

from tests.demo.clock import Clock
from tests.support.bot_api.server import SimulatedApi, SimulatedWorld
from tests.support.chat import Telegram

# Loading the certificates for each client would take longer than the tests do.
NO_CERTIFICATES = {"verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), "trust_env": False}


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def world(clock):
    return SimulatedWorld(now=lambda: clock.now)


@pytest.fixture
async def api_url(world):
    async with SimulatedApi(world).serving() as url:
        yield url


@pytest.fixture
async def bot(world, api_url, monkeypatch):
    monkeypatch.setenv("PTB_TIMEDELTA", "1")
    request = HTTPXRequest(httpx_kwargs=NO_CERTIFICATES)
    async with Bot(
        world.token,
        base_url=f"{api_url}/bot",
        base_file_url=f"{api_url}/file/bot",
        request=request,
        get_updates_request=request,
    ) as bot:
        yield bot


@pytest.fixture
def telegram(world):
    async def nothing_to_wait_for():
        pass

    return Telegram(world, nothing_to_wait_for)


@pytest.fixture
async def chat(telegram, world):
    chat = await telegram.group("Ana", "Ben")
    world.updates.drop_pending()
    return chat


@pytest.fixture
def ana(chat):
    return chat.people[0]


@pytest.fixture
def ben(chat):
    return chat.people[1]
