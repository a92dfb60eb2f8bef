"""A local Bot API server with only the methods that the bot needs, behind no proxy."""

import asyncio

import pytest

from bot.demo.telegram.protocol import ApiError
from tests.support.bot_api.server import SimulatedApi
from tests.support.operations import free_port
from tests.support.stack import running_stack

DISPENSABLE = (
    "deletewebhook", "setmycommands", "getchatadministrators",
    "getchatmembercount",
)  # fmt: skip


@pytest.mark.parametrize("answer", [404, True])
async def test_the_bot_serves_all_the_same(database, monkeypatch, answer):
    def stand_in(world, params):
        if answer is True:
            return True
        raise ApiError(answer, "No such method")

    for name in DISPENSABLE:
        monkeypatch.setitem(SimulatedApi.methods, name, stand_in)
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{free_port()}")
    async with asyncio.timeout(60), running_stack(database) as quits:
        chat = await quits.telegram.group("Ana", "Ben", add_bot=False)
        chat.room.bot_status = "administrator"
        ana, ben = chat.people
        for command in ("/start", "/currency EUR"):
            await ana.says(command)
        await ben.says("/join")
        await ana.says("/add 30 pizza")
        assert "admin" in (await ben.says("/void 1")).text
        assert await chat.nets("EUR") == {"Ana": 1500, "Ben": -1500}
