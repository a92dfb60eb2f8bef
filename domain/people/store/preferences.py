"""Each member's own standing choices."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from domain.core.store.scope import Scope
from domain.core.store.tables import preferences
from domain.people.model.preferences import Preferences


async def load(scope: Scope, member_ids: Collection[int]) -> defaultdict[int, Preferences]:
    rows = await scope.run(select(preferences).where(preferences.c.member_id.in_(member_ids)))
    found = {
        row.member_id: Preferences(row.autoconfirm, row.muted, row.snoozed_until) for row in rows
    }
    return defaultdict(Preferences, found)


async def save(scope: Scope, member_id: int, choices: Mapping[str, Any]) -> Preferences:
    """Writes only these choices, and returns them all."""
    saved = await scope.run(
        insert(preferences)
        .values(member_id=member_id, **choices)
        .on_conflict_do_update(index_elements=["member_id"], set_=dict(choices))
        .returning(preferences.c.autoconfirm, preferences.c.muted, preferences.c.snoozed_until)
    )
    return Preferences(*saved.one())
