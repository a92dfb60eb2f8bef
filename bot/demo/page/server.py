"""The page's routes: its files, a stream of what to draw, and the visitor's actions."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.demo.page import actions
from bot.demo.page.state import PageState, snapshot
from bot.demo.telegram.chats import Message
from bot.demo.telegram.protocol import MAX_REQUEST_BYTES, Params
from bot.demo.telegram.server import serve_on_loopback

_STATIC = Path(__file__).with_name("static")
_ACTIONS = {
    "say": actions.say,
    "edit": actions.edit,
    "tap": actions.tap,
    "skip": actions.skip_day,
    "group": actions.open_group,
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # Another run of the demo gives the same addresses to other files.
    "Cache-Control": "no-store",
}


@asynccontextmanager
async def serve_page(state: PageState, port: int = 0) -> AsyncIterator[str]:
    """Yield the page's address."""
    page = _Page(state)
    app = web.Application(middlewares=[_refuse_other_sites], client_max_size=MAX_REQUEST_BYTES)
    app.on_response_prepare.append(_add_safety_headers)
    app.router.add_get("/", page.index)
    app.router.add_static("/static", _STATIC)
    app.router.add_get("/events", page.events)
    app.router.add_get("/files/{file_id}", page.file)
    app.router.add_post("/{action:say|edit|tap|skip|group}", page.act)
    state.world.watchers.append(page.redraw)
    try:
        async with serve_on_loopback(app, port) as url:
            yield f"{url}/"
    finally:
        state.world.watchers.remove(page.redraw)


class _Page:
    def __init__(self, state: PageState) -> None:
        self._state = state
        self._changed = asyncio.Event()

    def redraw(self, message: Message | None = None) -> None:
        if message and message.chat is self._state.groups[0]:
            self._state.tour.notice_message(message)
        self._changed.set()
        self._changed = asyncio.Event()

    async def index(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(_STATIC / "index.html")

    async def events(self, request: web.Request) -> web.StreamResponse:
        """Send the whole state after each change, so a page that reconnects misses nothing."""
        stream = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await stream.prepare(request)
        with suppress(ConnectionError):
            while True:
                changed = self._changed
                await stream.write(f"data: {json.dumps(snapshot(self._state))}\n\n".encode())
                await changed.wait()
        return stream

    async def file(self, request: web.Request) -> web.Response:
        file = self._state.world.files.get(request.match_info["file_id"])
        if file is None:
            raise web.HTTPNotFound
        # With its own type a file could run as a page. Browsers detect a JPEG by its bytes.
        content_type = "image/png" if file.kind == "photo" else "application/octet-stream"
        return web.Response(body=file.content, content_type=content_type)

    async def act(self, request: web.Request) -> web.Response:
        action = _ACTIONS[request.match_info["action"]]
        outcome = await action(self._state, await Params.read(request))
        self.redraw()
        return web.json_response(outcome)


@web.middleware
async def _refuse_other_sites(request: web.Request, handler: Handler) -> web.StreamResponse:
    # A site can point its own name at 127.0.0.1, and would then count as the same origin.
    if request.host.partition(":")[0] not in ("127.0.0.1", "localhost"):
        raise web.HTTPForbidden(text="Open the demo at 127.0.0.1 or localhost.")
    if request.method == "POST" and request.headers.get("Origin") != f"http://{request.host}":
        raise web.HTTPForbidden(text="Only the demo's own page can do that.")
    return await handler(request)


async def _add_safety_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
