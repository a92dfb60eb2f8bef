"""Each currency's decimals, as they were when this database first knew it."""

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model.money import ISO_CURRENCIES, Currencies, Currency
from domain.core.store.tables import currencies


async def catalogue(connection: AsyncConnection) -> Currencies:
    """Store the codes that are new, and return all that are stored."""
    stored = {row.code: Currency(*row) for row in await connection.execute(select(currencies))}
    new = [ISO_CURRENCIES[code] for code in sorted(ISO_CURRENCIES.keys() - stored.keys())]
    if not new:
        return stored
    rows = [{"code": currency.code, "decimals": currency.decimals} for currency in new]
    await connection.execute(insert(currencies).values(rows).on_conflict_do_nothing())
    return await catalogue(connection)
