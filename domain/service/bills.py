"""Closing an itemised bill into one expense."""

from dataclasses import replace

from domain.model.bills import Bill
from domain.model.expenses import Split, Terms
from domain.model.refusals.bills import BillChanged, BillIsClosed
from domain.service import expenses
from domain.service.once import Act
from domain.service.work import Work
from domain.store import bills


async def take(work: Work, bill_id: int, version: int | None = None) -> Bill:
    """An open bill, locked. `version` is the one that the actor saw."""
    bill = await bills.lock(work, bill_id)
    if bill is None or not bill.is_open:
        raise BillIsClosed(bill.number if bill else None)
    if version not in (None, bill.version):
        raise BillChanged
    return bill


async def close(work: Work, actor_id: int, bill_id: int, bill: Bill) -> Bill:
    assert not bill.unclaimed
    split = Split(bill.payers, bill.sharers)
    terms = Terms(bill.title, bill.total, bill.day, split, bill.category, bill.trip_id)
    origin = f"bill:{bill_id}"
    outcome = await expenses.record(work, Act(actor_id, origin), [terms], origin)
    closed = replace(bill, is_open=False, number=outcome.value[0])
    await bills.save(work, bill_id, closed)
    return closed
