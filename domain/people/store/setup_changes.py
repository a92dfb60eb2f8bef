"""Changes of a group's setup. A row lasts until it is undone."""

from dataclasses import replace

from pydantic import TypeAdapter
from sqlalchemy import BigInteger, ColumnElement, Table, Text, delete, insert, select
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


async def add(scope: Scope, origin: str, change: SetupChange) -> SetupChange:
    content = _CHANGE.dump_python(change, mode="json", exclude_defaults=True)
    new = insert(setup_changes).values(group_id=scope.group_id, origin=origin, content=content)
    return replace(change, id=(await scope.run(new.returning(setup_changes.c.id))).scalar_one())


async def find(scope: Scope, change_id: int) -> SetupChange | None:
    return next(iter(await _load(scope, setup_changes.c.id == change_id)), None)


async def of_origin(scope: Scope, origin: str) -> list[SetupChange]:
    """Newest first."""
    return await _load(scope, setup_changes.c.origin == origin)


async def of_group(scope: Scope) -> list[SetupChange]:
    """Newest first."""
    return await _load(scope)


async def remove(scope: Scope, change_id: int) -> None:
    await scope.run(delete(setup_changes).where(setup_changes.c.id == change_id))


async def _load(scope: Scope, *conditions: ColumnElement[bool]) -> list[SetupChange]:
    rows = await scope.run(
        select(setup_changes)
        .where(setup_changes.c.group_id == scope.group_id, *conditions)
        .order_by(setup_changes.c.id.desc())
    )
    return [replace(_CHANGE.validate_python(row.content), id=row.id) for row in rows]
