"""The cache of fetched rates, which all groups share."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Date, Numeric, Table, Text, select
from sqlalchemy.dialects.postgresql import insert

from domain.conversions.model.rates import Rate
from domain.core.store.scope import Scope
from domain.core.store.tables import Moment, key, metadata, optional, required

rates = Table(
    "rates",
    metadata,
    key("base", Text),
    key("quote", Text),
    optional("value", Numeric),
    optional("source", Text),
    optional("day", Date),
    optional("fetched_at", Moment),
    required("tried_at", Moment),
)


@dataclass(frozen=True, slots=True)
class Cached:
    rate: Rate | None
    fetched_at: datetime | None
    tried_at: datetime


async def cached(scope: Scope, bases: Collection[str], quote: str) -> dict[str, Cached]:
    rows = await scope.run(select(rates).where(rates.c.base.in_(bases), rates.c.quote == quote))
    return {
        row.base: Cached(
            Rate(row.base, quote, row.value, row.source, row.day) if row.value else None,
            row.fetched_at,
            row.tried_at,
        )
        for row in rows
    }


async def note_fetch(scope: Scope, base: str, quote: str, rate: Rate | None, now: datetime) -> None:
    """A fetch that failed keeps the rate before it."""
    row: dict[str, Any] = {"tried_at": now}
    if rate:
        row |= {"value": rate.value, "source": rate.source, "day": rate.day, "fetched_at": now}
    new = insert(rates).values(base=base, quote=quote, **row)
    await scope.run(new.on_conflict_do_update(index_elements=["base", "quote"], set_=row))
