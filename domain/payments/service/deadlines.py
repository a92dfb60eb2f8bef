"""The system's own steps: expiry, settling, and dropping what no debt stands behind."""

from collections.abc import Collection
from contextlib import suppress

from domain.core.service.transaction import GroupTransaction
from domain.payments.model.refusals import PaymentToSelf
from domain.payments.model.reminders import quiet_until
from domain.payments.model.settlements import LateReceipt, Settlement, State, Step
from domain.payments.service.pair import Pair, find
from domain.payments.store import due, reminders


async def review(
    tx: GroupTransaction, settlement_id: int, debt_check_ids: Collection[int] = ()
) -> None:
    """Do whatever is due for one settlement. Anything else may have got there first."""
    # A check can outlive its settlement, whose two parties may since have been merged.
    with suppress(PaymentToSelf):
        await _take_due_step(tx, settlement_id, check_debt=bool(debt_check_ids))
    if debt_check_ids:
        await due.finish_debt_checks(tx.connection, debt_check_ids)


async def _take_due_step(tx: GroupTransaction, settlement_id: int, *, check_debt: bool) -> None:
    pair, settlement = await Pair.around(tx, settlement_id)
    if settlement.state in (State.REQUESTED, State.DISPUTED):
        if check_debt and not pair.has_debt:
            await pair.move(settlement, Step(State.CANCELLED, None))
        elif settlement.expires_at and settlement.expires_at <= tx.now:
            await pair.move(settlement, Step(State.EXPIRED, None))
    else:
        await pair.settle_if_due(settlement)


async def hold_back_if_quiet(tx: GroupTransaction, claim: Settlement) -> bool:
    if morning := quiet_until(tx.group, tx.now):
        await reminders.defer_notice(tx, claim.id, morning)
    return morning is not None


async def take_due_notices(tx: GroupTransaction) -> list[Settlement]:
    """The claims whose news was held back until now, and is still true."""
    claims = [await find(tx, claim_id) for claim_id in await reminders.take_due_notices(tx)]
    return [claim for claim in claims if claim.late_receipt is LateReceipt.AWAITED]
