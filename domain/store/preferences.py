"""Each member's own standing choices."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from domain.model.preferences import Preferences
from domain.store.scope import Scope
from domain.store.tables import preferences


async def load(scope: Scope, member_ids: Collection[int]) -> defaultdict[int, Preferences]:
    rows = await scope.run(select(preferences).where(preferences.c.member_id.in_(member_ids)))
    found = {
        row.member_id: Preferences(row.autoconfirm, row.muted, row.snoozed_until) for row in rows
    }
    return defaultdict(Preferences, found)


async def save(scope: Scope, member_id: int, chosen: Preferences) -> None:
    await scope.run(
        insert(preferences)
        .values(member_id=member_id, **asdict(chosen))
        .on_conflict_do_update(index_elements=["member_id"], set_=asdict(chosen))
    )
