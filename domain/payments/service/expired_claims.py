"""What can be done from the card of a claim that nobody answered in time."""

from domain.core.model.actors import Actor, Role
from domain.core.model.money import Money
from domain.core.service.idempotency import Outcome, once
from domain.core.service.transaction import GroupTransaction
from domain.payments.model.matching import Clarify
from domain.payments.model.refusals import OpenPaymentFirst, StaleCard
from domain.payments.model.settlements import LateReceipt, Settlement, State, Step
from domain.payments.service import matching
from domain.payments.service.pair import Pair, find
from domain.payments.service.payments import mark_paid, resolve
from domain.payments.service.steps import SeenVersion, as_seen
from domain.payments.store import settlements


async def receive(
    tx: GroupTransaction,
    actor: Actor,
    seen: SeenVersion,
    clarify: Clarify,
    amount: Money | None = None,
    *,
    excess_agreed: bool = False,
) -> Outcome[int | None]:
    """Received after all: once, with a new reservation, and for the amount that the card shows."""

    async def write() -> int | None:
        pair, expired = await as_seen(tx, seen)
        if not expired.may_be_received_late:
            raise StaleCard
        expired.require_role({Role.RECIPIENT}, actor.member_id, tx.roster, confirming=True)
        arrived = amount or expired.amount
        step = Step(State.CONFIRMED, actor.member_id, arrived, excess_agreed)

        # Two claims that are both awaited are two payments: a repeat takes the first one's place.
        is_awaited = expired.late_receipt is LateReceipt.AWAITED
        others = [claim for claim in pair.claims if claim.is_open or not is_awaited]
        other = matching.first_meant(sorted(others, key=lambda c: -c.id), arrived, clarify)
        since = []
        if not (other and matching.rules_out_others(other, expired.amount)):
            since = await matching.counted_since_claim(pair, expired)
        if counted := matching.is_counted(pair, expired.amount, since, clarify):
            await pair.close_expired(expired, counted.settlement_id)
            return counted.settlement_id
        confirmed = await resolve(pair, other or expired, step)
        if other:
            await pair.close_expired(expired, confirmed.id)
        return confirmed.id

    return await once(tx, actor, ("late", seen, amount, excess_agreed), write)


async def deny(tx: GroupTransaction, actor: Actor, seen: SeenVersion) -> Outcome[int]:
    """It never came: the payer is asked for the money again."""

    async def write() -> int:
        pair, expired = await _awaited(tx, seen)
        expired.require_role({Role.RECIPIENT}, actor.member_id, tx.roster)
        changes = {"changed_by": actor.member_id, "changed_at": tx.now}
        return (await pair.amend(expired, late_receipt=LateReceipt.DENIED, **changes)).id

    return await once(tx, actor, ("deny", seen), write)


async def ask_again(
    tx: GroupTransaction,
    actor: Actor,
    seen: SeenVersion,
    clarify: Clarify,
    amount: Money | None = None,
    *,
    excess_agreed: bool = False,
) -> Outcome[int | None]:
    """The payer makes the same claim again, with a new hold."""

    async def write() -> int | None:
        pair, expired = await _awaited(tx, seen)
        expired.require_role({Role.PAYER}, actor.member_id, tx.roster)
        if pair.open and pair.open.state is not State.REQUESTED:
            raise OpenPaymentFirst(pair.open.amount)
        since = await matching.counted_since_claim(pair, expired)
        if counted := matching.is_counted(pair, expired.amount, since, clarify):
            await pair.close_expired(expired, counted.settlement_id)
            return counted.settlement_id
        step = Step(State.MARKED_PAID, actor.member_id, amount or expired.amount, excess_agreed)
        return (await mark_paid(pair, pair.open or pair.new(expired.amount), step, [expired])).id

    return await once(tx, actor, ("ask again", seen, amount, excess_agreed), write)


async def related_to(tx: GroupTransaction, settlement: Settlement) -> list[Settlement]:
    """What its card must mention: an expired claim's successor, or an open one's expired claims."""
    if settlement.successor_id:
        return [await find(tx, settlement.successor_id)]
    return await settlements.expired_beside(tx, settlement) if settlement.is_open else []


async def _awaited(tx: GroupTransaction, seen: SeenVersion) -> tuple[Pair, Settlement]:
    pair, expired = await as_seen(tx, seen)
    if expired.late_receipt is not LateReceipt.AWAITED:
        raise StaleCard
    return pair, expired
