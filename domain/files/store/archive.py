"""Reading a group's whole past, a batch at a time."""

from collections import defaultdict
from collections.abc import AsyncIterator

from sqlalchemy import Executable, bindparam, func, select, text

from domain.core.model.ledger import Entry
from domain.core.store import ledger, tables
from domain.core.store.scope import Scope
from domain.expenses.store import expenses
from domain.expenses.store.receipts import receipts
from domain.files.model.snapshot import ExpenseVersions

# Small enough that other chats are served between batches.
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

_LAST_NUMBER = select(tables.expense_counters.c.last_number).filter_by(group_id=bindparam("group"))
_RECEIPTS = select(receipts).filter_by(group_id=bindparam("group")).order_by(receipts.c.id)
_EXPENSES = expenses.expenses.c
_NUMBERS = select(func.array_agg(_EXPENSES.number)).where(_EXPENSES.group_id == bindparam("group"))
_STANDING_FROM = _NUMBERS.where(
    _EXPENSES.origin == bindparam("source"), _EXPENSES.entry_id.is_not(None)
)


async def expense_count(scope: Scope) -> int:
    return (await scope.run(_LAST_NUMBER, group=scope.group_id)).scalar() or 0


async def standing_from(scope: Scope, origin: str) -> list[list[int]]:
    """In batches, the numbers of its expenses that are not void."""
    return await _in_batches(scope, _STANDING_FROM, source=origin)


async def expense_batches(scope: Scope) -> AsyncIterator[list[ExpenseVersions]]:
    kept = defaultdict(list)
    for receipt in await scope.run(_RECEIPTS, group=scope.group_id):
        kept[receipt.number].append((receipt.file_id, receipt.kind))
    for numbers in await _in_batches(scope, _NUMBERS):
        standing = await expenses.load_between(scope, numbers[0], numbers[-1])
        earlier = defaultdict(list)
        if changed := [expense.number for expense in standing if expense.version > 1]:
            for version in await expenses.earlier_versions(scope, changed):
                earlier[version.number].append(version)
        yield [
            ExpenseVersions(e, earlier.get(e.number, ()), kept.get(e.number, ())) for e in standing
        ]


async def entry_batches(scope: Scope) -> AsyncIterator[list[tuple[int, Entry, bool]]]:
    """All but expenses' entries and reversals, each with its id and whether it is reversed."""
    for batch in (await scope.run(_BESIDES_EXPENSES)).partitions(BATCH):
        found = await ledger.load(scope, [entry_id for entry_id, _ in batch])
        yield [(entry_id, found[entry_id], bool(is_reversed)) for entry_id, is_reversed in batch]


async def onlookers_with_postings(scope: Scope) -> set[int]:
    """Having an account is not enough, since a refused payment opens one too."""
    return set((await scope.run(_ONLOOKERS_WITH_POSTINGS)).scalars())


async def _in_batches(scope: Scope, query: Executable, **values: object) -> list[list[int]]:
    found = await scope.run(query, group=scope.group_id, **values)
    numbers = sorted(found.scalar() or ())
    return [numbers[start : start + BATCH] for start in range(0, len(numbers), BATCH)]
