"""Reading where a group stands, and setting overpay limits."""

from collections.abc import Collection

from domain.model.balances import Balances
from domain.model.money import Money
from domain.service.posting import LockedAccounts
from domain.service.work import Work
from domain.store import accounts, settlements


async def current(work: Work) -> Balances:
    positions = await accounts.positions(work, work.now)
    return Balances(positions, await settlements.unfinished(work), work.now)


async def set_overpay_limit(work: Work, member_ids: Collection[int], limit: Money) -> None:
    await LockedAccounts.take(work, [(member_id, limit.currency) for member_id in member_ids])
    await accounts.set_overpay_limit(work, member_ids, limit)
