"""The steps on the card of a claim that nobody answered in time."""

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.service.idempotency import idempotent
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.payments.model.matching import Clarify, CountedPayment
from domain.payments.model.refusals import OpenPaymentFirst, StaleCard
from domain.payments.model.settlements import LateReceipt, Settlement, State, Step
from domain.payments.service import matching
from domain.payments.service.pair import Pair, sides_of
from domain.payments.service.payments import Attempt, mark_paid, resolve_all
from domain.payments.service.steps import SeenVersion, lock_seen
from domain.payments.store import settlements


@use_case(rights.ACT_AS_RECIPIENT)
@idempotent("late")
async def receive(
    tx: GroupTransaction, actor: Actor, seen: SeenVersion, attempt: Attempt, *, clarify: Clarify
) -> int | None:
    """Received after all. It works once, and makes a new reservation."""
    pair, expired = await lock_seen(tx, seen)
    if not expired.may_be_received_late:
        raise StaleCard
    expired.require_right(rights.ACT_AS_RECIPIENT, actor, tx.roster, confirming=True)
    # Two awaited claims are two payments, since a repeat would have replaced the first.
    is_awaited = expired.late_receipt is LateReceipt.AWAITED
    others = sorted((c for c in pair.claims if c.is_open or not is_awaited), key=lambda c: -c.id)
    other = matching.first_meant(others, attempt.amount or expired.amount, clarify)
    if not (other and matching.rules_out_others(other, expired.amount)) and (
        counted := await _close_if_counted(pair, expired, clarify)
    ):
        return counted.settlement_id
    step = attempt.step(State.CONFIRMED, actor, expired.amount)
    confirmed = await resolve_all(pair, other or expired, step, clarify)
    if other:
        await pair.close_expired(expired, confirmed.id)
    return confirmed.id


@use_case(rights.ACT_AS_RECIPIENT)
@idempotent("deny")
async def deny(tx: GroupTransaction, actor: Actor, seen: SeenVersion) -> int:
    """It never came: the payer is asked for the money again."""
    pair, expired = await _lock_awaited(tx, seen)
    expired.require_right(rights.ACT_AS_RECIPIENT, actor, tx.roster)
    changes = {"changed_by": actor.id, "changed_at": tx.now}
    return (await pair.amend(expired, late_receipt=LateReceipt.DENIED, **changes)).id


@use_case(rights.ACT_AS_PAYER)
@idempotent("ask again")
async def ask_again(
    tx: GroupTransaction, actor: Actor, seen: SeenVersion, attempt: Attempt, *, clarify: Clarify
) -> int | None:
    """The payer makes the same claim again, with a new hold."""
    pair, expired = await _lock_awaited(tx, seen)
    expired.require_right(rights.ACT_AS_PAYER, actor, tx.roster)
    if newer := next(iter(pair.open_claims), None):
        raise OpenPaymentFirst(newer.amount)
    if counted := await _close_if_counted(pair, expired, clarify):
        return counted.settlement_id
    step = attempt.step(State.MARKED_PAID, actor, expired.amount)
    return (await mark_paid(pair, pair.open or pair.new(expired.amount), step, [expired])).id


@use_case(rights.ACT_AS_PAYER)
@idempotent("withdraw")
async def withdraw(tx: GroupTransaction, actor: Actor, settlement_id: int) -> int:
    """The payer takes back a claim that nobody can answer, whether or not it has expired."""
    pair, claim = await Pair.of_settlement(tx, settlement_id)
    claim.require_right(rights.ACT_AS_PAYER, actor, tx.roster)
    if not claim.may_be_withdrawn(tx.roster):
        raise StaleCard
    if claim.is_open:
        claim = await pair.move(claim, Step(State.CANCELLED, actor.id))
    await pair.withdraw(claim)
    return claim.id


async def related_to(tx: GroupTransaction, settlement: Settlement) -> list[Settlement]:
    """What its card must mention: an expired claim's successor, or an open one's expired claims."""
    if settlement.successor_id:
        return [await settlements.find(tx, settlement.successor_id)]
    sides = sides_of(tx.roster, settlement.payer_id, settlement.recipient_id)
    return await settlements.expired_beside(tx, sides, settlement) if settlement.is_open else []


async def _lock_awaited(tx: GroupTransaction, seen: SeenVersion) -> tuple[Pair, Settlement]:
    pair, expired = await lock_seen(tx, seen)
    if expired.late_receipt is not LateReceipt.AWAITED:
        raise StaleCard
    return pair, expired


async def _close_if_counted(
    pair: Pair, expired: Settlement, clarify: Clarify
) -> CountedPayment | None:
    candidates = await matching.counted_since_claim(pair, expired)
    if counted := matching.already_counted(pair, expired.amount, candidates, clarify):
        await pair.close_expired(expired, counted.settlement_id)
    return counted
