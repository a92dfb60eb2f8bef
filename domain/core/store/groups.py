"""Groups and their settings."""

from datetime import datetime
from fractions import Fraction
from typing import Any

from sqlalchemy import insert, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model.groups import Group, OpenPot, Trip
from domain.core.model.members import LARGEST_DENOMINATOR, Member, Roster, Standing
from domain.core.store.scope import Scope, changed_columns
from domain.core.store.tables import groups

# One round trip, since every update starts with it.
_LOAD = text("""
    SELECT currency, timezone, language, quiet_hours, statements, quits_now() AS now,
        (SELECT json_agg(json_build_array(
                    id, name, username, user_id, standing, nullif(weight, 1)::text, merged_into,
                    user_id IS NULL
                        AND id IN (SELECT member_id FROM awaited_users WHERE group_id = :group_id),
                    has_spoken, is_forgotten, wallet_id
                ) ORDER BY id)
         FROM members WHERE group_id = groups.id) AS members,
        (SELECT json_build_array(id, name, currency, stays_home, started_at)
         FROM trips WHERE group_id = groups.id AND ended_at IS NULL) AS trip,
        (SELECT json_object_agg(name, member_ids) FROM teams WHERE group_id = groups.id) AS teams,
        greatest(
            (SELECT recorded_at FROM expenses WHERE group_id = groups.id AND split ? 'everyone'
             ORDER BY number DESC LIMIT 1),
            (SELECT max(coalesce(ended_at, started_at)) FROM trips WHERE group_id = groups.id)
        ) AS everyone_used_at,
        (SELECT json_build_array(id, successor_of(organiser_id), currency) FROM collections
         WHERE group_id = groups.id AND is_pot AND closed_at IS NULL) AS pot,
        EXISTS (SELECT FROM collections WHERE group_id = groups.id) AS has_collections,
        EXISTS (SELECT FROM erasure_requests WHERE group_id = groups.id) AS may_be_erased
    FROM groups WHERE id = :group_id
""")

_ONE = Fraction(1)


async def create(connection: AsyncConnection) -> int:
    group_id: int = (await connection.execute(insert(groups).returning(groups.c.id))).scalar_one()
    return group_id


async def load(scope: Scope) -> tuple[Group, datetime]:
    """The group, and the time."""
    row = (await scope.run(_LOAD)).one()
    roster = Roster(_member(*fields) for fields in row.members or ())
    group = Group(
        id=scope.group_id,
        roster=roster,
        currency=scope.currencies.get(row.currency),
        timezone=row.timezone,
        language=row.language,
        quiet_hours=row.quiet_hours,
        statements=row.statements,
        trip=row.trip and _trip(scope, *row.trip),
        teams={name: _team(roster, member_ids) for name, member_ids in (row.teams or {}).items()},
        everyone_used_at=row.everyone_used_at,
        pot=row.pot and OpenPot(row.pot[0], row.pot[1], scope.currencies[row.pot[2]]),
        has_collections=row.has_collections,
        may_be_erased=row.may_be_erased,
    )
    return group, row.now


async def save_settings(scope: Scope, read: Group, changed: Group) -> None:
    if columns := changed_columns(_settings(read), _settings(changed)):
        await scope.run(update(groups).where(groups.c.id == scope.group_id).values(columns))


def _settings(group: Group) -> dict[str, Any]:
    return {
        "currency": group.currency and group.currency.code,
        "timezone": group.timezone,
        "language": group.language,
        "quiet_hours": group.quiet_hours,
        "statements": group.statements,
    }


def _member(*fields: Any) -> Member:
    member_id, name, username, user_id, standing, weight, *rest = fields
    weight = Fraction(weight).limit_denominator(LARGEST_DENOMINATOR) if weight else _ONE
    return Member(member_id, name, username, user_id, Standing(standing), weight, *rest)


def _trip(scope: Scope, *fields: Any) -> Trip:
    trip_id, name, code, stays_home, started_at = fields
    currency = scope.currencies.get(code)
    return Trip(trip_id, name, currency, frozenset(stays_home), datetime.fromisoformat(started_at))


def _team(roster: Roster, member_ids: list[int]) -> tuple[int, ...]:
    """Without those who have left. If all have, its name must not turn into a title."""
    staying = [each for each in member_ids if roster[each].standing is not Standing.LEFT]
    return tuple(staying or member_ids)
