"""Previews, the conversions in the ledger, and the cache of rates that all groups share."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Date,
    Numeric,
    Table,
    Text,
    and_,
    delete,
    exists,
    select,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB, insert

from domain.conversions.model import Conversion, Rate
from domain.core.model.ledger import Entry, Kind
from domain.core.store import ledger
from domain.core.store.scope import Scope
from domain.core.store.tables import Moment, entries, key, metadata, optional, required

previews = Table(
    "conversion_previews",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("base", Text),
    required("conversion", JSONB),
)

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

_CONVERSION = TypeAdapter(Conversion)
_REVERSALS = entries.alias("reversals")
_STANDS = (
    # A literal, since the partial index cannot be used with a parameter.
    text("entries.kind <> 'expense'"),
    entries.c.kind == Kind.CONVERSION,
    entries.c.reverses_id.is_(None),
    entries.c.details.has_key("rate"),
    ~exists().where(_REVERSALS.c.reverses_id == entries.c.id),
)


async def keep_preview(scope: Scope, conversion: Conversion) -> int:
    """It takes the place of the currency's earlier preview, under a new id."""
    await _take_where(scope, previews.c.base == conversion.rate.base)
    kept = await scope.run(
        insert(previews).returning(previews.c.id),
        group_id=scope.group_id,
        base=conversion.rate.base,
        conversion=_CONVERSION.dump_python(conversion, mode="json"),
    )
    return int(kept.scalar_one())


async def take_preview(scope: Scope, preview_id: int) -> Conversion | None:
    return await _take_where(scope, previews.c.id == preview_id)


async def standing(scope: Scope, since: datetime | None = None) -> dict[int, Entry]:
    """The conversions that are not undone, oldest first."""
    recent = [entries.c.recorded_at > since] if since else []
    return await ledger.load_where(scope, and_(*_STANDS, *recent))


async def _take_where(scope: Scope, condition: ColumnElement[bool]) -> Conversion | None:
    taken = await scope.run(
        delete(previews)
        .where(previews.c.group_id == scope.group_id, condition)
        .returning(previews.c.conversion)
    )
    stored = taken.scalar()
    return _CONVERSION.validate_python(stored) if stored else None


@dataclass(frozen=True, slots=True)
class CachedRate:
    rate: Rate | None
    fetched_at: datetime | None
    tried_at: datetime


async def cached_rates(scope: Scope, bases: Collection[str], quote: str) -> dict[str, CachedRate]:
    rows = await scope.run(select(rates).where(rates.c.base.in_(bases), rates.c.quote == quote))
    return {
        row.base: CachedRate(
            Rate(row.base, quote, row.value, row.source, row.day) if row.value else None,
            row.fetched_at,
            row.tried_at,
        )
        for row in rows
    }


async def note_fetch(scope: Scope, base: str, quote: str, rate: Rate | None, now: datetime) -> None:
    """A failed fetch leaves the earlier rate in place."""
    row: dict[str, Any] = {"tried_at": now}
    if rate:
        row |= {"value": rate.value, "source": rate.source, "day": rate.day, "fetched_at": now}
    new = insert(rates).values(base=base, quote=quote, **row)
    await scope.run(new.on_conflict_do_update(index_elements=["base", "quote"], set_=row))
