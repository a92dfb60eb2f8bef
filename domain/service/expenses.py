"""Recording expenses and changing them. A change reverses the old entry and posts a new one."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from domain.model import limits
from domain.model.events import ExpensesRecorded, ExpensesRevised
from domain.model.expenses import Division, Expense, Terms, divide, entry_for
from domain.model.ledger import AccountKey, Entry
from domain.model.refusals.expenses import ExpenseIsVoid, NoSuchExpense, TooManyExpenses
from domain.service.once import Act, Outcome, once
from domain.service.posting import LockedAccounts
from domain.service.work import Work
from domain.store import expenses, ledger, locks

# What an expense, as it stands under its lock, is to become. None voids it.
Revision = Callable[[Expense], Terms | None]


async def find(work: Work, number: int) -> Expense:
    found = await expenses.load(work, [number]) if number <= limits.EXPENSES else []
    if not found:
        raise NoSuchExpense(number)
    return found[0]


async def record(
    work: Work, act: Act, stated: Sequence[Terms], origin: str | None = None
) -> Outcome[list[int]]:
    """Record all of these or none, and return their numbers."""
    for terms in stated:
        divide(terms, {})

    async def write() -> list[int]:
        numbers = await locks.expense_numbers(work, len(stated))
        if numbers[-1] > limits.EXPENSES:
            raise TooManyExpenses
        accounts = await LockedAccounts.take(work, _accounts_of(stated))
        rounding = _Rounding(accounts)
        divisions = [rounding.divide(terms) for terms in stated]
        entry_ids = await accounts.post(list(map(entry_for, stated, divisions)), act.actor_id)
        recorded = tuple(
            Expense(*fields, act.actor_id, origin, work.now, act.actor_id, work.now)
            for fields in zip(numbers, stated, divisions, entry_ids, strict=True)
        )
        await expenses.save(work, recorded)
        work.events.append(ExpensesRecorded(recorded))
        return list(numbers)

    return await once(work, act, ("record", stated), write)


async def void(work: Work, act: Act, number: int) -> Outcome[list[int]]:
    def to_nothing(expense: Expense) -> None:
        if expense.void:
            raise ExpenseIsVoid(number)

    return await revise(work, act, [number], to_nothing, ("void", number))


async def revise(
    work: Work, act: Act, numbers: Collection[int], revision: Revision, content: object
) -> Outcome[list[int]]:
    """Change all of these or none, and return the numbers of those that came out different.

    `content` identifies the request for its idempotency key.
    """

    async def write() -> list[int]:
        await locks.expenses(work, numbers)
        standing = await expenses.load(work, numbers)
        if missing := set(numbers) - {expense.number for expense in standing}:
            raise NoSuchExpense(min(missing))
        changes = [
            (expense, terms)
            for expense in standing
            if (terms := revision(expense)) != (None if expense.void else expense.terms)
        ]
        if changes:
            await _apply(work, act, changes)
        return [expense.number for expense, _ in changes]

    return await once(work, act, content, write)


async def _apply(work: Work, act: Act, changes: Sequence[tuple[Expense, Terms | None]]) -> None:
    old_entries = await ledger.load(work, [old.entry_id for old, _ in changes if old.entry_id])
    touched = [*(old.terms for old, _ in changes), *(terms for _, terms in changes if terms)]
    accounts = await LockedAccounts.take(work, _accounts_of(touched))
    reversals = [entry.reversal(entry_id) for entry_id, entry in old_entries.items()]
    rounding = _Rounding(accounts)
    rounding.count(reversals)

    # A new title or date must not move a cent, so the old rounding stays where it can.
    divisions = {
        old.number: old.division if terms.divides_like(old.terms) else rounding.divide(terms)
        for old, terms in changes
        if terms
    }
    new_entries = [entry_for(terms, divisions[old.number]) for old, terms in changes if terms]
    entry_ids = await accounts.post([*reversals, *new_entries], act.actor_id)
    new_entry_ids = dict(zip(divisions, entry_ids[len(reversals) :], strict=True))

    revised = [
        replace(
            old,
            terms=terms or old.terms,
            division=divisions.get(old.number, old.division),
            entry_id=new_entry_ids.get(old.number),
            version=old.version + 1,
            changed_by=act.actor_id,
            changed_at=work.now,
        )
        for old, terms in changes
    ]
    await expenses.save(work, revised)
    work.events.append(
        ExpensesRevised(tuple(zip((old for old, _ in changes), revised, strict=True)))
    )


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
