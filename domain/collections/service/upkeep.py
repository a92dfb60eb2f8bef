"""Keeping collections and pots in step with their expenses and payments, and moving them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from domain.collections import store
from domain.collections.model.collections import Collection, CollectionChanged, PastCollection
from domain.collections.model.refusals import NoOpenPot, NotThePotsCurrency, StaysACollection
from domain.collections.service import checklists, collections
from domain.core.model.money import Money
from domain.core.service.posting import LockedAccounts
from domain.core.service.transaction import GroupTransaction
from domain.expenses.model.expenses import Expense, ExpensesRecorded, ExpensesRevised
from domain.payments.model.settlements import SettlementChanged, State
from domain.payments.store import settlements


async def refresh(tx: GroupTransaction, event: CollectionChanged) -> None:
    """Bring the accounts' set-aside amounts up to date, and have disputes checked for a debt."""
    await store.refresh_set_asides(tx)
    for payment in await settlements.of_collection(tx, event.collection_id):
        if payment.state is State.DISPUTED:
            await settlements.queue_debt_check(tx, payment.id)


async def follow_payment(tx: GroupTransaction, event: SettlementChanged) -> None:
    if collection_id := event.after.collection_id:
        _changed(tx, collection_id)


async def follow_new_expenses(tx: GroupTransaction, event: ExpensesRecorded) -> None:
    for expense in event.expenses:
        if expense.terms.split.from_pot:
            await _spend(tx, expense)


async def follow_corrections(tx: GroupTransaction, event: ExpensesRevised) -> None:
    """A closed collection or pot sets nothing aside, so its expenses are free to change."""
    numbers = (after.number for _, after in event.changes)
    holding = await store.holding(tx, numbers) if tx.group.has_collections else {}
    for before, after in event.changes:
        is_from_pot = after.terms.split.from_pot
        if after.number not in holding:
            if is_from_pot and not before.terms.split.from_pot:
                await _spend(tx, after)
            continue
        [collection] = await store.load(tx, id=holding[after.number])
        if collection.is_pot and not is_from_pot:
            await store.unlink(tx, after.number)
        elif collection.is_open and not after.void:
            await _follow(tx, collection, before, after)
        _changed(tx, collection.id)


async def unite_lines(tx: GroupTransaction, guest_id: int, member_id: int) -> None:
    """Before a merge: one person is asked once. The caller refreshes the set-asides afterwards."""
    for checklist in await checklists.running(tx):
        asked = checklist.asked_minor
        if guest_id in asked and member_id in asked:
            asked[member_id] = max(asked[member_id], asked.pop(guest_id))
            await collections.ask(tx, None, checklist, asked)
        elif checklist.line_of(guest_id) or checklist.collection.is_pot:
            _changed(tx, checklist.collection.id)
    if tx.group.has_collections:
        await tx.react()


async def close_from(tx: GroupTransaction, origin: str | None) -> None:
    """Close those that came from an import which is being undone or, with no origin, all."""
    for collection in await store.load(tx, store.IS_OPEN):
        if origin in (None, collection.origin):
            await collections.mark_closed(tx, collection)


async def all_past(tx: GroupTransaction) -> list[PastCollection]:
    past = []
    for collection in await store.load(tx) if tx.group.has_collections else []:
        checklist = await checklists.checklist_of(tx, collection)
        asked = checklist.asked_minor if collection.is_pot else {}
        paid = {line.member_id: line.paid.minor for line in checklist.lines if line.paid.minor}
        past.append(PastCollection(collection, checklist.numbers, asked, paid))
    return past


async def take_over(
    tx: GroupTransaction,
    theirs: Iterable[PastCollection],
    member_ids: Mapping[int, int],
    numbers: Mapping[int, int],
    origin: str | None = None,
) -> dict[int, int]:
    """Their expenses and payments are in the ledger already. Returns their ids, old to new.

    If this group has an open pot, theirs comes closed.
    """

    def renumbered(amounts: Mapping[int, int]) -> Counter[int]:
        summed: Counter[int] = Counter()
        for who, minor in amounts.items():
            summed[member_ids[who]] += minor
        return summed

    ids = {}
    for past in theirs:
        old = past.collection
        closed_at = old.closed_at or (tx.now if old.is_pot and tx.group.pot else None)
        new = replace(
            old,
            organiser_id=member_ids[old.organiser_id],
            origin=origin or old.origin,
            closed_at=closed_at,
            remind_at=None if closed_at else tx.timings.next_reminder(old.asked_at, tx.now),
            call_id=None,
        )
        new_id = ids[old.id] = (await store.add(tx, new)).id
        paid = renumbered(past.paid_minor)
        await store.link(tx, new_id, (numbers[each] for each in past.numbers if each in numbers))
        await store.save_asked(tx, new_id, renumbered(past.asked_minor), paid)
        await LockedAccounts.take(
            tx, [(who, new.each.currency) for who in (new.organiser_id, *paid)]
        )
        await collections.reload_group(tx)
    if ids:
        await store.refresh_set_asides(tx)
    return ids


async def _spend(tx: GroupTransaction, expense: Expense) -> None:
    pot = tx.group.pot
    if pot is None or not _is_paid_by(tx, expense, pot.keeper_id):
        raise NoOpenPot
    if expense.terms.amount.currency != pot.currency:
        raise NotThePotsCurrency(abs(expense.terms.amount), pot.currency.code)
    await store.link(tx, pot.id, [expense.number])
    _changed(tx, pot.id)


async def _follow(
    tx: GroupTransaction, collection: Collection, before: Expense, after: Expense
) -> None:
    terms, currency = after.terms, collection.each.currency
    if collection.is_pot:
        return await _spend(tx, after)
    if not (
        _is_paid_by(tx, after, collection.organiser_id)
        and terms.amount.currency == currency
        and terms.amount.minor > 0
        and not (terms.split.debt or terms.split.from_pot)
    ):
        raise StaysACollection(after.number)
    old, new = ({who: s.minor for who, s in e.division.shares.items()} for e in (before, after))
    has_new_amounts = any(old.get(who, minor) != minor for who, minor in new.items())
    is_even = has_new_amounts and len(set(new.values())) == 1
    each = Money(max(new.values()), currency) if is_even else collection.each
    version = collection.version + has_new_amounts
    await store.change(tx, collection, title=terms.title, each=each, version=version)
    return None


def _is_paid_by(tx: GroupTransaction, expense: Expense, member_id: int) -> bool:
    return {*expense.division.paid} <= {*tx.roster.ids_of(member_id)}


def _changed(tx: GroupTransaction, collection_id: int) -> None:
    if not tx.is_pending(event := CollectionChanged(collection_id)):
        tx.events.append(event)
