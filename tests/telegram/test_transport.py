"""The HTTP under the bot, against a server that reports what it was sent."""

import os

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from telegram import InputFile
from telegram.error import NetworkError

from bot.delivery.client import client_for
from bot.delivery.transport import proxy_for

PROXY = "http://127.0.0.1:3128"


async def report(request):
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
        client = client_for("1:secret", str(server.make_url("/")))
        yield client
        await client.request.shutdown()


async def test_a_file_arrives_whole_under_its_own_name(bot):
    file = InputFile(bytes(2_000_000), "Výlet в Прагу.csv")
    assert await bot.post("upload", chat_id=1, document=file) == [[file.filename, 2_000_000]]


@pytest.mark.parametrize("method", ["moved", "hangUp"])
async def test_a_redirect_or_a_hang_up_is_a_passing_failure_that_names_no_token(bot, method):
    with pytest.raises(NetworkError) as caught:
        await bot.post(method, chat_id=1)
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
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert proxy_for(url) == proxy
