"""The Bot API over HTTP."""

import inspect
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.demo.telegram.methods import METHODS
from bot.demo.telegram.protocol import MAX_REQUEST_BYTES, ApiError, Params
from bot.demo.telegram.world import World

_BOT = "bot{token:[^/]+(?:/test)?}"


class BotApi:
    methods = METHODS

    def __init__(self, world: World) -> None:
        self.world = world

    def serving(self, port: int = 0) -> AbstractAsyncContextManager[str]:
        """Yield the value for QUITS_TELEGRAM_URL. The token is `world.token`."""
        app = web.Application(middlewares=[self._guard], client_max_size=MAX_REQUEST_BYTES)
        app.router.add_route("*", f"/{_BOT}/{{method}}", self._answer)
        app.router.add_get(f"/file/{_BOT}/{{folder}}/{{file_id}}", self._download)
        return serve_on_loopback(app, port)

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            if not request.match_info:
                raise ApiError(404, "Not Found")
            if not self._accepts(request.match_info["token"]):
                raise ApiError(401, "Unauthorized")
            return await handler(request)
        except ApiError as error:
            return web.json_response(error.body, status=error.status)

    def _accepts(self, token: str) -> bool:
        return token == self.world.token

    async def _answer(self, request: web.Request) -> web.Response:
        result = await self._call(request, await Params.read(request))
        return web.json_response({"ok": True, "result": result})

    async def _call(self, request: web.Request, params: Params) -> object:
        method = self.methods.get(request.match_info["method"].lower())
        if method is None:
            raise ApiError(404, "Not Found")
        result = method(self.world, params)
        return await result if inspect.isawaitable(result) else result

    async def _download(self, request: web.Request) -> web.Response:
        file = self.world.files.get(request.match_info["file_id"])
        if file is None:
            raise ApiError(404, "Not Found")
        return web.Response(body=file.content)


@asynccontextmanager
async def serve_on_loopback(app: web.Application, port: int) -> AsyncIterator[str]:
    """Yield the base URL, with no final slash. Port 0 takes a free one."""
    # No access log, since the Bot API's paths hold the token. A long poll is cancelled when
    # its client disconnects or the server stops.
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
