"""Recording expenses and changing them. A change reverses the old entry and posts a new one."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from domain.core.model import limits
from domain.core.model.actors import Actor
from domain.core.model.ledger import AccountKey, Entry
from domain.core.model.refusals import Refusal
from domain.core.service.idempotency import Outcome, once
from domain.core.service.posting import LockedAccounts
from domain.core.service.transaction import GroupTransaction
from domain.core.store import ledger, locks
from domain.expenses.model.expenses import (
    Division,
    Expense,
    ExpensesRecorded,
    ExpensesRevised,
    Terms,
    check,
    divide,
    entry_for,
    may_be_one_bill,
)
from domain.expenses.model.refusals import (
    ExpenseChanged,
    ExpenseIsVoid,
    NoSuchExpense,
    TooManyExpenses,
)
from domain.expenses.model.source_messages import SourceMessage
from domain.expenses.store import batches, expenses, receipts, source_messages
from domain.expenses.store.receipts import Receipt

# What an expense, as it stands under its lock, is to become. None voids it.
Revision = Callable[[Expense], Terms | None]
Change = tuple[Expense, Terms | None]


async def find(tx: GroupTransaction, number: int, version: int | None = None) -> Expense:
    """`version` is the one that the actor saw."""
    found = await expenses.load(tx, [number]) if 0 < number <= limits.EXPENSES else []
    if not found:
        raise NoSuchExpense(number)
    if version not in (None, found[0].version):
        raise ExpenseChanged(number)
    return found[0]


async def record(
    tx: GroupTransaction,
    actor: Actor,
    stated: Sequence[Terms],
    origin: str | None = None,
    statement: SourceMessage | None = None,
) -> Outcome[list[int]]:
    """Record all of these or none, and return their numbers."""
    for terms in stated:
        check(terms)

    async def write() -> list[int]:
        return await _write(tx, actor, [], stated, origin, statement)

    return await once(tx, actor, ("record", stated), write)


async def void(tx: GroupTransaction, actor: Actor, number: int) -> Outcome[list[int]]:
    def to_nothing(expense: Expense) -> None:
        if expense.void:
            raise ExpenseIsVoid(number)

    return await revise(tx, actor, [number], to_nothing, ("void", number))


async def revise(
    tx: GroupTransaction,
    actor: Actor,
    numbers: Collection[int],
    revision: Revision,
    content: object,
) -> Outcome[list[int]]:
    """Change all of these or none, and return the numbers of those that came out different.

    `content` identifies the request for its idempotency key.
    """

    async def write() -> list[int]:
        return await _write(tx, actor, await _changes(tx, numbers, revision))

    return await once(tx, actor, content, write)


async def correct(
    tx: GroupTransaction,
    actor: Actor,
    corrections: Sequence[Change],
    added: Sequence[Terms] = (),
    statement: SourceMessage | None = None,
) -> Outcome[list[int]]:
    """Change expenses that still stand as they were seen. An edited message may also add some."""
    wanted = {seen.number: (seen.version, terms) for seen, terms in corrections}
    origin = statement.origin if statement else None
    for terms in (*added, *(terms for _, terms in corrections if terms)):
        check(terms)

    def revision(expense: Expense) -> Terms | None:
        version, terms = wanted[expense.number]
        if expense.version != version:
            raise ExpenseChanged(expense.number)
        return terms

    async def write() -> list[int]:
        changes = await _changes(tx, wanted, revision)
        return await _write(tx, actor, changes, added, origin, statement)

    content = [(seen.number, terms) for seen, terms in corrections]
    return await once(tx, actor, ("correct", content, added), write)


async def keep_as_batch(tx: GroupTransaction, recorded: Sequence[Expense]) -> None:
    """They share one card, and one Undo."""
    await batches.keep(tx, [expense.number for expense in recorded])


async def keep_receipt(tx: GroupTransaction, numbers: Iterable[int], receipt: Receipt) -> None:
    await receipts.add(tx, [(number, *receipt) for number in numbers])


async def _changes(
    tx: GroupTransaction, numbers: Collection[int], revision: Revision
) -> list[Change]:
    await locks.expenses(tx, numbers)
    standing = await expenses.load(tx, numbers)
    if missing := set(numbers) - {expense.number for expense in standing}:
        raise NoSuchExpense(min(missing))
    return [
        (expense, terms)
        for expense in standing
        if (terms := revision(expense)) != (None if expense.void else expense.terms)
    ]


async def _write(
    tx: GroupTransaction,
    actor: Actor,
    changes: Sequence[Change],
    added: Sequence[Terms] = (),
    origin: str | None = None,
    statement: SourceMessage | None = None,
) -> list[int]:
    numbers = await locks.expense_numbers(tx, len(added)) if added else range(0)
    new = dict(zip(numbers, added, strict=True))
    try:
        if numbers and numbers[-1] > limits.EXPENSES:
            raise TooManyExpenses
        posted = await _post(tx, actor, changes, new) if changes or new else {}
    except Refusal:
        # A refusal is committed, and must leave no gap in the numbers.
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
                changed_by=actor.member_id,
                changed_at=tx.now,
            )
            for old, terms in changes
        ]
        await expenses.save(tx, revised)
        before = (old for old, _ in changes)
        tx.events.append(ExpensesRevised(tuple(zip(before, revised, strict=True))))

    statement = statement and statement.numbered(iter(numbers))
    if new:
        author_id, now = actor.member_id, tx.now
        recorded = [
            Expense(number, terms, *posted[number], author_id, origin, now, author_id, now)
            for number, terms in new.items()
        ]
        others, is_first = await expenses.add(tx, recorded, statement)
        hinted = (
            replace(each, lookalike=_lookalike(each, others), is_first_typed=is_first)
            for each in recorded
        )
        tx.events.append(ExpensesRecorded(tuple(hinted)))
    elif statement:
        await source_messages.save(tx, statement)
    return [*(old.number for old, _ in changes), *numbers]


async def _post(
    tx: GroupTransaction, actor: Actor, changes: Sequence[Change], new: Mapping[int, Terms]
) -> dict[int, tuple[Division, int]]:
    """The division and the entry of each expense that stands afterwards, by number."""
    before = {old.number: old for old, _ in changes}
    after = {old.number: terms for old, terms in changes if terms} | dict(new)
    live = [old.entry_id for old in before.values() if old.entry_id]
    old_entries = await ledger.load(tx, live) if live else {}
    touched = [*(old.terms for old in before.values()), *after.values()]
    accounts = await LockedAccounts.take(tx, _accounts_of(touched))
    reversals = [entry.reversal(entry_id) for entry_id, entry in old_entries.items()]
    rounding = _Rounding(accounts)
    rounding.count(reversals)

    divisions = {}
    for number, terms in after.items():
        # A new title or date must not move a cent, so the old rounding stays where it can.
        if (old := before.get(number)) and terms.divides_like(old.terms):
            divisions[number] = old.division
            rounding.count([entry_for(terms, old.division)])
        else:
            divisions[number] = rounding.divide(terms)
    entries = [entry_for(terms, divisions[number]) for number, terms in after.items()]
    entry_ids = await accounts.post([*reversals, *entries], actor.member_id)
    return {
        number: (divisions[number], entry_id)
        for number, entry_id in zip(after, entry_ids[len(reversals) :], strict=True)
    }


def _lookalike(expense: Expense, others: Sequence[Expense]) -> Expense | None:
    return next((other for other in others if may_be_one_bill(expense.terms, other.terms)), None)


def _accounts_of(stated: Iterable[Terms]) -> set[AccountKey]:
    return {account for terms in stated for account in terms.accounts}


class _Rounding:
    """How far each account has been rounded down, kept up across the expenses of one write."""

    def __init__(self, accounts: LockedAccounts) -> None:
        self._accounts = accounts
        self._added: Counter[AccountKey] = Counter()

    def count(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            for posting in entry.postings:
                key = posting.member_id, posting.amount.currency
                self._added[key] += posting.rounded_down_nanos

    def divide(self, terms: Terms) -> Division:
        currency = terms.amount.currency
        so_far = {
            portion.who: self._accounts.of(portion.who, currency).rounded_down_nanos
            + self._added[portion.who, currency]
            for portion in terms.split.sharers
        }
        division = divide(terms, so_far)
        for sharer, share in division.shares.items():
            self._added[sharer, currency] += share.rounded_down_nanos
        return division
