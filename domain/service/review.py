"""The system's own steps: expiry, settling, and dropping what no debt stands behind."""

from collections.abc import Collection

from domain.model.settlements import LateReceipt, State, Step
from domain.service.pair import Pair
from domain.service.work import Work
from domain.store import due


async def review(work: Work, settlement_id: int, debt_check_ids: Collection[int] = ()) -> None:
    """Do whatever is due for one settlement. Anything else may have got there first."""
    pair, settlement = await Pair.around(work, settlement_id)
    is_moot = bool(debt_check_ids) and not pair.has_debt
    if settlement.state in (State.REQUESTED, State.DISPUTED):
        if is_moot:
            await pair.move(settlement, Step(State.CANCELLED, None))
        elif settlement.expires_at and settlement.expires_at <= work.now:
            await pair.move(settlement, Step(State.EXPIRED, None))
    elif settlement.late_receipt is LateReceipt.AWAITED and is_moot:
        await pair.amend(settlement, late_receipt=LateReceipt.OFFERED)
    else:
        await pair.settle_if_due(settlement)
    if debt_check_ids:
        await due.finish_debt_checks(work.connection, debt_check_ids)
