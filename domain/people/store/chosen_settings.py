"""Which of a group's settings have been chosen, and are no longer just the default."""

from sqlalchemy import BigInteger, Table, Text, select
from sqlalchemy.dialects.postgresql import insert

from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, optional

chosen_settings = Table(
    "chosen_settings",
    metadata,
    key("group_id", BigInteger),
    key("setting", Text),
    optional("chosen_by", BigInteger),
)


async def of_group(scope: Scope) -> dict[str, int | None]:
    """Who last chose each, where that is known."""
    theirs = select(chosen_settings).where(chosen_settings.c.group_id == scope.group_id)
    return {row.setting: row.chosen_by for row in await scope.run(theirs)}


async def choose(scope: Scope, setting: str, member_id: int) -> None:
    chooser = {"chosen_by": member_id}
    new = insert(chosen_settings).values(group_id=scope.group_id, setting=setting, **chooser)
    await scope.run(new.on_conflict_do_update(index_elements=["group_id", "setting"], set_=chooser))
