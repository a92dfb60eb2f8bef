"""Market rates, from the cache where it will do."""

import asyncio
from collections.abc import Collection
from datetime import datetime, timedelta

from bot.conversation.turn import Turn
from bot.rates import fetch_rate
from domain.model.rates import Rate
from domain.service import conversions
from domain.store import rates

FRESH = timedelta(hours=6)
# For a figure that is only a help: too short to notice, and not tried again for a while.
GLANCE_SECONDS = 0.5
GLANCE_AGAIN_AFTER = timedelta(minutes=10)
MOST_AT_A_GLANCE = 8


async def fresh_rate(turn: Turn, base: str, quote: str) -> Rate | None:
    """None when the service is off, slow, wrong or down."""
    url = turn.runtime.settings.rates_url
    if url == "off":
        return None
    cached = (await rates.cached(turn.work, [base], quote)).get(base)
    if cached and _is_fresh(cached, turn.work.now):
        return cached.rate
    rate = turn.outside.get(f"rate {base}", lambda: fetch_rate(url, base, quote))
    await rates.note_fetch(turn.work, base, quote, rate, turn.work.now)
    return rate


async def glance_at_market(turn: Turn, bases: Collection[str], quote: str) -> None:
    """Bring the cache up to date, if the service answers at once."""
    url, now = turn.runtime.settings.rates_url, turn.work.now
    if url == "off":
        return
    cached = await rates.cached(turn.work, bases, quote)
    tried = {
        base
        for base, each in cached.items()
        if _is_fresh(each, now) or now - each.tried_at < GLANCE_AGAIN_AFTER
    }
    # In order, since all groups write the same rows.
    old = sorted(set(bases) - tried)[:MOST_AT_A_GLANCE]

    async def glance() -> dict[str, Rate | None]:
        fetches = (fetch_rate(url, base, quote, deadline_seconds=GLANCE_SECONDS) for base in old)
        return dict(zip(old, await asyncio.gather(*fetches), strict=True))

    if old:
        for base, rate in turn.outside.get("rates", glance).items():
            await rates.note_fetch(turn.work, base, quote, rate, now)


async def known_rates(turn: Turn, bases: Collection[str], quote: str) -> dict[str, Rate]:
    """The newer of the cached rate and the one that the group last converted at."""
    cached = [each.rate for each in (await rates.cached(turn.work, bases, quote)).values()]
    used = (await conversions.rates_used(turn.work)).values()
    known = (rate for rate in (*cached, *used) if rate and rate.base in bases)
    return {rate.base: rate for rate in sorted(known, key=lambda rate: rate.day)}


async def cached_rate(turn: Turn, base: str, quote: str) -> Rate | None:
    cached = (await rates.cached(turn.work, [base], quote)).get(base)
    return cached.rate if cached else None


def _is_fresh(cached: rates.Cached, now: datetime) -> bool:
    return cached.fetched_at is not None and now - cached.fetched_at < FRESH
