"""The HTTP under the bot, against a server that reports what it was sent."""

import asyncio
import os
from contextlib import closing

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from telegram import InputFile
from telegram.error import NetworkError

from bot.delivery.client import Client
from bot.delivery.transport import proxy_for
from bot.errors import CannotContinue
from bot.features.conversions.rate_service import fetch_rate
from tests.support.operations import free_port

PROXY = "http://127.0.0.1:3128"


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


async def report(request):
    if "/v2/rate/" in request.path:
        return web.json_response({"base": "EUR", "quote": "USD", "rate": 2, "date": "2026-07-03"})
    if request.path.endswith("/moved"):
        return web.Response(status=301, headers={"Location": "/elsewhere"}, text="{}")
    if request.path.endswith("/hangUp"):
        request.transport.close()
    files = []
    if request.content_type == "multipart/form-data":
        async for part in await request.clone(client_max_size=10**7).multipart():
            files += [[part.filename, len(await part.read())]] if part.filename else []
    return web.json_response({"ok": True, "result": files})


@pytest.fixture
async def bot():
    async with RawTestServer(report) as server:
        client = Client("1:secret", str(server.make_url("/")))
        yield client
        await client.request.shutdown()


async def test_a_file_arrives_whole_under_its_own_name(bot):
    file = InputFile(bytes(2_000_000), "Výlet в Прагу.csv")
    assert await bot.call("upload", chat_id=1, document=file) == [[file.filename, 2_000_000]]


@pytest.mark.parametrize("method", ["moved", "hangUp"])
async def test_a_redirect_or_a_hang_up_is_a_passing_failure_that_names_no_token(bot, method):
    with pytest.raises(NetworkError) as caught:
        await bot.call(method, chat_id=1)
    assert caught.type is NetworkError
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("variables", "url", "proxy"),
    [
        ({"HTTPS_PROXY": PROXY}, "https://api.example", PROXY),
        ({"HTTPS_PROXY": "127.0.0.1:3128"}, "https://api.example", PROXY),
        ({"ALL_PROXY": PROXY}, "https://api.example", PROXY),
        ({"HTTP_PROXY": PROXY}, "https://api.example", None),
        ({"HTTPS_PROXY": PROXY, "NO_PROXY": "api.example"}, "https://api.example:8443", None),
        ({"ALL_PROXY": PROXY}, "http://localhost:8081", None),
    ],
)
def test_the_proxy_is_the_one_that_the_environment_names(monkeypatch, variables, url, proxy):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert proxy_for(url) == proxy


@pytest.fixture
async def socks():
    """A SOCKS proxy that leads to the reporting server, whatever it is asked for."""
    asked_for = []

    async def relay(reader, writer):
        with closing(writer):
            while data := await reader.read(2**16):
                writer.write(data)

    async def serve(reader, writer):
        version, count = await reader.readexactly(2)
        if version == 4:
            await reader.readexactly(6)
            await reader.readuntil(b"\x00")  # The user.
            asked_for.append((await reader.readuntil(b"\x00"))[:-1].decode())
            writer.write(b"\x00\x5a" + bytes(6))
        else:
            await reader.readexactly(count)
            writer.write(b"\x05\x00")
            name_length = (await reader.readexactly(5))[4]
            asked_for.append((await reader.readexactly(name_length + 2))[:-2].decode())
            writer.write(b"\x05\x00\x00\x01" + bytes(6))
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", server.port)
        await asyncio.gather(relay(reader, far_writer), relay(far_reader, writer))

    async with (
        RawTestServer(report) as server,
        await asyncio.start_server(serve, "127.0.0.1", 0) as proxy,
    ):
        yield proxy.sockets[0].getsockname()[1], asked_for


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks", "socks4", "socks4a"])
async def test_telegram_and_the_rates_are_reached_through_a_socks_proxy(monkeypatch, socks, scheme):
    port, asked_for = socks
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{port}")
    client = Client("1:secret", "http://telegram.invalid")
    assert await client.call("anything", chat_id=1) == []
    await client.request.shutdown()
    assert (await fetch_rate("http://rates.invalid", "EUR", "USD")).value == 2
    assert asked_for == ["telegram.invalid", "rates.invalid"]


async def test_a_proxy_that_is_down_or_miswritten_is_named_as_the_cause(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{free_port()}")
    client = Client("1:secret", "http://telegram.invalid")
    with pytest.raises(NetworkError, match="Proxy"):
        await client.call("anything", chat_id=1)
    await client.request.shutdown()

    for proxy in ("sock5://me:secret@127.0.0.1:1080", "socks5://127.0.0.1:port"):
        monkeypatch.setenv("ALL_PROXY", proxy)
        with pytest.raises(CannotContinue, match="ALL_PROXY") as caught:
            Client("1:secret", "http://telegram.invalid")
        assert "secret" not in str(caught.value)
