"""Reading a group's whole past a batch at a time, and writing back what surrounds it."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence

from sqlalchemy import ColumnElement, func, insert, select, text
from sqlalchemy.dialects import postgresql

from domain.model.groups import Trip
from domain.model.ledger import Entry
from domain.model.periods import Period
from domain.model.snapshot import Versions
from domain.store import expenses, ledger, tables
from domain.store.receipts import receipts
from domain.store.scope import Scope

# Small enough that other chats get their turn between two.
BATCH = 250

_BESIDES_EXPENSES = text("""
    SELECT id, (SELECT true FROM entries AS later WHERE later.reverses_id = entries.id)
    FROM entries WHERE group_id = :group_id AND kind <> 'expense' AND reverses_id IS NULL
    ORDER BY id
""")

_ONLOOKERS_WITH_POSTINGS = text("""
    SELECT DISTINCT member_id FROM entries JOIN postings ON entry_id = id
    WHERE group_id = :group_id AND member_id IN (
        SELECT id FROM members WHERE group_id = :group_id AND standing = 'onlooker'
    )
""")


async def expense_count(scope: Scope) -> int:
    counters = tables.expense_counters
    last = select(counters.c.last_number).where(counters.c.group_id == scope.group_id)
    return (await scope.run(last)).scalar() or 0


async def expense_numbers(scope: Scope, *conditions: ColumnElement[bool]) -> list[list[int]]:
    """In batches."""
    table = tables.expenses
    found = await scope.run(
        select(func.array_agg(table.c.number)).where(
            table.c.group_id == scope.group_id, *conditions
        )
    )
    numbers = sorted(found.scalar() or ())
    return [numbers[start : start + BATCH] for start in range(0, len(numbers), BATCH)]


async def expense_batches(scope: Scope) -> AsyncIterator[list[Versions]]:
    number = tables.expenses.c.number
    kept = defaultdict(list)
    in_group = receipts.c.group_id == scope.group_id
    for receipt in await scope.run(select(receipts).where(in_group).order_by(receipts.c.id)):
        kept[receipt.number].append((receipt.file_id, receipt.kind))
    for numbers in await expense_numbers(scope):
        standing = await expenses.load_where(scope, number.between(numbers[0], numbers[-1]))
        earlier = defaultdict(list)
        if changed := [expense.number for expense in standing if expense.version > 1]:
            for version in await expenses.earlier_versions(scope, changed):
                earlier[version.number].append(version)
        yield [Versions(e, earlier.get(e.number, ()), kept.get(e.number, ())) for e in standing]


async def entry_batches(scope: Scope) -> AsyncIterator[list[tuple[int, Entry, bool]]]:
    """All but expenses' entries and reversals, each with its id and whether it is reversed."""
    for batch in (await scope.run(_BESIDES_EXPENSES)).partitions(BATCH):
        found = await ledger.load(scope, [entry_id for entry_id, _ in batch])
        yield [(entry_id, found[entry_id], bool(is_reversed)) for entry_id, is_reversed in batch]


async def add_receipts(scope: Scope, added: Iterable[tuple[int, str, str]]) -> None:
    """Each is an expense's number, a file's id and its kind."""
    rows = [
        {"group_id": scope.group_id, "number": number, "file_id": file_id, "kind": kind}
        for number, file_id, kind in added
    ]
    if rows:
        await scope.connection.execute(postgresql.insert(receipts).on_conflict_do_nothing(), rows)


async def trips(scope: Scope) -> list[Trip]:
    table = tables.trips
    rows = await scope.run(
        select(table).where(table.c.group_id == scope.group_id).order_by(table.c.id)
    )
    return [
        Trip(
            id=row.id,
            name=row.name,
            currency=scope.currencies.get(row.currency),
            stays_home=frozenset(row.stays_home),
            started_at=row.started_at,
            ended_at=row.ended_at,
        )
        for row in rows
    ]


async def add_trip(scope: Scope, trip: Trip) -> int:
    added = await scope.run(
        insert(tables.trips).returning(tables.trips.c.id),
        group_id=scope.group_id,
        name=trip.name,
        currency=trip.currency and trip.currency.code,
        stays_home=sorted(trip.stays_home),
        started_at=trip.started_at,
        ended_at=trip.ended_at,
    )
    return int(added.scalar_one())


async def teams(scope: Scope) -> dict[str, list[int]]:
    table = tables.teams
    rows = await scope.run(
        select(table).where(table.c.group_id == scope.group_id).order_by(table.c.name)
    )
    return {row.name: row.member_ids for row in rows}


async def add_teams(scope: Scope, added: Mapping[str, Sequence[int]]) -> None:
    rows = [
        {"group_id": scope.group_id, "name": name, "member_ids": ids} for name, ids in added.items()
    ]
    if rows:
        await scope.run(postgresql.insert(tables.teams).values(rows).on_conflict_do_nothing())


async def absences(scope: Scope) -> list[tuple[int, Period]]:
    table = tables.absences
    rows = await scope.run(
        select(table).where(table.c.group_id == scope.group_id).order_by(table.c.id)
    )
    return [(row.member_id, Period(row.first_day, row.last_day)) for row in rows]


async def add_absences(scope: Scope, added: Iterable[tuple[int, Period]]) -> None:
    rows = [
        {"group_id": scope.group_id, "member_id": who, "first_day": p.first, "last_day": p.last}
        for who, p in added
    ]
    if rows:
        await scope.connection.execute(insert(tables.absences), rows)


async def onlookers_with_postings(scope: Scope) -> set[int]:
    """An account alone shows nothing, since a refused payment opens one too."""
    return set((await scope.run(_ONLOOKERS_WITH_POSTINGS)).scalars())
