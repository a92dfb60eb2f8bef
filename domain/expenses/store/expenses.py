"""Expenses, their earlier versions, and the batches in which they were recorded."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import (
    BigInteger,
    Boolean,
    ColumnElement,
    Date,
    Executable,
    Integer,
    Table,
    Text,
    bindparam,
    func,
    insert,
    or_,
    select,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from domain.core.model.groups import Trip
from domain.core.model.money import Money
from domain.core.model.text import folded
from domain.core.store.scope import AnyRow, Scope
from domain.core.store.tables import Moment, key, metadata, optional, required
from domain.expenses.model.expenses import Division, Expense, Split, Terms
from domain.expenses.model.source_messages import SourceMessage
from domain.expenses.model.splits import Share
from domain.expenses.store import source_messages

expense_batches = Table(
    "expense_batches",
    metadata,
    key("group_id", BigInteger),
    key("number", Integer),
    required("first_number", Integer),
)

expenses = Table(
    "expenses",
    metadata,
    key("group_id", BigInteger),
    key("number", Integer),
    required("version", Integer),
    optional("entry_id", BigInteger),
    required("title", Text),
    required("folded_text", Text),
    required("day", Date),
    required("currency", Text),
    required("amount_minor", BigInteger),
    optional("category", Text),
    optional("trip_id", BigInteger),
    required("split", JSONB),
    required("paid", JSONB),
    required("shares", JSONB),
    optional("origin", Text),
    optional("author_id", BigInteger),
    required("recorded_at", Moment),
    optional("changed_by", BigInteger),
    required("changed_at", Moment),
    optional("added_in_private", Boolean),
)

expense_revisions = Table(
    "expense_revisions",
    metadata,
    key("group_id", BigInteger),
    key("number", Integer),
    key("version", Integer),
    required("expense", JSONB),
)

_SPLIT = TypeAdapter(Split)

_SAVE = text(f"""
    INSERT INTO expenses SELECT * FROM json_populate_recordset(NULL::expenses, CAST(:rows AS json))
    ON CONFLICT (group_id, number) DO UPDATE SET {
    ", ".join(f"{c.name} = excluded.{c.name}" for c in expenses.c if not c.primary_key)
}
""")

# One round trip, since every /add waits for it.
_ADD = text(f"""
    WITH stated AS ({source_messages.SAVE}), added AS (
        INSERT INTO expenses
        SELECT * FROM json_populate_recordset(NULL::expenses, CAST(:rows AS json))
        RETURNING amount_minor, author_id
    )
    SELECT recent.*, is_first_message FROM (
        SELECT NOT EXISTS (SELECT FROM statements WHERE group_id = :group_id) AS is_first_message
    ) AS so_far LEFT JOIN (
        SELECT * FROM expenses WHERE group_id = :group_id AND number < :first_number
        ORDER BY number DESC LIMIT 20
    ) AS recent ON entry_id IS NOT NULL AND EXISTS (
        SELECT FROM added WHERE amount_minor = recent.amount_minor AND author_id <> recent.author_id
    )
    ORDER BY number DESC
""")

_EARLIER_VERSIONS = text("""
    SELECT (jsonb_populate_record(NULL::expenses, expense)).* FROM expense_revisions
    WHERE group_id = :group_id AND number = ANY(:numbers) ORDER BY number, version
""")

_LATEST_SHARERS = text("""
    SELECT paid, shares FROM expenses WHERE group_id = :group_id ORDER BY number DESC LIMIT :count
""")

_OURS = select(expenses).filter_by(group_id=bindparam("group"))
_IN_ORDER = _OURS.order_by(expenses.c.number)
_NUMBERED = _IN_ORDER.where(expenses.c.number == func.any(bindparam("numbers")))
_BETWEEN = _IN_ORDER.where(expenses.c.number.between(bindparam("first"), bindparam("last")))
_LATEST = _OURS.order_by(expenses.c.number.desc()).limit(bindparam("count"))


async def save(scope: Scope, saved: Sequence[Expense]) -> None:
    """Add new expenses, and replace those that have a new version."""
    await scope.defer(_SAVE, rows=json.dumps([_row(scope, expense) for expense in saved]))


async def add(
    scope: Scope, added: Sequence[Expense], source: SourceMessage | None
) -> tuple[list[Expense], bool]:
    """Returns others' recent expenses of these amounts, and whether this is the first message."""
    result = await scope.run(
        _ADD,
        rows=json.dumps([_row(scope, expense) for expense in added]),
        first_number=added[0].number,
        **source_messages.values_of(source),
    )
    rows = result.all()
    others = [from_row(scope, row) for row in rows if row.number]
    return others, source is not None and rows[0].is_first_message


async def load(scope: Scope, numbers: Collection[int]) -> list[Expense]:
    return await _loaded(scope, _NUMBERED, numbers=list(numbers))


async def load_between(scope: Scope, first_number: int, last_number: int) -> list[Expense]:
    return await _loaded(scope, _BETWEEN, first=first_number, last=last_number)


async def load_where(scope: Scope, *conditions: ColumnElement[bool]) -> list[Expense]:
    return await _loaded(scope, _IN_ORDER.where(*conditions))


async def latest(scope: Scope, count: int) -> list[Expense]:
    """Newest first."""
    return await _loaded(scope, _LATEST, count=count)


async def _loaded(scope: Scope, query: Executable, **values: object) -> list[Expense]:
    rows = await scope.run(query, group=scope.group_id, **values)
    return [from_row(scope, row) for row in rows]


