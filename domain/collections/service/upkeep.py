"""Keeping collections and pots in step with their expenses and payments."""

from domain.collections import store
from domain.collections.model.collections import Collection, CollectionChanged
from domain.collections.model.refusals import NoOpenPot, NotThePotsCurrency, StaysACollection
from domain.core.model.money import Money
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


async def _spend(tx: GroupTransaction, expense: Expense) -> None:
    pot = tx.group.pot
    if pot is None or not _is_paid_by(tx, expense, pot.keeper_id):
        raise NoOpenPot
    if expense.terms.amount.currency != pot.currency:
        raise NotThePotsCurrency(pot.currency.code)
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
