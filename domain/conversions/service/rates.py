"""The cache of market rates: what it knows, and when it is worth fetching again."""

from collections.abc import Collection
from datetime import datetime, timedelta

from domain.conversions.model.rates import Rate
from domain.conversions.service import conversions
from domain.conversions.store import rates
from domain.core.service.transaction import GroupTransaction

FRESH = timedelta(hours=6)
TRY_AGAIN_AFTER = timedelta(minutes=10)


async def cached(tx: GroupTransaction, base: str, quote: str) -> Rate | None:
    """However old."""
    found = (await rates.cached(tx, [base], quote)).get(base)
    return found.rate if found else None


async def fresh(tx: GroupTransaction, base: str, quote: str) -> Rate | None:
    found = (await rates.cached(tx, [base], quote)).get(base)
    return found.rate if found and _is_fresh(found, tx.now) else None


async def known(tx: GroupTransaction, bases: Collection[str], quote: str) -> dict[str, Rate]:
    """The newer of the cached rate and the one that the group last converted at."""
    fetched = [each.rate for each in (await rates.cached(tx, bases, quote)).values()]
    used = (await conversions.rates_used(tx)).values()
    both = (rate for rate in (*fetched, *used) if rate and rate.base in bases)
    return {rate.base: rate for rate in sorted(both, key=lambda rate: rate.day)}


async def worth_trying(tx: GroupTransaction, bases: Collection[str], quote: str) -> list[str]:
    """Neither fresh nor tried lately. In order, since all groups write the same rows."""
    tried = {
        base
        for base, each in (await rates.cached(tx, bases, quote)).items()
        if _is_fresh(each, tx.now) or tx.now - each.tried_at < TRY_AGAIN_AFTER
    }
    return sorted(set(bases) - tried)


async def note_fetch(tx: GroupTransaction, base: str, quote: str, rate: Rate | None) -> None:
    await rates.note_fetch(tx, base, quote, rate, tx.now)


def _is_fresh(found: rates.Cached, now: datetime) -> bool:
    return found.fetched_at is not None and now - found.fetched_at < FRESH
