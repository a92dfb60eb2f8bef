"""Changes of a group's setup. A row lasts until it is undone."""

from dataclasses import replace

from pydantic import TypeAdapter
from sqlalchemy import BigInteger, Table, Text, delete, insert, select
from sqlalchemy.dialects.postgresql import JSONB

from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, required
from domain.people.model.setup import SetupChange

setup_changes = Table(
    "setup_changes",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("origin", Text),
    required("content", JSONB),
)

_CHANGE = TypeAdapter(SetupChange)

_INSERT = insert(setup_changes).returning(setup_changes.c.id)


async def add(scope: Scope, origin: str, change: SetupChange) -> SetupChange:
    content = _CHANGE.dump_python(change, mode="json", exclude_defaults=True)
    added = await scope.run(_INSERT, group_id=scope.group_id, origin=origin, content=content)
    return replace(change, id=added.scalar_one())


async def of_group(scope: Scope, **columns: int | str) -> list[SetupChange]:
    """Newest first. `columns` narrows them to an id or an origin."""
    ours = select(setup_changes).filter_by(group_id=scope.group_id, **columns)
    rows = await scope.run(ours.order_by(setup_changes.c.id.desc()))
    return [replace(_CHANGE.validate_python(row.content), id=row.id) for row in rows]


async def remove(scope: Scope, change_id: int) -> None:
    await scope.run(delete(setup_changes).where(setup_changes.c.id == change_id))
