"""Who chose each of the group's settings, and each member's preferences."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import ARRAY, BigInteger, Boolean, Table, Text, any_, bindparam, select
from sqlalchemy.dialects.postgresql import insert

from domain.core.store.scope import Scope
from domain.core.store.tables import Moment, key, metadata, optional, required
from domain.people.model.settings import Preferences

preferences = Table(
    "preferences",
    metadata,
    key("member_id", BigInteger),
    required("autoconfirm", Boolean),
    required("muted", Boolean),
    optional("snoozed_until", Moment),
)

chosen_settings = Table(
    "chosen_settings",
    metadata,
    key("group_id", BigInteger),
    key("setting", Text),
    optional("chosen_by", BigInteger),
)

_OF_MEMBERS = select(preferences).where(
    preferences.c.member_id == any_(bindparam("member_ids", type_=ARRAY(BigInteger)))
)


async def choosers(scope: Scope) -> dict[str, int | None]:
    """The settings that have been chosen, each with who last chose it, where that is known."""
    theirs = select(chosen_settings).where(chosen_settings.c.group_id == scope.group_id)
    return {row.setting: row.chosen_by for row in await scope.run(theirs)}


async def save_chooser(scope: Scope, setting: str, member_id: int) -> None:
    chooser = {"chosen_by": member_id}
    new = insert(chosen_settings).values(group_id=scope.group_id, setting=setting, **chooser)
    await scope.run(new.on_conflict_do_update(index_elements=["group_id", "setting"], set_=chooser))


async def load_preferences(
    scope: Scope, member_ids: Collection[int]
) -> defaultdict[int, Preferences]:
    rows = await scope.run(_OF_MEMBERS, member_ids=list(member_ids))
    found = {
        row.member_id: Preferences(row.autoconfirm, row.muted, row.snoozed_until) for row in rows
    }
    return defaultdict(Preferences, found)


async def save_preferences(scope: Scope, member_id: int, choices: Mapping[str, Any]) -> Preferences:
    """Writes only these choices, and returns them all."""
    saved = await scope.run(
        insert(preferences)
        .values(member_id=member_id, **choices)
        .on_conflict_do_update(index_elements=["member_id"], set_=dict(choices))
        .returning(preferences.c.autoconfirm, preferences.c.muted, preferences.c.snoozed_until)
    )
    return Preferences(*saved.one())
