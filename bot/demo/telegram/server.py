"""The Bot API over HTTP."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.demo.telegram import methods
from bot.demo.telegram.faults import Fault
from bot.demo.telegram.protocol import MAX_REQUEST_BYTES, ApiError, Params
from bot.demo.telegram.webhook import deliver_to_webhook
from bot.demo.telegram.world import World
from bot.supervisor import dismiss

_WORLD = web.AppKey("world", World)
_CALLS = web.AppKey("calls", set[asyncio.Task[object]])


@asynccontextmanager
async def serve_bot_api(world: World, port: int = 0) -> AsyncIterator[str]:
    """Yield the value for QUITS_TELEGRAM_URL. The token is `world.token`."""
    app = web.Application(middlewares=[_guard], client_max_size=MAX_REQUEST_BYTES)
    app[_WORLD] = world
    app[_CALLS] = set()
    app.router.add_route("*", "/bot{token}{test:(/test)?}/{method}", _call)
    app.router.add_get("/file/bot{token}{test:(/test)?}/{folder}/{file_id}", _download)
    async with serve_on_loopback(app, port) as url:
        courier = asyncio.create_task(deliver_to_webhook(world.updates))
        try:
            yield url
        finally:
            await dismiss([courier, *app[_CALLS]])


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    world, given = request.app[_WORLD], request.match_info
    try:
        if not given:
            raise ApiError(404, "Not Found")
        # Each environment has bots of its own.
        if (given["token"], bool(given["test"])) != (world.token, world.is_test_environment):
            raise ApiError(401, "Unauthorized")
        return await handler(request)
    except ApiError as error:
        return web.json_response(error.body, status=error.status)


async def _call(request: web.Request) -> web.Response:
    world, method = request.app[_WORLD], request.match_info["method"]
    params = await Params.read(request)
    world.call_counts[method] += 1
    fault = world.faults.find(method, params.number("chat_id"))
    if fault is None:
        result = await methods.call(world, method, params)
    else:
        # Telegram does not take a call back when its caller gives up.
        late = asyncio.create_task(_call_after(fault, world, method, params))
        request.app[_CALLS].add(late)
        late.add_done_callback(request.app[_CALLS].discard)
        result = await asyncio.shield(late)
    if fault and fault.loses_response and request.transport:
        request.transport.abort()
    return web.json_response({"ok": True, "result": result})


async def _call_after(fault: Fault, world: World, method: str, params: Params) -> object:
    await fault.strike()
    return await methods.call(world, method, params)


async def _download(request: web.Request) -> web.Response:
    world = request.app[_WORLD]
    if fault := world.faults.find("download", None):
        await fault.strike()
    file = world.files.get(request.match_info["file_id"])
    if file is None or world.folder:
        raise ApiError(404, "Not Found")
    return web.Response(body=file.content)


@asynccontextmanager
async def serve_on_loopback(app: web.Application, port: int) -> AsyncIterator[str]:
    """Yield the base URL, with no final slash. Port 0 takes a free one."""
    # No access log, since the Bot API's paths hold the token. Requests that wait for news end
    # with their client or with the server.
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
