"""An itemised bill, from its opening to the one expense that it becomes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from domain.core.model import limits, rights
from domain.core.model.actors import Actor
from domain.core.model.members import Person
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.bills import Bill, BillEdit, BillFix, NewPrice
from domain.expenses.model.expenses import Split, Terms, paid_by
from domain.expenses.model.refusals import (
    BillChanged,
    BillIsClosed,
    NoItems,
    NotYourBill,
    TooManyItems,
)
from domain.expenses.service import expenses
from domain.expenses.store import bills
from domain.people.service import members


@use_case(rights.TAKE_PART)
async def create(tx: GroupTransaction, actor: Actor, origin: str, bill: Bill) -> int | None:
    """Its id, or None if this message already has its bill."""
    # Payers' parts that do not add up are refused now, and not after everyone has tapped.
    paid_by(bill.total, bill.payers)
    await _enrol(tx, actor, bill)
    return await bills.create(tx, origin, replace(bill, author_id=actor.id))


@use_case(rights.CHANGE_EXPENSE)
async def edit(tx: GroupTransaction, actor: Actor, bill_id: int, edited: Bill) -> BillEdit:
    earlier = await find_to_change(tx, actor, bill_id)
    paid_by(edited.total, edited.payers)
    await _enrol(tx, actor, edited)
    result = replace(edited, trip_id=earlier.trip_id, receipt=earlier.receipt).as_edit_of(earlier)
    await bills.save(tx, bill_id, result.bill)
    return result


@use_case(rights.CHANGE_EXPENSE)
async def correct(tx: GroupTransaction, actor: Actor, bill_id: int, fix: BillFix) -> Bill:
    bill = await find_to_change(tx, actor, bill_id)
    if isinstance(fix, NewPrice) and not 0 <= fix.place < len(bill.items):
        raise BillChanged
    bill = bill.corrected(fix)
    if not bill.items:
        raise NoItems
    if len(bill.items) > limits.BILL_ITEMS:
        raise TooManyItems
    bill.total.require_payable()
    paid_by(bill.total, bill.payers)
    return await bills.save(tx, bill_id, bill)


@use_case(rights.TAKE_PART)
async def toggle(
    tx: GroupTransaction, actor: Actor, bill_id: int, version: int, place: int
) -> Bill:
    """The actor claims an item or one more of it. Once they have it all, they give it back."""
    bill = await find_open(tx, bill_id, version, place)
    await members.enrol(tx, tx.roster[actor.id])
    return await bills.save(
        tx, bill_id, bill.with_item(place, bill.items[place].tapped_by(actor.id))
    )


@use_case(rights.TAKE_PART)
async def give_one_back(
    tx: GroupTransaction, actor: Actor, bill_id: int, version: int, place: int
) -> Bill:
    bill = await find_open(tx, bill_id, version, place)
    item = bill.items[place].with_one_less(actor.id)
    return await bills.save(tx, bill_id, bill.with_item(place, item))


@use_case(rights.ASSIGN_BILL_ITEM)
async def assign(
    tx: GroupTransaction,
    actor: Actor,
    bill_id: int,
    place: int,
    people: Iterable[Person],
    *,
    is_counted: bool = False,
) -> Bill:
    """If `is_counted`, a person stands in `people` once for each one that they had."""
    bill = await find_open(tx, bill_id, place=place)
    if not may_assign(tx, actor, bill):
        raise NotYourBill
    had_by = [(await members.enrol(tx, person)).id for person in people]
    item = bill.items[place].given_to(had_by, is_counted=is_counted)
    return await bills.save(tx, bill_id, bill.with_item(place, item))


@use_case(rights.CHANGE_EXPENSE)
async def discard(tx: GroupTransaction, actor: Actor, bill_id: int, version: int) -> Bill:
    bill = await find_to_change(tx, actor, bill_id, version)
    return await bills.save(tx, bill_id, replace(bill, is_open=False))


@use_case(rights.CHANGE_EXPENSE)
async def close(
    tx: GroupTransaction,
    actor: Actor,
    bill_id: int,
    version: int,
    had_by: Mapping[int, tuple[int, ...]],
) -> Bill:
    """Record the bill as one expense. `had_by` gives who had what is unclaimed, by its place."""
    bill = await find_to_change(tx, actor, bill_id, version)
    for place in bill.unclaimed:
        if not had_by.get(place):
            raise BillChanged
        bill = bill.with_item(place, bill.items[place].with_rest_for(had_by[place]))
    split = Split(bill.payers, bill.sharers)
    terms = Terms(bill.title, bill.total, bill.day, split, bill.category, bill.trip_id)
    origin = f"bill:{bill_id}"
    outcome = await expenses.record(tx, replace(actor, key=origin), [terms], origin)
    if bill.receipt:
        await expenses.attach_receipt(tx, actor, outcome.value, bill.receipt)
    return await bills.save(tx, bill_id, replace(bill, is_open=False, number=outcome.value[0]))


async def find(tx: GroupTransaction, bill_id: int) -> Bill | None:
    """This locks the bill."""
    return await bills.lock(tx, bill_id)


async def find_open(
    tx: GroupTransaction, bill_id: int, version: int | None = None, place: int = 0
) -> Bill:
    """`version` is the one that the actor saw, and `place` that of the item which they mean."""
    bill = await find(tx, bill_id)
    if bill is None or not bill.is_open:
        raise BillIsClosed(bill.number if bill else None)
    if version not in (None, bill.version) or not 0 <= place < len(bill.items):
        raise BillChanged
    return bill


async def find_to_change(
    tx: GroupTransaction, actor: Actor, bill_id: int, version: int | None = None
) -> Bill:
    bill = await find_open(tx, bill_id, version)
    rights.CHANGE_EXPENSE.require(actor, bill.roles_of(actor.member_id, tx.roster), NotYourBill())
    return bill


async def of_message(tx: GroupTransaction, origin: str) -> tuple[int, Bill] | None:
    """The id and the bill that a message opened. Refuses if the bill is closed."""
    bill_id = await bills.id_of(tx, origin)
    return (bill_id, await find_open(tx, bill_id)) if bill_id else None


async def all_open(tx: GroupTransaction) -> dict[int, Bill]:
    return await bills.open_ones(tx)


def may_assign(tx: GroupTransaction, actor: Actor, bill: Bill) -> bool:
    return rights.ASSIGN_BILL_ITEM.allows(actor, bill.roles_of(actor.member_id, tx.roster))


async def _enrol(tx: GroupTransaction, actor: Actor, bill: Bill) -> None:
    """Writing a bill, or being named on one, joins the group."""
    for member_id in (actor.id, *bill.diners, *(payer.who for payer in bill.payers)):
        await members.enrol(tx, tx.roster[member_id])
