"""Fetching market rates, unless the cache will do."""

import asyncio
from collections.abc import Collection

from bot.chat.contexts import MemberContext
from bot.features.conversions.rate_service import fetch_rate
from domain.conversions.model.rates import Rate
from domain.conversions.service import rates

# For a figure that is only a help: too short to notice.
GLANCE_SECONDS = 0.5
MOST_AT_A_GLANCE = 8


async def fresh_rate(ctx: MemberContext, base: str, quote: str) -> Rate | None:
    """None when the service is off, slow, wrong or down."""
    url = ctx.runtime.settings.rates_url
    if url == "off":
        return None
    if cached := await rates.fresh(ctx.tx, base, quote):
        return cached
    rate = ctx.outside.get(f"rate {base}", lambda: fetch_rate(url, base, quote))
    await rates.note_fetch(ctx.tx, base, quote, rate)
    return rate


async def glance_at_market(ctx: MemberContext, bases: Collection[str], quote: str) -> None:
    """Bring the cache up to date, if the service answers at once."""
    url = ctx.runtime.settings.rates_url
    if url == "off":
        return
    old = (await rates.worth_trying(ctx.tx, bases, quote))[:MOST_AT_A_GLANCE]

    async def glance() -> dict[str, Rate | None]:
        fetches = (fetch_rate(url, base, quote, deadline_seconds=GLANCE_SECONDS) for base in old)
        return dict(zip(old, await asyncio.gather(*fetches), strict=True))

    if old:
        for base, rate in ctx.outside.get("rates", glance).items():
            await rates.note_fetch(ctx.tx, base, quote, rate)
