"""Previews of conversions, and the conversions that stand in the ledger."""

from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import BigInteger, ColumnElement, Table, Text, and_, delete, exists, insert, text
from sqlalchemy.dialects.postgresql import JSONB

from domain.conversions.model.conversions import Conversion
from domain.core.model.ledger import Entry, Kind
from domain.core.store import ledger
from domain.core.store.scope import Scope
from domain.core.store.tables import entries, key, metadata, required

previews = Table(
    "conversion_previews",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("base", Text),
    required("conversion", JSONB),
)

_CONVERSION = TypeAdapter(Conversion)
_REVERSALS = entries.alias("reversals")
_STANDS = (
    # Spelled as in the partial index, which a prepared statement with parameters could not use.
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
    preview_id: int = kept.scalar_one()
    return preview_id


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
