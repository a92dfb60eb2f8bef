"""Which of a group's settings have been chosen, and are no longer just the default."""

from sqlalchemy import BigInteger, Table, Text
from sqlalchemy.dialects.postgresql import insert

from domain.store.scope import Scope
from domain.store.tables import key, metadata

chosen_settings = Table(
    "chosen_settings", metadata, key("group_id", BigInteger), key("setting", Text)
)


async def choose(scope: Scope, setting: str) -> bool:
    """True for the first choice."""
    new = insert(chosen_settings).values(group_id=scope.group_id, setting=setting)
    chosen = await scope.run(new.on_conflict_do_nothing().returning(chosen_settings.c.setting))
    return chosen.first() is not None
