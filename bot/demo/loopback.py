"""An aiohttp application, served to this machine alone."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web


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
