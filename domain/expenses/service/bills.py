"""An itemised bill, from its opening to the one expense that it becomes."""

from dataclasses import replace

from domain.core.model.actors import Actor
from domain.core.model.members import Member
from domain.core.service.transaction import GroupTransaction
from domain.expenses.model.bills import Bill, Edit
from domain.expenses.model.expenses import Split, Terms, paid_by
from domain.expenses.model.refusals import BillChanged, BillIsClosed
from domain.expenses.service import expenses
from domain.expenses.store import bills
from domain.people.service import members


async def create(tx: GroupTransaction, origin: str, bill: Bill) -> int | None:
    """Its id, or None if this message already has its bill."""
    # Payers' parts that do not add up are refused now, and not after everyone has tapped.
    paid_by(bill.total, bill.payers)
    return await bills.create(tx, origin, bill)


async def edit(tx: GroupTransaction, bill_id: int, earlier: Bill, edited: Bill) -> Edit:
    """`earlier` was taken, so it is open and locked."""
    paid_by(edited.total, edited.payers)
    result = replace(edited, trip_id=earlier.trip_id).succeeding(earlier)
    await bills.save(tx, bill_id, result.bill)
    return result


async def take(tx: GroupTransaction, bill_id: int, version: int | None = None) -> Bill:
    """An open bill, locked. `version` is the one that the actor saw."""
    bill = await bills.lock(tx, bill_id)
    if bill is None or not bill.is_open:
        raise BillIsClosed(bill.number if bill else None)
    if version not in (None, bill.version):
        raise BillChanged
    return bill


async def toggle(
    tx: GroupTransaction, bill_id: int, bill: Bill, place: int, member: Member
) -> Bill:
    await members.enrol(tx, member)
    return await _save(tx, bill_id, bill.toggled(place, member.id))


async def assign(
    tx: GroupTransaction, bill_id: int, bill: Bill, place: int, had_by: tuple[int, ...]
) -> Bill:
    return await _save(tx, bill_id, bill.assigned(place, had_by))


async def discard(tx: GroupTransaction, bill_id: int, bill: Bill) -> Bill:
    return await _save(tx, bill_id, replace(bill, is_open=False))


async def close(tx: GroupTransaction, actor_id: int, bill_id: int, bill: Bill) -> Bill:
    assert not bill.unclaimed
    split = Split(bill.payers, bill.sharers)
    terms = Terms(bill.title, bill.total, bill.day, split, bill.category, bill.trip_id)
    origin = f"bill:{bill_id}"
    outcome = await expenses.record(tx, Actor(actor_id, origin), [terms], origin)
    return await _save(tx, bill_id, replace(bill, is_open=False, number=outcome.value[0]))


async def _save(tx: GroupTransaction, bill_id: int, bill: Bill) -> Bill:
    await bills.save(tx, bill_id, bill)
    return bill
