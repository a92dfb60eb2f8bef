"""Reading where a group stands."""

from collections.abc import Collection

from domain.core.model.money import Money
from domain.core.service.posting import LockedAccounts
from domain.core.service.transaction import GroupTransaction
from domain.core.store.accounts import save_overpay_limit
from domain.payments.model.balances import Balances
from domain.payments.store import accounts, all_quits, settlements
from domain.reports.model.breakdowns import Breakdown
from domain.reports.store import breakdowns


async def current(tx: GroupTransaction) -> Balances:
    # In this order, a payment that is confirmed between the two reads is not asked for again.
    unfinished = await settlements.unfinished(tx)
    return Balances(await accounts.positions(tx, tx.now), unfinished, tx.now)


async def is_all_quits(tx: GroupTransaction) -> bool:
    return await all_quits.check(tx)


async def breakdown(tx: GroupTransaction, member_id: int) -> Breakdown:
    """A merged guest's history counts as the member's own, so the merge itself cancels out."""
    return await breakdowns.of_members(tx, tx.roster.ids_of(member_id))


async def set_overpay_limit(
    tx: GroupTransaction, member_ids: Collection[int], limit: Money
) -> None:
    await LockedAccounts.take(tx, [(member_id, limit.currency) for member_id in member_ids])
    await save_overpay_limit(tx, member_ids, limit)
