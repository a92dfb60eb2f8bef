"""The bot's calls handed straight to the server, since HTTP takes a tenth of a conversation."""

import asyncio
import json
from types import SimpleNamespace

from bot.delivery.transport import Transport
from bot.demo.telegram.protocol import ApiError, Params
from tests.support.bot_api.server import SimulatedApi


class DirectTransport(Transport):
    """Files, a wrong token and a call that a fault awaits still go over HTTP."""

    def __init__(self, base_url):
        super().__init__(base_url)
        self._api = SimulatedApi.by_url[base_url]
        self._prefix = f"{base_url}/bot"

    async def do_request(self, url, method, request_data=None, **timeouts):
        token, _, name = url.removeprefix(self._prefix).rpartition("/")
        if request_data and not request_data.contains_files and self._api._accepts(token):
            params = Params(request_data.json_parameters)
            # As on a network, other tasks run before the call arrives.
            await asyncio.sleep(0)
            if not self._api.world.faults.find(name, params.number("chat_id")):
                status, body = await self._answer(name, params)
                return status, json.dumps(body).encode()
        return await super().do_request(url, method, request_data, **timeouts)

    async def _answer(self, name, params):
        request = SimpleNamespace(match_info={"method": name})
        try:
            return 200, {"ok": True, "result": await self._api._call(request, params)}
        except ApiError as error:
            return error.status, error.body
