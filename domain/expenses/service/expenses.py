"""Recording, correcting and voiding expenses, and looking them up."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from domain.core.model import limits, rights
from domain.core.model.actors import Actor
from domain.core.service.idempotency import Outcome, idempotent
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.expenses import Change, Expense, Receipt, Terms, check, owner_roles
from domain.expenses.model.refusals import (
    ExpenseChanged,
    ExpenseIsVoid,
    NoSuchExpense,
    NotYourExpense,
)
from domain.expenses.model.source_messages import SourceMessage
from domain.expenses.service import saving
from domain.expenses.store import expenses, receipts, source_messages
from domain.people.store import trips


@use_case(rights.ADD_EXPENSE)
async def record(
    tx: GroupTransaction,
    actor: Actor,
    stated: Sequence[Terms],
    origin: str | None = None,
    source: SourceMessage | None = None,
) -> Outcome[list[int]]:
    """Record all of these or none, and return their numbers. Several make one batch."""
    # Checked before the key is claimed, so that an edit of a refused message can still use it.
    for terms in stated:
        check(terms)
    return await _record(tx, actor, stated, origin=origin, source=source)


@idempotent("record")
async def _record(
    tx: GroupTransaction,
    actor: Actor,
    stated: Sequence[Terms],
    *,
    origin: str | None,
    source: SourceMessage | None,
) -> list[int]:
    return await saving.save(tx, actor.member_id, [], stated, origin, source)


@use_case(rights.CHANGE_EXPENSE)
@idempotent("void")
async def void(tx: GroupTransaction, actor: Actor, number: int) -> list[int]:
    def voided(expense: Expense) -> None:
        require_may_change(tx, actor, expense)
        if expense.void:
            raise ExpenseIsVoid(number)

    return await saving.revise(tx, actor.id, [number], voided)


@use_case(rights.CHANGE_EXPENSE)
async def void_batch(
    tx: GroupTransaction, actor: Actor, batch: Sequence[Expense], version_sum: int
) -> Outcome[list[int]]:
    """`version_sum` is the sum of the versions that the actor saw."""
    if version_sum != sum(expense.version for expense in batch):
        raise ExpenseChanged(max(batch, key=lambda expense: expense.changed_at).number)
    return await correct(tx, actor, [(expense, None) for expense in batch if not expense.void])


@use_case(rights.CHANGE_EXPENSE)
async def correct(
    tx: GroupTransaction,
    actor: Actor,
    changes: Sequence[Change],
    added: Sequence[Terms] = (),
    source: SourceMessage | None = None,
) -> Outcome[list[int]]:
    """Change expenses unless they changed since they were seen. An edit may also add some."""
    for terms in (*added, *(terms for _, terms in changes if terms)):
        check(terms)
    wanted = [(seen.number, terms) for seen, terms in changes]
    versions = {seen.number: seen.version for seen, _ in changes}
    return await _correct(tx, actor, wanted, added, versions=versions, source=source)


@idempotent("correct")
async def _correct(
    tx: GroupTransaction,
    actor: Actor,
    wanted: Sequence[tuple[int, Terms | None]],
    added: Sequence[Terms],
    *,
    versions: Mapping[int, int],
    source: SourceMessage | None,
) -> list[int]:
    def corrected(expense: Expense) -> Terms | None:
        require_may_change(tx, actor, expense)
        if expense.version != versions[expense.number]:
            raise ExpenseChanged(expense.number)
        return dict(wanted)[expense.number]

    changes = await saving.lock_changes(tx, versions, corrected)
    origin = source.origin if source else None
    return await saving.save(tx, actor.id, changes, added, origin, source)


@use_case(rights.TAKE_PART)
async def attach_receipt(
    tx: GroupTransaction, actor: Actor, numbers: Iterable[int], receipt: Receipt
) -> None:
    await receipts.add(tx, [(number, *receipt) for number in numbers])


def may_change(tx: GroupTransaction, actor: Actor, expense: Expense) -> bool:
    roles = owner_roles(actor.member_id, expense.author_id, expense.division.paid, tx.roster)
    return rights.CHANGE_EXPENSE.allows(actor, roles)


def require_may_change(tx: GroupTransaction, actor: Actor, expense: Expense) -> None:
    if not may_change(tx, actor, expense):
        raise NotYourExpense(expense.number)


async def find(tx: GroupTransaction, number: int, version: int | None = None) -> Expense:
    """`version` is the one that the actor saw."""
    found = await expenses.load(tx, [number]) if 0 < number <= limits.EXPENSES else []
    if not found:
        raise NoSuchExpense(number)
    if version not in (None, found[0].version):
        raise ExpenseChanged(number)
    return found[0]


async def find_to_change(
    tx: GroupTransaction, actor: Actor, number: int, version: int | None = None
) -> Expense:
    expense = await find(tx, number, version)
    require_may_change(tx, actor, expense)
    return expense


async def latest(tx: GroupTransaction, among: int) -> list[Expense]:
    """Those of the last `among` expenses that are not void, newest first."""
    return [expense for expense in await expenses.latest(tx, among) if not expense.void]


async def of_message(
    tx: GroupTransaction, origin: str
) -> tuple[SourceMessage, list[Expense]] | None:
    """What a message last said, and the expenses that it added."""
    source = await source_messages.of_message(tx, origin)
    return (source, await expenses.load(tx, source.numbers)) if source else None


async def batches_of(tx: GroupTransaction, numbers: Collection[int]) -> list[list[Expense]]:
    return await expenses.batches_holding(tx, numbers)


async def find_batch(tx: GroupTransaction, number: int) -> list[Expense]:
    """Empty if the expense was recorded alone."""
    await find(tx, number)
    return next(iter(await expenses.batches_holding(tx, [number])), [])


async def find_versions(tx: GroupTransaction, number: int) -> list[Expense]:
    """Oldest first."""
    current = await find(tx, number)
    return [*await expenses.earlier_versions(tx, [number]), current]


async def find_receipts(tx: GroupTransaction, number: int) -> tuple[Expense, list[Receipt]]:
    return await find(tx, number), await receipts.of_expense(tx, number)


class ExpenseDetails(NamedTuple):
    expense: Expense
    previous_version: Expense | None
    trip_name: str | None
    has_receipt: bool


async def details(
    tx: GroupTransaction, listed: Sequence[Expense], *, may_have_receipts: bool = True
) -> list[ExpenseDetails]:
    """For a new expense with no receipt, outside a past trip, this runs no query."""
    previous = await expenses.previous_versions(tx, listed)
    numbers = [expense.number for expense in listed]
    with_receipt = await receipts.among(tx, numbers) if may_have_receipts else set()
    names = {trip.id: trip.name} if (trip := tx.group.trip) else {}
    if any(each.terms.trip_id not in (None, *names) for each in listed):
        names = {trip.id: trip.name for trip in await trips.of_group(tx)}
    return [
        ExpenseDetails(
            each,
            previous.get(each.number),
            names.get(each.terms.trip_id or 0),
            each.number in with_receipt,
        )
        for each in listed
    ]
