"""Nobody asks for the news of an expired claim, so it waits out quiet hours as a reminder does."""

from domain.core.service.transaction import GroupTransaction
from domain.payments.model.reminders import quiet_until
from domain.payments.model.settlements import LateReceipt, Settlement
from domain.payments.service.pair import find
from domain.payments.store import morning_notices


async def hold_back_if_quiet(tx: GroupTransaction, claim: Settlement) -> bool:
    if morning := quiet_until(tx.group, tx.now):
        await morning_notices.hold_back(tx, claim.id, morning)
    return morning is not None


async def take_due(tx: GroupTransaction) -> list[Settlement]:
    """The claims whose news was held back until now, and is still true."""
    claims = [await find(tx, claim_id) for claim_id in await morning_notices.take_due(tx)]
    return [claim for claim in claims if claim.late_receipt is LateReceipt.AWAITED]
