"""Requests to erase a group's books, and the tables and the switch that any erasure needs."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from functools import cache
from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType

from sqlalchemy import BigInteger, Boolean, ColumnElement, Table, delete, func, select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

import domain
from domain.core.store.scope import Scope
from domain.core.store.tables import Moment, key, metadata, required
from domain.erasure.model.erasure import ErasureRequest

requests = Table(
    "erasure_requests",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("requested_by", BigInteger),
    required("requested_at", Moment),
    required("due_at", Moment),
    required("last_entry_id", BigInteger),
    required("reminded", Boolean),
)

_FIELDS = "id, requested_by, requested_at, due_at, last_entry_id, reminded"
_FIND = text(f"SELECT {_FIELDS} FROM erasure_requests WHERE group_id = :group_id")
_CREATE = text(f"""
    INSERT INTO erasure_requests (group_id, requested_by, requested_at, due_at, last_entry_id)
    SELECT :group_id, :member_id, :now, :due_at, coalesce(max(id), 0)
    FROM entries WHERE group_id = :group_id
    RETURNING {_FIELDS}
""")
_WAITING_GROUPS = select(requests.c.group_id)
_DUE_GROUPS = _WAITING_GROUPS.where(requests.c.due_at <= func.quits_now())

# A payment that is only claimed or requested has no entry yet.
_SINCE = text("""
    SELECT EXISTS (SELECT FROM entries WHERE group_id = :group_id AND id > :entry_id) OR EXISTS (
        SELECT FROM settlements
        WHERE group_id = :group_id AND changed_at > :moment AND changed_by IS NOT NULL
    ), EXISTS (SELECT FROM restores WHERE restored_at > :moment)
""")
_SWITCH = text("SELECT set_config('quits.erasing', :state, true)")


async def find(scope: Scope) -> ErasureRequest | None:
    row = (await scope.run(_FIND)).first()
    return ErasureRequest(*row) if row else None


async def create(scope: Scope, member_id: int, now: datetime, due_at: datetime) -> ErasureRequest:
    created = await scope.run(_CREATE, member_id=member_id, now=now, due_at=due_at)
    return ErasureRequest(*created.one())


async def remove(scope: Scope) -> bool:
    """False if another transaction has just done so."""
    return bool((await scope.run(delete(requests).where(_of(scope)))).rowcount)


async def mark_reminded(scope: Scope) -> bool:
    """False if another transaction has just done so."""
    first = update(requests).where(_of(scope), ~requests.c.reminded).values(reminded=True)
    return bool((await scope.run(first)).rowcount)


async def changes_since(scope: Scope, request: ErasureRequest) -> tuple[bool, bool]:
    """Whether anything was recorded, and whether the database was restored."""
    found = await scope.run(_SINCE, entry_id=request.last_entry_id, moment=request.requested_at)
    recorded, restored = found.one()
    return recorded, restored


async def group_ids(connection: AsyncConnection, *, only_due: bool) -> list[int]:
    return list(await connection.scalars(_DUE_GROUPS if only_due else _WAITING_GROUPS))


async def postpone_all(connection: AsyncConnection, outage: timedelta) -> None:
    """Nobody could stop an erasure during the outage, so add that time and remind them again."""
    later = update(requests).values(due_at=requests.c.due_at + outage, reminded=False)
    await connection.execute(later)


@cache
def declared_tables(*packages: ModuleType) -> Mapping[str, Table]:
    """All the tables of the domain's stores and of `packages`.

    A table is declared beside its queries, and is unknown until that module has been imported.
    """
    for package in (domain, *packages):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            if package is not domain or "store" in module.name.split("."):
                import_module(module.name)
    return metadata.tables


@asynccontextmanager
async def erasing(connection: AsyncConnection) -> AsyncIterator[None]:
    """Let the append-only tables be changed. After a failure, the rollback turns that off."""
    await connection.execute(_SWITCH, {"state": "on"})
    yield
    await connection.execute(_SWITCH, {"state": "off"})


def _of(scope: Scope) -> ColumnElement[bool]:
    return requests.c.group_id == scope.group_id
