"""When each group is looked at for a statement, and what has happened in its last month."""

from datetime import datetime

from sqlalchemy import select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.store.clock import NOW
from domain.core.store.scope import Scope
from domain.core.store.tables import groups

_IS_DUE = groups.c.statements & (groups.c.statement_due_at <= NOW)
_GROUPS_DUE = select(groups.c.id).where(_IS_DUE)

# `kind <> 'expense'` is the condition of the index. Closing a pot brings its payments in.
_ANY_PAYMENT = text("""
    SELECT EXISTS (
        SELECT FROM collections WHERE group_id = :group_id AND is_pot AND closed_at > :since
    ) OR EXISTS (
        SELECT FROM entries
        WHERE group_id = :group_id AND kind <> 'expense' AND kind = 'payment'
          AND recorded_at > :since
    )
""")

# It leaves out every version of the expenses of open collections and pots, as the plan does.
_MOVED = text("""
    WITH collected AS (
        SELECT collections.group_id, number
        FROM collections JOIN collection_expenses ON collection_id = id
        WHERE collections.group_id = :group_id AND closed_at IS NULL
    ), set_aside (entry_id) AS (
        SELECT entry_id FROM collected JOIN expenses USING (group_id, number)
        UNION ALL
        SELECT (expense ->> 'entry_id')::bigint
        FROM collected JOIN expense_revisions USING (group_id, number)
    )
    SELECT member_id, currency, sum(amount_minor)
    FROM entries JOIN postings ON entry_id = id
    WHERE group_id = :group_id AND recorded_at > :since
      AND NOT EXISTS (SELECT FROM set_aside WHERE entry_id = coalesce(reverses_id, id))
    GROUP BY member_id, currency
""")


async def groups_due(connection: AsyncConnection) -> list[int]:
    return list(await connection.scalars(_GROUPS_DUE))


async def take_if_due(scope: Scope, next_at: datetime) -> int | None:
    """The last entry that a statement has covered, or 0. None if another sweep has been first."""
    taken = update(groups).where(groups.c.id == scope.group_id, _IS_DUE)
    taken = taken.values(statement_due_at=next_at)
    row = (await scope.run(taken.returning(groups.c.stated_entry_id))).first()
    return None if row is None else row.stated_entry_id or 0


async def postpone(scope: Scope, next_at: datetime, stated_entry_id: int) -> None:
    ours = update(groups).where(groups.c.id == scope.group_id)
    await scope.run(ours.values(statement_due_at=next_at, stated_entry_id=stated_entry_id))


async def has_payment(scope: Scope, since: datetime) -> bool:
    return bool((await scope.run(_ANY_PAYMENT, since=since)).scalar())


async def moved(scope: Scope, since: datetime) -> dict[tuple[int, str], int]:
    rows = await scope.run(_MOVED, since=since)
    return {(member_id, code): int(minor) for member_id, code, minor in rows}
