"""The steps on a settlement's card. Each is bound to the version that its actor saw."""

from dataclasses import dataclass, replace

from domain.core.model import limits, rights
from domain.core.model.actors import Actor
from domain.core.model.text import one_line
from domain.core.service.idempotency import idempotent
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.payments.model.matching import Clarify
from domain.payments.model.refusals import (
    HoldEnded,
    MoreThanClaimed,
    NoSuchStep,
    NoteTooLong,
    StaleCard,
    TooLateToUndo,
)
from domain.payments.model.settlements import LateReceipt, Settlement, State, Step, require_edge
from domain.payments.model.transfers import TransferState
from domain.payments.service import matching
from domain.payments.service.matching import AmountSource
from domain.payments.service.pair import Pair
from domain.payments.service.payments import Attempt, claim_more, mark_paid, restate
from domain.payments.store import settlements

find = settlements.find


@dataclass(frozen=True, slots=True)
class SeenVersion:
    settlement_id: int
    version: int


@use_case(rights.ACT_AS_PARTY)
@idempotent("step")
async def take(
    tx: GroupTransaction,
    actor: Actor,
    seen: SeenVersion,
    to: State,
    attempt: Attempt,
    *,
    clarify: Clarify,
) -> int | None:
    """Mark paid, confirm, dispute or cancel. The settlement machine says which party may."""
    pair, settlement = await lock_seen(tx, seen)
    step = attempt.step(to, actor)
    require_edge(settlement, step, tx.roster)
    if to is State.MARKED_PAID:
        return await _claim(pair, settlement, step, clarify)
    if (settlement.state, to) == (State.REQUESTED, State.CONFIRMED):
        return await _confirm_request(pair, settlement, step, clarify)
    after = await pair.move(settlement, step)
    if to is State.CANCELLED and settlement.is_unanswerable(tx.roster):
        await pair.withdraw(after)
    elif (settlement.state, to) == (State.MARKED_PAID, State.CANCELLED):
        for expired in await pair.predecessors(settlement, LateReceipt.OFFERED):
            await pair.amend(expired, late_receipt=LateReceipt.AWAITED, successor_id=None)
    return after.id


async def claim_to_confirm(tx: GroupTransaction, actor: Actor, seen: SeenVersion) -> Settlement:
    return await _for_recipient(tx, actor, seen, State.MARKED_PAID, State.DISPUTED)


@use_case(rights.ACT_AS_RECIPIENT)
async def confirm_part(
    tx: GroupTransaction, actor: Actor, seen: SeenVersion, attempt: Attempt, *, clarify: Clarify
) -> None:
    claim = await claim_to_confirm(tx, actor, seen)
    if attempt.amount and claim.amount < attempt.amount:
        raise MoreThanClaimed(claim.amount)
    await take(tx, actor, seen, State.CONFIRMED, attempt, clarify=clarify)


async def dispute_to_explain(tx: GroupTransaction, actor: Actor, seen: SeenVersion) -> Settlement:
    return await _for_recipient(tx, actor, seen, State.DISPUTED)


@use_case(rights.ACT_AS_RECIPIENT)
async def add_note(tx: GroupTransaction, actor: Actor, seen: SeenVersion, typed: str) -> None:
    """The note lasts as long as the dispute, and does not change the settlement's version."""
    pair, settlement = await lock_seen(tx, seen)
    if settlement.state is not State.DISPUTED:
        raise NoSuchStep
    settlement.require_right(rights.ACT_AS_RECIPIENT, actor, tx.roster)
    if len(note := one_line(typed)) > limits.NOTE_CHARACTERS:
        raise NoteTooLong
    await pair.amend(settlement, note=note or None)


