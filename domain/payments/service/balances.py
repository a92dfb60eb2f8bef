"""Reading where a group stands."""

from domain.core.service.transaction import GroupTransaction
from domain.payments.model.balances import Balances
from domain.payments.store import balances, settlements
from domain.reports.model.breakdowns import Breakdown
from domain.reports.store import breakdowns


async def current(tx: GroupTransaction) -> Balances:
    # In this order, a payment that is confirmed between the two reads is not asked for again.
    unfinished = await settlements.unfinished(tx)
    return Balances(await balances.positions(tx, tx.now), unfinished, tx.now)


async def is_all_quits(tx: GroupTransaction) -> bool:
    return await balances.is_all_quits(tx)


async def breakdown(tx: GroupTransaction, member_id: int) -> Breakdown:
    """A merged guest's history counts as the member's own, so the merge itself cancels out."""
    return await breakdowns.of_members(tx, tx.roster.ids_of(member_id))
