"""Trips. The running one is read with the group."""

from dataclasses import replace
from typing import Any

from sqlalchemy import BigInteger, Table, Text, bindparam, insert, select, update
from sqlalchemy.dialects.postgresql import ARRAY

from domain.core.model.groups import Trip
from domain.core.store.scope import Scope
from domain.core.store.tables import Moment, key, metadata, optional, required

trips = Table(
    "trips",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("name", Text),
    optional("currency", Text),
    required("stays_home", ARRAY(BigInteger)),
    required("started_at", Moment),
    optional("ended_at", Moment),
)

_IN_GROUP = select(trips).filter_by(group_id=bindparam("group")).order_by(trips.c.id.desc())


async def of_group(scope: Scope) -> list[Trip]:
    """Newest first."""
    rows = await scope.run(_IN_GROUP, group=scope.group_id)
    return [
        Trip(
            row.id,
            row.name,
            scope.currencies.get(row.currency),
            frozenset(row.stays_home),
            row.started_at,
            row.ended_at,
        )
        for row in rows
    ]


async def add(scope: Scope, trip: Trip) -> Trip:
    """Returns the trip with its new id."""
    new = insert(trips).values(group_id=scope.group_id, started_at=trip.started_at, **_row(trip))
    return replace(trip, id=(await scope.run(new.returning(trips.c.id))).scalar_one())


async def save(scope: Scope, trip: Trip) -> None:
    await scope.run(update(trips).filter_by(group_id=scope.group_id, id=trip.id).values(_row(trip)))


def _row(trip: Trip) -> dict[str, Any]:
    return {
        "name": trip.name,
        "currency": trip.currency and trip.currency.code,
        "stays_home": sorted(trip.stays_home),
        "ended_at": trip.ended_at,
    }
