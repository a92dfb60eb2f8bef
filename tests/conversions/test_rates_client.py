import asyncio
import json
from contextlib import asynccontextmanager, suppress
from datetime import date
from decimal import Decimal

import pytest
from aiohttp import web

from bot.demo.telegram.server import serve_on_loopback
from bot.features.conversions.rate_service import fetch_rate
from domain.conversions.model import Rate

DAY = date(2026, 3, 25)


def answer(rate="1.1568", **changes):
    fields = {"date": "2026-03-25", "base": "EUR", "quote": "USD"} | changes
    return f'{json.dumps(fields)[:-1]}, "rate": {rate}}}'


def http(body, status=200):
    return f"HTTP/1.1 {status} X\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


@asynccontextmanager
async def service(first, *, then=None):
    """Sends `first` and hangs up, or goes on sending `then` for as long as anyone listens."""
    requests = []

    async def serve(reader, writer):
        requests.append((await reader.readuntil(b"\r\n\r\n")).split()[1].decode())
        with suppress(ConnectionError):
            writer.write(first)
            while then is not None and not (reader.at_eof() or writer.is_closing()):
                writer.write(then)
                await writer.drain()
                await asyncio.sleep(0.01)
        writer.close()

    async with asyncio.TaskGroup() as connections:
        server = await asyncio.start_server(
            lambda *streams: connections.create_task(serve(*streams)), "127.0.0.1", 0
        )
        async with server:
            yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", requests


async def test_the_latest_rate_keeps_every_digit():
    async with service(http(answer("1.15680000000000000001"))) as (url, requests):
        rate = await fetch_rate(url + "/", "EUR", "USD")
    assert rate == Rate("EUR", "USD", Decimal("1.15680000000000000001"), "frankfurter", DAY)
    assert requests == ["/v2/rate/EUR/USD"]


@pytest.mark.parametrize(
    ("asked", "opposite", "used"),
    [
        ("0.000036", "27850", "0.0000359066427289"),
        ("0", "1850000", "0.000000540540540541"),
        ("0.04", "25", "0.04"),
        ("0.86445", "1.1568", "0.86445"),
        ("0.04121", "null", "0.04121"),
        ("0.000036", "null", None),
        ("0", "0", None),
        ("1e-999", "1e999", None),
    ],
)
async def test_a_small_rate_is_taken_from_the_opposite_pair(asked, opposite, used):
    async def quoted(request):
        pair = request.match_info
        return web.Response(text=answer(asked if pair["base"] == "VND" else opposite, **pair))

    app = web.Application()
    app.router.add_get("/v2/rate/{base}/{quote}", quoted)
    async with serve_on_loopback(app, 0) as url:
        rate = await fetch_rate(url, "VND", "EUR")
    assert rate == (used and Rate("VND", "EUR", Decimal(used), "frankfurter", DAY))


@pytest.mark.parametrize(
    "response",
    [
        *(http(answer(), status) for status in (302, 404, 422, 503)),
        *(http(answer(rate)) for rate in ("-1.2", "NaN", "Infinity", "1e999")),
        *(http(answer(rate)) for rate in ("true", "null", '"1.2"', "[1]")),
        *(http(answer(date=day)) for day in ("2026-02-30", "soon", None)),
        http(answer(base="USD", quote="EUR")),
        http(answer(quote="GBP")),
        http(answer(padding="x" * 5000)),
        *(http(body) for body in ("", "<html>", "[]", "{}", "null", "[" * 4000)),
        http(answer())[:-5],
        b"\xff\x00 not HTTP\r\n\r\n",
        b"",
    ],
    ids=lambda response: repr(response[-60:]),
)
async def test_an_error_or_nonsense_gives_no_rate(response):
    async with service(response) as (url, requests):
        assert await fetch_rate(url, "EUR", "USD") is None
    assert set(requests) == {"/v2/rate/EUR/USD"}


@pytest.mark.parametrize(
    ("first", "then"),
    [(b"", b""), (b"HTTP/1.1 200 OK\r\nX: ", b"x"), (b"HTTP/1.1 200 OK\r\n\r\n", b" ")],
    ids=["stalls", "drips its headers", "drips its body"],
)
async def test_a_slow_service_is_given_up_at_the_deadline(first, then):
    async with asyncio.timeout(4), service(first, then=then) as (url, _):
        assert await fetch_rate(url, "EUR", "USD", deadline_seconds=0.2) is None


async def test_a_service_that_is_down_gives_no_rate():
    async with service(b"") as (url, _):
        pass
    assert await fetch_rate(url, "EUR", "USD") is None
