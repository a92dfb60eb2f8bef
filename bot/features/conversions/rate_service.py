"""Fetching exchange rates from a Frankfurter v2 service, unless the cache will do."""

import asyncio
import json
from collections.abc import Collection
from datetime import date
from decimal import Decimal
from http import HTTPStatus

import structlog

from bot.chat.contexts import MemberContext
from bot.delivery.transport import session_for
from domain.conversions import service as conversions
from domain.conversions.model import LARGEST_RATE, Rate

SOURCE = "frankfurter"
DEADLINE_SECONDS = 3.0
# /balance can do without a rate, so it waits only this long.
REFRESH_SECONDS = 0.5
MOST_REFRESHED = 8
_BODY_BYTES = 4096
# The service cuts a small rate to five or six decimals, which can leave two digits or none.
# The rate of the opposite pair is large, and keeps its digits.
_FIVE_DIGITS = Decimal("0.1")
_FOUR_DIGITS = Decimal("0.01")

_log = structlog.get_logger()


async def fresh_rate(ctx: MemberContext, base: str, quote: str) -> Rate | None:
    """None when the service is off, slow, wrong or down."""
    url = ctx.runtime.settings.rates_url
    if url == "off":
        return None
    if cached := await conversions.fresh_rate(ctx.tx, base, quote):
        return cached
    rate = ctx.fetcher.get(f"rate {base}", lambda: fetch_rate(url, base, quote))
    await conversions.note_fetch(ctx.tx, ctx.actor, base, quote, rate)
    return rate


async def refresh_rates(ctx: MemberContext, bases: Collection[str], quote: str) -> None:
    """Bring the cache up to date, if the service answers at once."""
    url = ctx.runtime.settings.rates_url
    if url == "off":
        return
    old = (await conversions.rates_to_fetch(ctx.tx, bases, quote))[:MOST_REFRESHED]

    async def fetch_all() -> dict[str, Rate | None]:
        fetches = (fetch_rate(url, base, quote, deadline_seconds=REFRESH_SECONDS) for base in old)
        return dict(zip(old, await asyncio.gather(*fetches), strict=True))

    if old:
        for base, rate in ctx.fetcher.get("rates", fetch_all).items():
            await conversions.note_fetch(ctx.tx, ctx.actor, base, quote, rate)


async def fetch_rate(
    service_url: str, base: str, quote: str, *, deadline_seconds: float = DEADLINE_SECONDS
) -> Rate | None:
    """The latest rate. None when the service is slow, wrong or down."""
    deadline = asyncio.get_running_loop().time() + deadline_seconds
    rate = await _ask(service_url, base, quote, deadline)
    if rate and rate.value < _FIVE_DIGITS:
        opposite = await _ask(service_url, quote, base, deadline)
        if opposite and opposite.value > 1:
            return opposite.inverted()
    return rate if rate and rate.value >= _FOUR_DIGITS else None


async def _ask(service_url: str, base: str, quote: str, deadline: float) -> Rate | None:
    url = f"{service_url.rstrip('/')}/v2/rate/{base}/{quote}"
    try:
        async with asyncio.timeout_at(deadline):
            body = await _download(url)
        return _read(body, base, quote)
    except Exception as failure:  # a rate can always be typed, so no failure here may spread
        _log.warning("rate_unavailable", base=base, quote=quote, cause=type(failure).__name__)
        return None


async def _download(url: str) -> bytes:
    # Never unpacked, so that the limit holds for what is kept in memory.
    headers = {"Accept-Encoding": "identity"}
    async with (
        session_for(url) as session,
        session.get(url, headers=headers, allow_redirects=False, auto_decompress=False) as response,
    ):
        if response.status != HTTPStatus.OK:
            raise ValueError("the answer is an error")
        body = b""
        async for chunk in response.content.iter_any():
            body += chunk
            if len(body) > _BODY_BYTES:
                raise ValueError("the answer is too long")
        return body


def _read(body: bytes, base: str, quote: str) -> Rate:
    answer = json.loads(body, parse_float=Decimal, parse_int=Decimal)
    rate = Rate(
        answer["base"], answer["quote"], answer["rate"], SOURCE, date.fromisoformat(answer["date"])
    )
    if (rate.base, rate.quote) != (base, quote):
        raise ValueError("the answer is to another question")
    if not (isinstance(rate.value, Decimal) and 0 <= rate.value < LARGEST_RATE):
        raise ValueError("the answer holds no rate")
    return rate
