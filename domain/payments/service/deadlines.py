"""What happens when time passes: expiry, settling, and closing requests whose debt is gone."""

from collections.abc import Collection
from contextlib import suppress

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.payments.model.refusals import PaymentToSelf
from domain.payments.model.reminders import quiet_until
from domain.payments.model.settlements import LateReceipt, Settlement, State, Step
from domain.payments.service.pair import Pair, find
from domain.payments.store import due, reminders

find_due = due.settlements_to_review
groups_with_notices = reminders.groups_with_notices


@use_case(rights.ACT_WHEN_DUE)
async def review(
    tx: GroupTransaction, actor: Actor, settlement_id: int, debt_check_ids: Collection[int] = ()
) -> None:
    """Do whatever is due for one settlement. Another write may have done it already."""
    # A check can outlive its settlement, whose two parties may since have been merged.
    with suppress(PaymentToSelf):
        await _take_due_step(tx, settlement_id, check_debt=bool(debt_check_ids))
    if debt_check_ids:
        await due.finish_debt_checks(tx.connection, debt_check_ids)


@use_case(rights.ACT_WHEN_DUE)
async def defer_notice(tx: GroupTransaction, actor: Actor, claim: Settlement) -> bool:
    """Keep the notice of an expired claim until quiet hours end. False if there are none now."""
    if morning := quiet_until(tx.group, tx.now):
        await reminders.defer_notice(tx, claim.id, morning)
    return morning is not None


@use_case(rights.ACT_WHEN_DUE)
async def take_due_notices(tx: GroupTransaction, actor: Actor) -> list[Settlement]:
    """The claims whose notice was deferred until now, and that are still unanswered."""
    claims = [await find(tx, claim_id) for claim_id in await reminders.take_due_notices(tx)]
    return [claim for claim in claims if claim.late_receipt is LateReceipt.AWAITED]


async def _take_due_step(tx: GroupTransaction, settlement_id: int, *, check_debt: bool) -> None:
    pair, settlement = await Pair.of_settlement(tx, settlement_id)
    if settlement.state in (State.REQUESTED, State.DISPUTED):
        if check_debt and not pair.has_debt:
            await pair.move(settlement, Step(State.CANCELLED, None))
        elif settlement.expires_at and settlement.expires_at <= tx.now:
            await pair.move(settlement, Step(State.EXPIRED, None))
    else:
        await pair.settle_if_due(settlement)
