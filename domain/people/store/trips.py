"""Trips, and what was spent on them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import delete, exists, func, insert, select, update

from domain.core.model.groups import Trip
from domain.core.model.money import Money
from domain.core.store.scope import Scope
from domain.core.store.tables import expenses, trips
from domain.expenses.store.bills import bills


async def of_group(scope: Scope) -> list[Trip]:
    """Newest first."""
    rows = await scope.run(
        select(trips).where(trips.c.group_id == scope.group_id).order_by(trips.c.id.desc())
    )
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
    """It comes back with an id of this group's."""
    added = await scope.run(
        insert(trips).returning(trips.c.id),
        group_id=scope.group_id,
        name=trip.name,
        currency=trip.currency and trip.currency.code,
        stays_home=sorted(trip.stays_home),
        started_at=trip.started_at,
        ended_at=trip.ended_at,
    )
    return replace(trip, id=added.scalar_one())


async def save(scope: Scope, trip: Trip) -> None:
    await scope.run(
        update(trips)
        .where(trips.c.group_id == scope.group_id, trips.c.id == trip.id)
        .values(
            name=trip.name,
            currency=trip.currency and trip.currency.code,
            stays_home=sorted(trip.stays_home),
            ended_at=trip.ended_at,
        )
    )


async def remove_if_unused(scope: Scope, trip_id: int) -> None:
    """An undone expense still belongs to its trip, and so does an open bill."""
    is_used = exists().where(expenses.c.trip_id == trip_id) | exists().where(
        bills.c.group_id == scope.group_id, bills.c.content["trip_id"].as_integer() == trip_id
    )
    await scope.run(delete(trips).where(trips.c.id == trip_id, ~is_used))


async def totals(scope: Scope, trip_ids: Collection[int]) -> dict[int, list[Money]]:
    """What each cost. Debts are not spending."""
    rows = await scope.run(
        select(expenses.c.trip_id, expenses.c.currency, func.sum(expenses.c.amount_minor))
        .where(expenses.c.trip_id == func.any(list(trip_ids)), expenses.c.entry_id.is_not(None))
        .where(~expenses.c.split.has_key("debt"))
        .group_by(expenses.c.trip_id, expenses.c.currency)
        .order_by(expenses.c.currency)
    )
    found = defaultdict(list)
    for trip_id, code, minor in rows:
        found[trip_id].append(scope.money(minor, code))
    return found
