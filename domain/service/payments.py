"""What people say about a payment: please pay, I paid, and it arrived.

Each returns the id of the settlement that now speaks for the payment.
"""

from dataclasses import dataclass, replace

from domain.model.doubts import Clarify, Doubt, Verdict
from domain.model.events import SettlementRestated
from domain.model.money import Money
from domain.model.refusals.payments import ClaimIsWaiting
from domain.model.roles import Role
from domain.model.settlements import LateReceipt, Settlement, State, Step
from domain.service.once import Act, Outcome, once
from domain.service.pair import Pair
from domain.service.work import Work
from domain.store import preferences, settlements


@dataclass(frozen=True, slots=True)
class Payment:
    payer_id: int
    recipient_id: int
    amount: Money
    # "Record anyway": it may pass the guard, this once.
    excess_agreed: bool = False

    def step(self, to: State, act: Act, amount: Money | None = None) -> Step:
        return Step(to, act.actor_id, amount or self.amount, self.excess_agreed)


async def request(work: Work, act: Act, payment: Payment) -> Outcome[int]:
    async def write() -> int:
        pair = await _lock(work, act, payment, Role.RECIPIENT)
        standing = pair.open
        if standing and standing.state is State.MARKED_PAID:
            raise ClaimIsWaiting(payment.payer_id, payment.recipient_id)
        # A dispute already asks the payer for the money, and no edge leads back to a request.
        if standing and (standing.state is State.DISPUTED or standing.amount == payment.amount):
            return _restate(work, standing)
        step = payment.step(State.REQUESTED, act)
        return (await pair.move(standing or pair.new(payment.amount), step)).id

    return await once(work, act, ("request", payment), write)


async def claim(work: Work, act: Act, payment: Payment, clarify: Clarify) -> Outcome[int]:
    async def write() -> int:
        pair = await _lock(work, act, payment, Role.PAYER)
        standing, amount = pair.open, payment.amount
        waiting = standing if standing and standing.state is State.MARKED_PAID else None
        if waiting and waiting.amount == amount:
            return _restate(work, waiting)
        if counted := await already_counted(pair, amount, clarify):
            return _restate(work, counted)
        if waiting and clarify(Doubt.MORE_OR_CORRECTION, waiting) is Verdict.ANOTHER:
            amount += waiting.amount
        step = payment.step(State.MARKED_PAID, act, amount)
        return (await mark_paid(pair, standing or pair.new(amount), step)).id

    return await once(work, act, ("claim", payment), write)


async def receive(work: Work, act: Act, payment: Payment, clarify: Clarify) -> Outcome[int]:
    async def write() -> int:
        pair = await _lock(work, act, payment, Role.RECIPIENT)
        step = payment.step(State.CONFIRMED, act)
        for known in _claims(pair, payment.amount):
            if clarify(Doubt.THAT_CLAIM, known) is Verdict.SAME:
                return (await resolve(pair, known, step)).id
        if counted := await already_counted(pair, payment.amount, clarify):
            return _restate(work, counted)
        return (await pair.move(pair.new(payment.amount), step)).id

    return await once(work, act, ("receive", payment), write)


async def mark_paid(pair: Pair, before: Settlement, step: Step) -> Settlement:
    """Make the claim, and confirm it if the recipient has given a standing yes.

    That yes covers neither an excess nor a claim that the recipient has already seen.
    """
    if before.state is State.MARKED_PAID and step.amount in (None, before.amount):
        # Only a new amount replaces a hold, or a payer could keep one alive for ever.
        before.require_role({Role.PAYER}, step.actor_id, pair.work.roster)
        _restate(pair.work, before)
        return before
    claimed = await pair.move(before, step)
    is_fresh = before.state in (State.NEW, State.REQUESTED)
    if is_fresh and claimed.transfer and not claimed.transfer.excess_minor:
        chosen = await preferences.load(pair.work, [pair.recipient_id])
        if chosen[pair.recipient_id].autoconfirm:
            return await pair.move(
                claimed, Step(State.CONFIRMED, pair.recipient_id, automatic=True)
            )
    return claimed


async def resolve(pair: Pair, known: Settlement, step: Step) -> Settlement:
    """Confirm a waiting, disputed or expired claim with the amount that arrived."""
    arrived = step.amount or known.amount
    if known.state is State.EXPIRED:
        confirmed = await pair.move(pair.new(arrived), step)
        await pair.amend(known, late_receipt=LateReceipt.USED)
        return confirmed
    if known.state is State.MARKED_PAID and known.amount < arrived:
        # A hold captures no more than it holds, so the rest is a receipt of its own. That goes
        # first: if the guard refuses it, nothing has changed.
        rest = arrived - known.amount
        await pair.guard(known, arrived, step)
        await pair.move(pair.new(rest), Step(step.to, step.actor_id, rest, step.excess_agreed))
        return await pair.move(known, Step(step.to, step.actor_id))
    return await pair.move(known, step)


async def already_counted(pair: Pair, amount: Money, clarify: Clarify) -> Settlement | None:
    """The latest payment of this amount within the hold period, if it is the one meant."""
    since = pair.work.now - pair.work.timings.hold
    # Either may have been a guest when it was confirmed.
    payer_ids, recipient_ids = map(pair.work.roster.ids_of, (pair.payer_id, pair.recipient_id))
    alike = await settlements.confirmed_since(pair.work, payer_ids, recipient_ids, amount, since)
    if not alike:
        return None
    whole = replace(alike[-1], amount=amount)
    return whole if clarify(Doubt.ALREADY_COUNTED, whole) is Verdict.SAME else None


async def _lock(work: Work, act: Act, payment: Payment, role: Role) -> Pair:
    payment.amount.require_payable()
    pair = await Pair.lock(work, payment.payer_id, payment.recipient_id, payment.amount.currency)
    pair.new(payment.amount).require_role({role}, act.actor_id, work.roster)
    return pair


def _claims(pair: Pair, amount: Money) -> list[Settlement]:
    """The payer's claims that this amount may be, the likeliest first."""
    claims = [s for s in pair.unfinished.values() if s.state is not State.REQUESTED]
    return sorted(claims, key=lambda known: (known.amount != amount, -known.id))


def _restate(work: Work, settlement: Settlement) -> int:
    work.events.append(SettlementRestated(settlement))
    return settlement.id
