"""Collections and pots, their expenses and lines, and the amounts that they set aside."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from datetime import datetime
from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    ColumnElement,
    Integer,
    Table,
    Text,
    delete,
    func,
    or_,
    select,
    text,
    update,
)
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.collections.model.collections import Collection
from domain.core.store.clock import NOW
from domain.core.store.scope import Scope
from domain.core.store.tables import Moment, key, metadata, optional, required

collections = Table(
    "collections",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("is_pot", Boolean),
    required("organiser_id", BigInteger),
    required("title", Text),
    required("currency", Text),
    required("each_minor", BigInteger),
    required("for_everyone", Boolean),
    required("version", Integer),
    optional("origin", Text),
    required("opened_at", Moment),
    optional("closed_at", Moment),
    required("asked_at", Moment),
    optional("remind_at", Moment),
    optional("call_id", BigInteger),
    required("named_ids", ARRAY(BigInteger, as_tuple=True)),
    required("excepted_ids", ARRAY(BigInteger, as_tuple=True)),
)

collection_expenses = Table(
    "collection_expenses",
    metadata,
    key("group_id", BigInteger),
    key("number", Integer),
    required("collection_id", BigInteger),
)

collection_members = Table(
    "collection_members",
    metadata,
    key("collection_id", BigInteger),
    key("member_id", BigInteger),
    required("asked_minor", BigInteger),
    required("restored_minor", BigInteger),
)

_IS_OPEN = collections.c.closed_at.is_(None)
# A claim may outlive its line. There is a call for as long as any claim waits.
_IS_UNPAID = text("""
    (EXISTS (SELECT FROM unpaid_lines WHERE collection_id = collections.id) OR call_id IS NOT NULL)
""")
_FIELDS = [field.name for field in fields(Collection) if field.name in collections.c]
_GROUPS_TO_REMIND = select(collections.c.group_id).where(collections.c.remind_at <= NOW).distinct()

_LINES = text("""
    SELECT member_id, due_minor, paid_minor FROM collection_lines
    WHERE collection_id = :collection_id ORDER BY member_id
""")

_EXPENSES = text("""
    SELECT number, CASE WHEN entry_id IS NULL THEN 0 ELSE amount_minor END
    FROM collection_expenses JOIN expenses USING (group_id, number)
    WHERE collection_id = :collection_id ORDER BY number
""")

_ATTEMPTS = text("""
    SELECT settlement_id, max(id) FROM transfers WHERE collection_id = :collection_id GROUP BY 1
""")

# It touches only the accounts that differ, which are those that the caller's write has locked.
_REFRESH_SET_ASIDES = text("""
    WITH aside AS MATERIALIZED (SELECT * FROM set_asides WHERE group_id = :group_id)
    UPDATE accounts SET set_aside_minor = coalesce(aside.minor, 0)
    FROM accounts AS seen LEFT JOIN aside USING (member_id, currency)
    WHERE seen.group_id = :group_id AND seen.set_aside_minor <> coalesce(aside.minor, 0)
      AND (accounts.member_id, accounts.currency) = (seen.member_id, seen.currency)
""")


async def add(scope: Scope, collection: Collection) -> Collection:
    created = insert(collections).returning(collections.c.id)
    values = _row(collection) | {"group_id": scope.group_id}
    return replace(collection, id=(await scope.run(created, **values)).scalar_one())


async def change(scope: Scope, collection: Collection, **changes: Any) -> Collection:
    """Only the changed columns are written, since a payment and a correction may run at once."""
    changed = replace(collection, **changes)
    before = _row(collection)
    if columns := {name: new for name, new in _row(changed).items() if new != before[name]}:
        await scope.run(update(collections).filter_by(id=collection.id).values(columns))
    return changed


async def load(scope: Scope, *conditions: ColumnElement[bool], **equal: object) -> list[Collection]:
    """Oldest first."""
    ours = select(collections).filter_by(group_id=scope.group_id, **equal).where(*conditions)
    return [
        Collection(
            each=scope.money(row.each_minor, row.currency),
            **{name: getattr(row, name) for name in _FIELDS},
        )
        for row in await scope.run(ours.order_by(collections.c.id))
    ]


async def current(scope: Scope, since: datetime) -> list[Collection]:
    """The open ones, without the collections that were asked for before then and are all paid."""
    is_live = or_(collections.c.is_pot, collections.c.asked_at > since, _IS_UNPAID)
    return await load(scope, _IS_OPEN, is_live)


async def due_to_remind(scope: Scope, now: datetime) -> list[Collection]:
    return await load(scope, collections.c.remind_at <= now)


async def lines(scope: Scope, collection_id: int) -> list[tuple[int, int, int]]:
    """Each member, with what is asked of them and what they have paid."""
    return [(*row,) for row in await scope.run(_LINES, collection_id=collection_id)]


async def expenses(scope: Scope, collection_id: int) -> dict[int, int]:
    """The amount by number. That of a void expense is zero."""
    return dict((await scope.run(_EXPENSES, collection_id=collection_id)).all())


async def attempts(scope: Scope, collection_id: int) -> dict[int, int]:
    return dict((await scope.run(_ATTEMPTS, collection_id=collection_id)).all())


async def holding(scope: Scope, numbers: Iterable[int]) -> dict[int, int]:
    """The collection's id by number, for those of these expenses that belong to one."""
    columns = collection_expenses.c
    found = select(columns.number, columns.collection_id).where(
        columns.group_id == scope.group_id, columns.number == func.any(list(numbers))
    )
    return dict((await scope.run(found)).all())


async def link(scope: Scope, collection_id: int, numbers: Iterable[int]) -> None:
    if rows := [(scope.group_id, number, collection_id) for number in numbers]:
        await scope.run(insert(collection_expenses).values(rows).on_conflict_do_nothing())


async def unlink(scope: Scope, number: int) -> None:
    await scope.run(delete(collection_expenses).filter_by(group_id=scope.group_id, number=number))


async def save_asked(
    scope: Scope,
    collection_id: int,
    asked_minor: Mapping[int, int],
    restored_minor: Mapping[int, int] | None = None,
) -> None:
    """Replace what a pot asks of everyone. Restored payments are only ever added with it."""
    restored_minor = restored_minor or {}
    its_rows = update(collection_members).filter_by(collection_id=collection_id)
    await scope.run(its_rows.values(asked_minor=0))
    rows = [
        (collection_id, who, asked_minor.get(who, 0), restored_minor.get(who, 0))
        for who in {*asked_minor, *restored_minor}
    ]
    if rows:
        added = insert(collection_members).values(rows)
        await scope.run(
            added.on_conflict_do_update(
                index_elements=["collection_id", "member_id"],
                set_={"asked_minor": added.excluded.asked_minor},
            )
        )


async def refresh_set_asides(scope: Scope) -> None:
    await scope.run(_REFRESH_SET_ASIDES)


async def groups_to_remind(connection: AsyncConnection) -> list[int]:
    return list(await connection.scalars(_GROUPS_TO_REMIND))


def _row(collection: Collection) -> dict[str, Any]:
    each = collection.each
    values = {name: getattr(collection, name) for name in _FIELDS if name != "id"}
    return values | {"currency": each.currency.code, "each_minor": each.minor}
