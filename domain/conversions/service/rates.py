"""The cache of market rates: what it knows, and when it is worth fetching again."""

from collections.abc import Collection
from datetime import datetime, timedelta

from domain.conversions.model.rates import Rate
from domain.conversions.service import conversions
from domain.conversions.store import rates
from domain.core.service.transaction import Work

FRESH = timedelta(hours=6)
TRY_AGAIN_AFTER = timedelta(minutes=10)


async def cached(work: Work, base: str, quote: str) -> Rate | None:
    """However old."""
    found = (await rates.cached(work, [base], quote)).get(base)
    return found.rate if found else None


async def fresh(work: Work, base: str, quote: str) -> Rate | None:
    found = (await rates.cached(work, [base], quote)).get(base)
    return found.rate if found and _is_fresh(found, work.now) else None


async def known(work: Work, bases: Collection[str], quote: str) -> dict[str, Rate]:
    """The newer of the cached rate and the one that the group last converted at."""
    fetched = [each.rate for each in (await rates.cached(work, bases, quote)).values()]
    used = (await conversions.rates_used(work)).values()
    both = (rate for rate in (*fetched, *used) if rate and rate.base in bases)
    return {rate.base: rate for rate in sorted(both, key=lambda rate: rate.day)}


async def worth_trying(work: Work, bases: Collection[str], quote: str) -> list[str]:
    """Neither fresh nor tried lately. In order, since all groups write the same rows."""
    tried = {
        base
        for base, each in (await rates.cached(work, bases, quote)).items()
        if _is_fresh(each, work.now) or work.now - each.tried_at < TRY_AGAIN_AFTER
    }
    return sorted(set(bases) - tried)


async def note_fetch(work: Work, base: str, quote: str, rate: Rate | None) -> None:
    await rates.note_fetch(work, base, quote, rate, work.now)


def _is_fresh(found: rates.Cached, now: datetime) -> bool:
    return found.fetched_at is not None and now - found.fetched_at < FRESH
