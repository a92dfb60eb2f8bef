"""What can be done from a settlement's card. Each act is bound to the version that was seen."""

from dataclasses import dataclass

from domain.core.model import limits
from domain.core.model.actors import Actor, Role
from domain.core.model.money import Money
from domain.core.model.text import one_line
from domain.core.service.idempotency import Outcome, once
from domain.core.service.transaction import GroupTransaction
from domain.payments.model.matching import Clarify
from domain.payments.model.refusals import (
    HoldEnded,
    NoSuchStep,
    NoteTooLong,
    StaleCard,
    TooLateToUndo,
)
from domain.payments.model.settlements import LateReceipt, Settlement, State, Step, require_edge
from domain.payments.model.transfers import TransferState
from domain.payments.service import matching
from domain.payments.service.matching import Basis
from domain.payments.service.pair import Pair
from domain.payments.service.payments import mark_paid, restate


@dataclass(frozen=True, slots=True)
class SeenVersion:
    settlement_id: int
    version: int


async def take(
    tx: GroupTransaction,
    actor: Actor,
    seen: SeenVersion,
    to: State,
    clarify: Clarify,
    amount: Money | None = None,
    *,
    excess_agreed: bool = False,
) -> Outcome[int | None]:
    """Mark paid, confirm, dispute or cancel. A smaller amount confirms that part only."""
    step = Step(to, actor.member_id, amount, excess_agreed)

    async def write() -> int | None:
        pair, settlement = await as_seen(tx, seen)
        require_edge(settlement, step, tx.roster)
        if to is State.MARKED_PAID:
            return await _claim(pair, settlement, step, clarify)
        if (settlement.state, to) == (State.REQUESTED, State.CONFIRMED):
            return await _confirm_request(pair, settlement, step, clarify)
        after = await pair.move(settlement, step)
        if (settlement.state, to) == (State.MARKED_PAID, State.CANCELLED):
            for expired in await pair.predecessors(settlement, LateReceipt.OFFERED):
                await pair.amend(expired, late_receipt=LateReceipt.AWAITED, successor_id=None)
        return after.id

    return await once(tx, actor, (seen, step), write)


async def add_payment(
    tx: GroupTransaction,
    actor: Actor,
    seen: SeenVersion,
    added: Money,
    clarify: Clarify,
    basis: Basis = Basis.STATED,
    *,
    excess_agreed: bool = False,
) -> Outcome[int | None]:
    """One more payment, on top of a claim that is waiting."""

    async def write() -> int | None:
        pair, waiting = await as_seen(tx, seen)
        if waiting.state is not State.MARKED_PAID:
            raise NoSuchStep
        total = waiting.amount + added
        step = Step(State.MARKED_PAID, actor.member_id, total, excess_agreed)
        require_edge(waiting, step, tx.roster)
        alike = await matching.counted_lately(pair, added, basis)
        if counted := matching.is_counted(pair, added, alike, clarify):
            return counted.settlement_id
        repeated = await matching.repeated_claims(pair, added, total, basis)
        return (await mark_paid(pair, waiting, step, repeated)).id

    return await once(tx, actor, ("add payment", seen, added, excess_agreed), write)


async def undo(tx: GroupTransaction, actor: Actor, seen: SeenVersion) -> Outcome[int]:
    """Either may while it is only posted. Once it is settled only the payer may, who loses."""

    async def write() -> int:
        pair, settlement = await as_seen(tx, seen)
        settlement = await pair.settle_if_due(settlement)
        transfer = settlement.transfer
        if settlement.state is not State.CONFIRMED or settlement.reversed or not transfer:
            raise NoSuchStep
        settlement.require_role({Role.PAYER, Role.RECIPIENT}, actor.member_id, tx.roster)
        is_payer = Role.PAYER in settlement.roles(actor.member_id, tx.roster)
        if transfer.state is TransferState.SETTLED and not is_payer:
            raise TooLateToUndo(settlement.payer_id)
        await pair.reverse(settlement, transfer, actor.member_id)
        for expired in await pair.predecessors(settlement, LateReceipt.USED):
            await pair.amend(expired, late_receipt=LateReceipt.UNDONE)
        return settlement.id

    return await once(tx, actor, ("undo", seen), write)


async def as_seen(tx: GroupTransaction, seen: SeenVersion) -> tuple[Pair, Settlement]:
    pair, settlement = await Pair.around(tx, seen.settlement_id)
    if settlement.version != seen.version:
        raise HoldEnded if settlement.may_be_received_late else StaleCard
    return pair, settlement


async def _claim(pair: Pair, settlement: Settlement, step: Step, clarify: Clarify) -> int | None:
    amount = step.amount or settlement.amount
    if settlement.state is State.MARKED_PAID and amount == settlement.amount:
        # Only a new amount replaces a hold, or a payer could keep one alive for ever.
        return restate(pair.tx, settlement)
    if settlement.state is State.REQUESTED:
        alike = await matching.counted_lately(pair, amount, Basis.IS_LEFT)
        alike += await matching.counted_since(pair, settlement.turn_since, amount)
        if counted := matching.is_counted(pair, amount, alike, clarify):
            return counted.settlement_id
    repeated = await matching.repeated_claims(pair, amount, amount, Basis.IS_LEFT)
    return (await mark_paid(pair, settlement, step, repeated)).id


async def _confirm_request(
    pair: Pair, request: Settlement, step: Step, clarify: Clarify
) -> int | None:
    """A request names no payment, so what has arrived may be one that is known."""
    arrived = step.amount or request.amount
    expired = await matching.which_claim(pair, pair.awaited, arrived, clarify)
    since = expired.claimed_at if expired and expired.claimed_at else request.turn_since
    alike = await matching.counted_since(pair, since, arrived)
    if counted := matching.is_counted(pair, arrived, alike, clarify):
        return counted.settlement_id
    confirmed = await pair.move(request, step)
    if expired:
        await pair.close_expired(expired, confirmed.id)
    return confirmed.id


async def add_note(tx: GroupTransaction, actor_id: int, seen: SeenVersion, typed: str) -> None:
    """It lasts as long as the dispute, and leaves the card's version as it is."""
    pair, settlement = await as_seen(tx, seen)
    if settlement.state is not State.DISPUTED:
        raise NoSuchStep
    settlement.require_role({Role.RECIPIENT}, actor_id, tx.roster)
    if len(note := one_line(typed)) > limits.NOTE_CHARACTERS:
        raise NoteTooLong
    await pair.amend(settlement, note=note or None)
