"""Keeps other web sites away from the page, and other code out of it."""

from aiohttp import web
from aiohttp.typedefs import Handler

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


@web.middleware
async def refuse_strangers(request: web.Request, handler: Handler) -> web.StreamResponse:
    # A site can point its own name at 127.0.0.1, and would then count as the same origin.
    if request.host.partition(":")[0] not in ("127.0.0.1", "localhost"):
        raise web.HTTPForbidden(text="Open the demo at 127.0.0.1 or localhost.")
    if request.method == "POST" and request.headers.get("Origin") != f"http://{request.host}":
        raise web.HTTPForbidden(text="Only the demo's own page can do that.")
    return await handler(request)


async def add_safety_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
