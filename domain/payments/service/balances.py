"""Reading where a group stands."""

from domain.core.service.transaction import GroupTransaction
from domain.payments.model.balances import Balances
from domain.payments.store import balances, settlements


async def current(tx: GroupTransaction) -> Balances:
    # In this order, a payment that is confirmed between the two reads is not asked for again.
    unfinished = await settlements.unfinished(tx)
    return Balances(await balances.positions(tx, tx.now), unfinished, tx.now)


async def is_all_quits(tx: GroupTransaction) -> bool:
    return await balances.is_all_quits(tx)
