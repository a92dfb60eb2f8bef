"""Writing expenses to the ledger. A change reverses the old entry and posts a new one.

These steps check no right and claim no idempotency key: the use case that calls them does.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from domain.core.model import limits
from domain.core.model.ledger import AccountKey, Entry
from domain.core.model.refusals import Refusal
from domain.core.service.posting import LockedAccounts
from domain.core.service.transaction import GroupTransaction
from domain.core.store import ledger, locks
from domain.expenses.model.expenses import (
    PRIVATE_ORIGIN,
    Change,
    Division,
    Expense,
    ExpensesRecorded,
    ExpensesRevised,
    Terms,
    divide,
    entry_for,
    lookalike,
)
from domain.expenses.model.refusals import NoSuchExpense, TooManyExpenses
from domain.expenses.model.source_messages import SourceMessage
from domain.expenses.store import expenses, source_messages

# The new terms of an expense, given its state under the lock. None voids it.
Revision = Callable[[Expense], Terms | None]


async def revise(
    tx: GroupTransaction, actor_id: int | None, numbers: Collection[int], revision: Revision
) -> list[int]:
    """Change all of these or none, and return the numbers of those that changed."""
    return await save(tx, actor_id, await lock_changes(tx, numbers, revision))


async def lock_changes(
    tx: GroupTransaction, numbers: Collection[int], revision: Revision
) -> list[Change]:
    await locks.expenses(tx, numbers)
    found = await expenses.load(tx, numbers)
    if missing := set(numbers) - {expense.number for expense in found}:
        raise NoSuchExpense(min(missing))
    return [
        (expense, terms)
        for expense in found
        if (terms := revision(expense)) != expense.current_terms
    ]


async def save(
    tx: GroupTransaction,
    actor_id: int | None,
    changes: Sequence[Change],
    added: Sequence[Terms] = (),
    origin: str | None = None,
    source: SourceMessage | None = None,
) -> list[int]:
    """Returns the numbers of the changed expenses, and then those of the added ones."""
    numbers = await locks.expense_numbers(tx, len(added)) if added else range(0)
    new = dict(zip(numbers, added, strict=True))
    try:
        if numbers and numbers[-1] > limits.EXPENSES:
            raise TooManyExpenses
        posted = await _post(tx, actor_id, changes, new) if changes or new else {}
    except Refusal:
        # The transaction commits to store the refusal, so give the numbers back.
        if new:
            await locks.expense_numbers(tx, -len(new))
        raise

    if changes:
        revised = [
            replace(
                old,
                terms=terms or old.terms,
                division=posted[old.number][0] if terms else old.division,
                entry_id=posted[old.number][1] if terms else None,
                version=old.version + 1,
                changed_by=actor_id,
                changed_at=tx.now,
            )
            for old, terms in changes
        ]
        await expenses.save(tx, revised)
        before = (old for old, _ in changes)
        tx.events.append(ExpensesRevised(tuple(zip(before, revised, strict=True))))

    source = source and source.numbered(iter(numbers))
    if new:
        is_private = (origin or "").startswith(PRIVATE_ORIGIN)
        created = partial(Expense, was_added_in_private=is_private)
        recorded = [
            created(number, terms, *posted[number], actor_id, origin, tx.now, actor_id, tx.now)
            for number, terms in new.items()
        ]
        others, is_first = await expenses.add(tx, recorded, source)
        if len(recorded) > 1:
            await expenses.add_batch(tx, numbers)
        hinted = (
            replace(each, lookalike=lookalike(each.terms, others), is_first_typed=is_first)
            for each in recorded
        )
        tx.events.append(ExpensesRecorded(tuple(hinted)))
    elif source:
        await source_messages.save(tx, source)
    return [*(old.number for old, _ in changes), *numbers]


async def _post(
    tx: GroupTransaction, actor_id: int | None, changes: Sequence[Change], new: Mapping[int, Terms]
) -> dict[int, tuple[Division, int]]:
    """By number, the division and the entry id of each expense that is not voided."""
    before = {old.number: old for old, _ in changes}
    after = {old.number: terms for old, terms in changes if terms} | dict(new)
    live = [old.entry_id for old in before.values() if old.entry_id]
    old_entries = await ledger.load(tx, live) if live else {}
    touched = [*(old.terms for old in before.values()), *after.values()]
    accounts = await LockedAccounts.take(tx, {key for each in touched for key in each.accounts})
    reversals = [entry.reversal(entry_id) for entry_id, entry in old_entries.items()]

    # Spare cents follow each account's rounding so far, which includes this write's own entries.
    added_nanos = _rounded_down(reversals)
    divisions, entries = {}, [*reversals]
    for number, terms in after.items():
        # A new title or date must not move a cent, so the old rounding stays where it can.
        if (old := before.get(number)) and terms.divides_like(old.terms):
            divisions[number] = old.division
        else:
            nanos = {
                key[0]: accounts.of(*key).rounded_down_nanos + added_nanos[key]
                for key in terms.accounts
            }
            divisions[number] = divide(terms, nanos)
        entries.append(entry_for(terms, divisions[number]))
        added_nanos.update(_rounded_down(entries[-1:]))
    entry_ids = await accounts.post(entries, actor_id)
    return {
        number: (divisions[number], entry_id)
        for number, entry_id in zip(after, entry_ids[len(reversals) :], strict=True)
    }


def _rounded_down(entries: Iterable[Entry]) -> Counter[AccountKey]:
    nanos: Counter[AccountKey] = Counter()
    for posting in (posting for entry in entries for posting in entry.postings):
        nanos[posting.member_id, posting.amount.currency] += posting.rounded_down_nanos
    return nanos