async def latest_before(scope: Scope, trip: Trip, count: int) -> list[Expense]:
    """Standing expenses from before a trip, on it or on none, without debts. Newest first."""
    columns = expenses.c
    rows = await scope.run(
        select(expenses)
        .where(columns.group_id == scope.group_id, columns.recorded_at <= trip.started_at)
        .where(columns.entry_id.is_not(None), ~columns.split.has_key("debt"))
        .where(func.coalesce(columns.trip_id, trip.id) == trip.id)
        .order_by(columns.number.desc())
        .limit(count)
    )
    return [from_row(scope, row) for row in rows]


async def latest_sharers(scope: Scope, count: int) -> list[tuple[list[int], list[int]]]:
    """The payers and the sharers of each of the latest expenses."""
    rows = await scope.run(_LATEST_SHARERS, count=count)
    return [([*map(int, paid)], [*map(int, shares)]) for paid, shares in rows]


async def earlier_versions(scope: Scope, numbers: Collection[int]) -> list[Expense]:
    rows = await scope.run(_EARLIER_VERSIONS, numbers=list(numbers))
    return [from_row(scope, row) for row in rows]


async def previous_versions(scope: Scope, current: Sequence[Expense]) -> dict[int, Expense]:
    """By number, each of these as it was before its last change."""
    wanted = {each.number: each.version - 1 for each in current if each.version > 1}
    earlier = await earlier_versions(scope, wanted) if wanted else []
    return {each.number: each for each in earlier if each.version == wanted[each.number]}


def from_row(scope: Scope, row: AnyRow) -> Expense:
    terms = Terms(
        title=row.title,
        amount=scope.money(row.amount_minor, row.currency),
        day=row.day,
        split=_SPLIT.validate_python(row.split),
        category=row.category,
        trip_id=row.trip_id,
    )
    division = Division(
        paid=dict(sorted((int(payer), minor) for payer, minor in row.paid.items())),
        shares=dict(sorted((int(sharer), Share(*share)) for sharer, share in row.shares.items())),
    )
    return Expense(
        number=row.number,
        terms=terms,
        division=division,
        entry_id=row.entry_id,
        author_id=row.author_id,
        origin=row.origin,
        recorded_at=row.recorded_at,
        changed_by=row.changed_by,
        changed_at=row.changed_at,
        version=row.version,
        was_added_in_private=bool(row.added_in_private),
    )


def _row(scope: Scope, expense: Expense) -> dict[str, Any]:
    terms = expense.terms
    return {
        "group_id": scope.group_id,
        "number": expense.number,
        "version": expense.version,
        "entry_id": expense.entry_id,
        "title": terms.title,
        "folded_text": folded(f"{terms.title} {terms.category or ''}"),
        "day": terms.day.isoformat(),
        "currency": terms.amount.currency.code,
        "amount_minor": terms.amount.minor,
        "category": terms.category,
        "trip_id": terms.trip_id,
        "split": _SPLIT.dump_python(terms.split, mode="json", exclude_defaults=True),
        "paid": expense.division.paid,
        "shares": {
            sharer: (share.minor, share.rounded_down_nanos)
            for sharer, share in expense.division.shares.items()
        },
        "origin": expense.origin,
        "author_id": expense.author_id,
        "recorded_at": expense.recorded_at.isoformat(),
        "changed_by": expense.changed_by,
        "changed_at": expense.changed_at.isoformat(),
        "added_in_private": expense.was_added_in_private,
    }


async def shared_by_days(scope: Scope, member_ids: Iterable[int]) -> list[Expense]:
    """The unvoided expenses with a period in which one of these has a share."""
    columns = expenses.c
    return await load_where(
        scope,
        columns.entry_id.is_not(None),
        columns.split.has_key("period"),
        or_(*(columns.shares.has_key(str(member_id)) for member_id in member_ids)),
    )


async def trip_totals(scope: Scope, trip_ids: Collection[int]) -> dict[int, list[Money]]:
    """What each cost. Debts are not spending."""
    rows = await scope.run(
        select(expenses.c.trip_id, expenses.c.currency, func.sum(expenses.c.amount_minor))
        .where(expenses.c.trip_id == func.any(list(trip_ids)), expenses.c.entry_id.is_not(None))
        .where(~expenses.c.split.has_key("debt"))
        .group_by(expenses.c.trip_id, expenses.c.currency)
        .order_by(expenses.c.currency)
    )
    found = defaultdict(list)
    for trip_id, code, minor in rows:
        found[trip_id].append(scope.money(minor, code))
    return found


async def add_batch(scope: Scope, numbers: Sequence[int]) -> None:
    rows = [(scope.group_id, number, numbers[0]) for number in numbers]
    await scope.run(insert(expense_batches).values(rows))


async def batches_holding(scope: Scope, numbers: Collection[int]) -> list[list[Expense]]:
    """Each batch that holds one of these expenses."""
    batches = expense_batches.c
    wanted = expense_batches.alias().c
    firsts = select(wanted.first_number).where(
        wanted.group_id == scope.group_id, wanted.number == func.any(list(numbers))
    )
    found = await scope.run(
        select(func.array_agg(batches.number))
        .where(batches.group_id == scope.group_id, batches.first_number.in_(firsts))
        .group_by(batches.first_number)
    )
    return [await load(scope, batch) for batch in found.scalars().all()]
