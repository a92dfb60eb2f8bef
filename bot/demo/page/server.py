"""The page's routes: its files, a stream of what to draw, and the visitor's actions."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from aiohttp import web

from bot.demo.loopback import serve_on_loopback
from bot.demo.page import actions
from bot.demo.page.guard import add_safety_headers, refuse_strangers
from bot.demo.page.stage import Stage, snapshot
from bot.demo.telegram.chats import Message
from bot.demo.telegram.params import MAX_REQUEST_BYTES, Params

_STATIC = Path(__file__).with_name("static")
_ACTIONS = {"say": actions.say, "edit": actions.edit, "tap": actions.tap, "skip": actions.skip_day}


@asynccontextmanager
async def serve_page(stage: Stage, port: int = 0) -> AsyncIterator[str]:
    """Yield the page's address."""
    page = _Page(stage)
    app = web.Application(middlewares=[refuse_strangers], client_max_size=MAX_REQUEST_BYTES)
    app.on_response_prepare.append(add_safety_headers)
    app.router.add_get("/", page.index)
    app.router.add_static("/static", _STATIC)
    app.router.add_get("/events", page.events)
    app.router.add_get("/files/{file_id}", page.file)
    app.router.add_post("/{action:say|edit|tap|skip}", page.actor)
    stage.world.watchers.append(page.redraw)
    try:
        async with serve_on_loopback(app, port) as url:
            yield f"{url}/"
    finally:
        stage.world.watchers.remove(page.redraw)


class _Page:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._changed = asyncio.Event()

    def redraw(self, message: Message | None = None) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def index(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(_STATIC / "index.html")

    async def events(self, request: web.Request) -> web.StreamResponse:
        """The whole picture after each change, so a page that reconnects has missed nothing."""
        stream = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await stream.prepare(request)
        with suppress(ConnectionError):
            while True:
                changed = self._changed
                await stream.write(f"data: {json.dumps(snapshot(self._stage))}\n\n".encode())
                await changed.wait()
        return stream

    async def file(self, request: web.Request) -> web.Response:
        file = self._stage.world.files.get(request.match_info["file_id"])
        if file is None:
            raise web.HTTPNotFound
        # Never the file's own type, which could make it a page. Browsers tell a JPEG by its bytes.
        content_type = "image/png" if file.kind == "photo" else "application/octet-stream"
        return web.Response(body=file.content, content_type=content_type)

    async def actor(self, request: web.Request) -> web.Response:
        action = _ACTIONS[request.match_info["action"]]
        outcome = await action(self._stage, await Params.read(request))
        self.redraw()
        return web.json_response(outcome)