@use_case(rights.ACT_AS_PAYER)
@idempotent("add payment")
async def add_payment(
    tx: GroupTransaction,
    actor: Actor,
    seen: SeenVersion,
    attempt: Attempt,
    *,
    clarify: Clarify,
    source: AmountSource = AmountSource.STATED,
) -> int | None:
    """One more payment on top of a waiting claim: by default, the same amount again."""
    pair, waiting = await lock_seen(tx, seen)
    if waiting.state is not State.MARKED_PAID:
        raise NoSuchStep
    waiting.require_right(rights.ACT_AS_PAYER, actor, tx.roster)
    added = attempt.amount or waiting.amount
    alike = await matching.counted_lately(pair, added, source)
    if counted := matching.already_counted(pair, added, alike, clarify):
        return counted.settlement_id
    if same := await matching.claimed_beside(pair, waiting, added, source, clarify):
        return restate(tx, same)
    pair = replace(pair, payer_id=tx.roster.adult_id(pair.payer_id, actor.id))
    return (await claim_more(pair, added, attempt.step(State.MARKED_PAID, actor), source)).id


@use_case(rights.ACT_AS_PARTY)
@idempotent("undo")
async def undo(tx: GroupTransaction, actor: Actor, seen: SeenVersion) -> int:
    """Either party may until the transfer settles. Then only the payer may, who loses by it."""
    pair, settlement = await lock_seen(tx, seen)
    settlement = await pair.settle_if_due(settlement)
    transfer = settlement.transfer
    if settlement.state is not State.CONFIRMED or settlement.reversed or not transfer:
        raise NoSuchStep
    settlement.require_right(rights.ACT_AS_PARTY, actor, tx.roster)
    if transfer.state is TransferState.SETTLED:
        held = settlement.roles(actor.id, tx.roster)
        rights.ACT_AS_PAYER.require(actor, held, TooLateToUndo(settlement.payer_id))
    await pair.reverse(settlement, transfer, actor.id)
    for expired in await pair.predecessors(settlement, LateReceipt.USED):
        await pair.amend(expired, late_receipt=LateReceipt.UNDONE)
    return settlement.id


async def lock_seen(tx: GroupTransaction, seen: SeenVersion) -> tuple[Pair, Settlement]:
    pair, settlement = await Pair.of_settlement(tx, seen.settlement_id)
    if settlement.version != seen.version:
        raise HoldEnded if settlement.may_be_received_late else StaleCard
    return pair, settlement


async def _for_recipient(
    tx: GroupTransaction, actor: Actor, seen: SeenVersion, *states: State
) -> Settlement:
    """A check before asking for details. It takes no lock, so the step checks again."""
    settlement = await find(tx, seen.settlement_id)
    if settlement.version != seen.version or settlement.state not in states:
        raise StaleCard
    settlement.require_right(rights.ACT_AS_RECIPIENT, actor, tx.roster)
    return settlement


async def _claim(pair: Pair, settlement: Settlement, step: Step, clarify: Clarify) -> int | None:
    if settlement.state is State.MARKED_PAID and step.amount is None:
        raise NoSuchStep
    amount = step.amount or settlement.amount
    if settlement.state is State.MARKED_PAID and amount == settlement.amount:
        # Only a new amount replaces a hold, or a payer could keep one alive for ever.
        return restate(pair.tx, settlement)
    if settlement.state is State.REQUESTED:
        by_partner = replace(pair, payer_id=pair.tx.roster.adult_id(pair.payer_id, step.actor_id))
        pair = pair if by_partner.own else by_partner
        alike = await matching.counted_lately(pair, amount, AmountSource.IS_LEFT)
        alike += await matching.counted_since(pair, settlement.turn_since, amount)
        if counted := matching.already_counted(pair, amount, alike, clarify):
            return counted.settlement_id
    repeated = await matching.repeated_claims(pair, amount, amount, AmountSource.IS_LEFT)
    return (await mark_paid(pair, settlement, step, repeated)).id


async def _confirm_request(
    pair: Pair, request: Settlement, step: Step, clarify: Clarify
) -> int | None:
    """The money that arrived may be an expired claim, or a payment that counts already."""
    arrived = step.amount or request.amount
    expired = await matching.which_claim(pair, pair.awaited, arrived, clarify)
    since = expired.claimed_at if expired and expired.claimed_at else request.turn_since
    alike = await matching.counted_since(pair, since, arrived)
    if counted := matching.already_counted(pair, arrived, alike, clarify):
        return counted.settlement_id
    confirmed = await pair.move(request, step)
    if expired:
        await pair.close_expired(expired, confirmed.id)
    return confirmed.id
