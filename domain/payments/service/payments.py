"""What people say about a payment: please pay, I paid, and it arrived.

Each returns the id of the settlement that now speaks for the payment. An imported one has none.
"""

from dataclasses import dataclass, replace

from domain.core.model.actors import Actor, Role
from domain.core.model.ledger import Kind
from domain.core.model.money import Money
from domain.core.service.idempotency import Outcome, once
from domain.core.service.transaction import GroupTransaction
from domain.payments.model.matching import Clarify, CountedPayment, MoreOrCorrection, Verdict
from domain.payments.model.refusals import ClaimIsWaiting
from domain.payments.model.settlements import (
    LateReceipt,
    Settlement,
    SettlementRestated,
    State,
    Step,
)
from domain.payments.service import matching
from domain.payments.service.matching import Basis
from domain.payments.service.pair import Pair
from domain.payments.store import history
from domain.people.store import settings


@dataclass(frozen=True, slots=True)
class Payment:
    payer_id: int
    recipient_id: int
    amount: Money
    # "Record anyway": it may pass the guard, this once.
    excess_agreed: bool = False

    def step(self, to: State, actor: Actor, amount: Money | None = None) -> Step:
        return Step(to, actor.member_id, amount or self.amount, self.excess_agreed)


async def request(tx: GroupTransaction, actor: Actor, payment: Payment) -> Outcome[int]:
    async def write() -> int:
        pair = await _lock(tx, actor, payment, Role.RECIPIENT)
        standing = pair.open
        if standing and standing.state is State.MARKED_PAID:
            raise ClaimIsWaiting(payment.payer_id, payment.recipient_id)
        # A dispute already asks the payer for the money, and no edge leads back to a request.
        if standing and (standing.state is State.DISPUTED or standing.amount == payment.amount):
            return restate(tx, standing)
        step = payment.step(State.REQUESTED, actor)
        return (await pair.move(standing or pair.new(payment.amount), step)).id

    return await once(tx, actor, ("request", payment), write)


async def claim(
    tx: GroupTransaction,
    actor: Actor,
    payment: Payment,
    clarify: Clarify,
    basis: Basis = Basis.STATED,
) -> Outcome[int | None]:
    async def write() -> int | None:
        pair = await _lock(tx, actor, payment, Role.PAYER)
        standing, total = pair.open, payment.amount
        waiting = standing if standing and standing.state is State.MARKED_PAID else None
        if waiting and waiting.amount == total:
            return restate(tx, waiting)
        alike = await matching.counted_lately(pair, payment.amount, basis)
        if counted := matching.is_counted(pair, payment.amount, alike, clarify):
            return counted.settlement_id
        if waiting and clarify(MoreOrCorrection(waiting)) is Verdict.ANOTHER:
            total += waiting.amount
        repeated = await matching.repeated_claims(pair, payment.amount, total, basis)
        step = payment.step(State.MARKED_PAID, actor, total)
        return (await mark_paid(pair, standing or pair.new(total), step, repeated)).id

    return await once(tx, actor, ("claim", payment), write)


async def receive(
    tx: GroupTransaction, actor: Actor, payment: Payment, clarify: Clarify
) -> Outcome[int | None]:
    async def write() -> int | None:
        pair = await _lock(tx, actor, payment, Role.RECIPIENT)
        step = payment.step(State.CONFIRMED, actor)
        amount, alike = payment.amount, []
        known = await matching.which_claim(pair, pair.claims, amount, clarify)
        if known is None:
            alike = await matching.counted_lately(pair, amount)
        elif not matching.rules_out_others(known, amount):
            alike = await matching.counted_since(pair, known.claimed_at or known.turn_since, amount)
        if counted := matching.is_counted(pair, amount, alike, clarify):
            if known and known.amount == amount:
                await pair.close_expired(known, counted.settlement_id)
            return counted.settlement_id
        return (
            await (resolve(pair, known, step) if known else _receive_anew(pair, amount, step))
        ).id

    return await once(tx, actor, ("receive", payment), write)


