"""A digest is one message in the group that lists the expenses added in private within an hour."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.expenses import Expense
from domain.expenses.store import digests, expenses

OPEN_FOR = timedelta(hours=1)
# With long names and titles, more would not fit in one message.
MOST_LINES = 20

# Its expenses, oldest first.
Digest = list[Expense]


async def find(tx: GroupTransaction, first_number: int) -> Digest:
    listed = await expenses.load(tx, await digests.numbers_in(tx, first_number))
    return sorted(listed, key=lambda expense: expense.number)


async def _find_to_draw(tx: GroupTransaction, first_number: int) -> Digest:
    """With the lock, the last transaction to commit draws what all the others have written."""
    await digests.lock(tx, first_number)
    return await find(tx, first_number)


async def still_open(tx: GroupTransaction) -> Digest:
    """Empty if none is."""
    first_number = await digests.newest(tx)
    newest = await _find_to_draw(tx, first_number) if first_number else []
    return newest if newest and tx.now - newest[0].recorded_at < OPEN_FOR else []


async def holding(tx: GroupTransaction, changed: Collection[Expense]) -> list[Digest]:
    numbers = [each.number for each in changed if each.was_added_in_private]
    first_numbers = await digests.holding(tx, numbers) if numbers else []
    return [await _find_to_draw(tx, first_number) for first_number in first_numbers]


@use_case(rights.KEEP_RECORDS)
async def extend(
    tx: GroupTransaction, actor: Actor, digest: Digest, added: Sequence[Expense]
) -> list[Digest]:
    """The digests that got a line: the given one until it is full, and then new ones."""
    grown: dict[int, Digest] = {}
    for expense in added:
        digest = [*digest, expense] if len(digest) < MOST_LINES else [expense]
        await digests.add(tx, digest[0].number, expense.number)
        grown[digest[0].number] = digest
    return [*grown.values()]