async def maybe_meant(
    tx: GroupTransaction, payment: Payment, reporter: Role
) -> list[CountedPayment]:
    """The other party's recent reports, which one with no amount may only be answering.

    They matter where the rest of the debt would count at once in their place.
    """
    if reporter is Role.PAYER and not await _confirms_automatically(tx, payment.recipient_id):
        return []
    ids = tx.roster.ids_of(payment.payer_id), tx.roster.ids_of(payment.recipient_id)
    since = tx.now - tx.timings.hold
    counted = await history.counted_since(tx, *ids, payment.amount.currency, since)
    return [each for each in counted if bool(each.claimed_minor) == (reporter is Role.RECIPIENT)]


async def mark_paid(
    pair: Pair, before: Settlement, step: Step, repeated: list[Settlement]
) -> Settlement:
    """Make the claim in place of the `repeated` ones, and confirm it on a standing yes."""
    claimed = await pair.move(before, step)
    for expired in repeated:
        await pair.amend(expired, late_receipt=LateReceipt.OFFERED, successor_id=claimed.id)
    is_unseen = before.state in (State.NEW, State.REQUESTED) and not repeated
    if is_unseen and await _has_standing_yes(pair, claimed):
        return await pair.move(claimed, Step(State.CONFIRMED, pair.recipient_id, automatic=True))
    return claimed


async def resolve(pair: Pair, known: Settlement, step: Step) -> Settlement:
    """Confirm a waiting, disputed or expired claim with the amount that arrived."""
    arrived = step.amount or known.amount
    if known.state is State.EXPIRED:
        confirmed = await _receive_anew(pair, arrived, step)
        await pair.close_expired(known, confirmed.id)
        return confirmed
    if known.state is State.MARKED_PAID and known.amount < arrived:
        # A hold captures no more than it holds, so the rest is a receipt of its own. That goes
        # first: if the guard refuses it, nothing has changed.
        rest = arrived - known.amount
        await pair.guard(known, arrived, step)
        await pair.move(pair.new(rest), replace(step, amount=rest))
        return await pair.move(known, Step(step.to, step.actor_id))
    return await pair.move(known, step)


async def reduce_request(pair: Pair, amount: Money, actor_id: int | None, cause: Kind) -> None:
    """Take money that was received or forgiven off the open request, which would ask for it again.

    A request for exactly what is still owed was a request for other money.
    """
    asked = pair.open
    if asked is None or asked.state is not State.REQUESTED:
        return
    payable = (await pair.positions()).payable(pair.payer_id, pair.recipient_id)
    if amount != asked.amount == payable:
        return
    rest = min(asked.amount - amount, payable)
    if rest.minor > 0:
        await pair.move(asked, Step(State.REQUESTED, actor_id, rest, cause=cause))
    else:
        await pair.move(asked, Step(State.CANCELLED, actor_id, cause=cause))


def restate(tx: GroupTransaction, settlement: Settlement) -> int:
    tx.events.append(SettlementRestated(settlement))
    return settlement.id


async def _receive_anew(pair: Pair, amount: Money, step: Step) -> Settlement:
    confirmed = await pair.move(pair.new(amount), step)
    await reduce_request(pair, amount, step.actor_id, Kind.PAYMENT)
    return confirmed


async def _has_standing_yes(pair: Pair, claimed: Settlement) -> bool:
    """Autoconfirm covers no excess, and no payer whose last word the recipient has contested."""
    if claimed.transfer is None or claimed.transfer.excess_minor:
        return False
    is_on = await _confirms_automatically(pair.tx, pair.recipient_id)
    return is_on and not await pair.is_contested(claimed.amount)


async def _confirms_automatically(tx: GroupTransaction, member_id: int) -> bool:
    return (await settings.load_preferences(tx, [member_id]))[member_id].autoconfirm


async def _lock(tx: GroupTransaction, actor: Actor, payment: Payment, role: Role) -> Pair:
    payment.amount.require_payable()
    pair = await Pair.lock(tx, payment.payer_id, payment.recipient_id, payment.amount.currency)
    pair.new(payment.amount).require_role({role}, actor.member_id, tx.roster)
    return pair
