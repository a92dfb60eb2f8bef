"""Requesting a payment, claiming to have paid, and reporting a receipt.

Each returns the id of the payment's settlement, or None if it repeats an imported payment.
"""

from dataclasses import dataclass, replace

from domain.core.model import rights
from domain.core.model.actors import Actor, Right
from domain.core.model.ledger import Kind
from domain.core.model.members import Roster
from domain.core.model.money import Money
from domain.core.service.idempotency import idempotent
from domain.core.service.transaction import GroupTransaction, all_or_nothing
from domain.core.service.use_cases import use_case
from domain.payments.model.defaults import PaymentDefaults, Purpose
from domain.payments.model.matching import AlreadyCounted, Clarify, MoreOrCorrection, Verdict
from domain.payments.model.refusals import ClaimIsWaiting, OverGuard
from domain.payments.model.settlements import (
    LateReceipt,
    Settlement,
    SettlementRestated,
    State,
    Step,
)
from domain.payments.service import matching
from domain.payments.service.matching import AmountSource
from domain.payments.service.pair import Pair, sides_of
from domain.payments.store import history, wallets
from domain.people.store import settings


@dataclass(frozen=True, slots=True)
class Payment:
    payer_id: int
    recipient_id: int
    amount: Money
    # "Record anyway": it may exceed the guard, this once.
    excess_agreed: bool = False

    def between_adults(self, roster: Roster) -> "Payment":
        """A guest in a wallet is not asked for money, and is paid through its adults."""
        payer_id, recipient_id = map(roster.adult_id, (self.payer_id, self.recipient_id))
        return replace(self, payer_id=payer_id, recipient_id=recipient_id)

    def step(self, to: State, actor: Actor) -> Step:
        return Step(to, actor.member_id, self.amount, self.excess_agreed)


@dataclass(frozen=True, slots=True)
class Attempt:
    """The terms of a step on a known payment. With no amount, the payment keeps its own."""

    amount: Money | None = None
    excess_agreed: bool = False

    def step(self, to: State, actor: Actor, default: Money | None = None) -> Step:
        return Step(to, actor.member_id, self.amount or default, self.excess_agreed)

    def applied_to(self, payment: Payment) -> Payment:
        amount = self.amount or payment.amount
        return replace(payment, amount=amount, excess_agreed=self.excess_agreed)


@use_case(rights.ACT_AS_RECIPIENT)
@idempotent("request")
async def request(tx: GroupTransaction, actor: Actor, payment: Payment) -> int:
    pair = await _lock(tx, actor, payment.between_adults(tx.roster), rights.ACT_AS_RECIPIENT)
    known = pair.open
    if pair.waiting:
        raise ClaimIsWaiting(payment.payer_id, payment.recipient_id)
    # A dispute already asks the payer for the money, and no edge leads back to a request.
    if known and (known.state is State.DISPUTED or known.amount == payment.amount):
        return restate(tx, known)
    step = payment.step(State.REQUESTED, actor)
    return (await pair.move(known or pair.new(payment.amount), step)).id


@use_case(rights.ACT_AS_PAYER)
@idempotent("claim")
async def claim(
    tx: GroupTransaction,
    actor: Actor,
    payment: Payment,
    *,
    clarify: Clarify,
    source: AmountSource = AmountSource.STATED,
) -> int | None:
    pair = await _lock(tx, actor, payment.between_adults(tx.roster), rights.ACT_AS_PAYER)
    if source is not AmountSource.IS_LEFT:
        payment = await _uncounted_part(pair, payment, clarify)
    amount = payment.amount
    if same := next((each for each in pair.waiting if each.amount == amount), None):
        return restate(tx, same)
    if sum(each.amount.minor for each in pair.waiting) == amount.minor:
        return [restate(tx, each) for each in pair.waiting][-1]
    alike = await matching.counted_lately(pair, amount, source)
    if counted := matching.already_counted(pair, amount, alike, clarify):
        return counted.settlement_id
    step, known = payment.step(State.MARKED_PAID, actor), pair.open
    if same := await matching.claimed_beside(pair, known, amount, source, clarify):
        return restate(tx, same)
    # A new amount corrects the payer's own disputed claim, but need not be about a partner's.
    is_in_doubt = known in pair.waiting or (known in pair.open_claims and known != pair.own)
    if (
        known
        and is_in_doubt
        and known.amount != amount
        and clarify(MoreOrCorrection(known, pair.payer_id)) is Verdict.ANOTHER
    ):
        return (await claim_more(pair, amount, step, source)).id
    repeated = await matching.repeated_claims(pair, amount, amount, source)
    return (await mark_paid(pair, known or pair.new(amount), step, repeated)).id


@use_case(rights.ACT_AS_RECIPIENT)
@idempotent("receive")
async def receive(
    tx: GroupTransaction, actor: Actor, payment: Payment, *, clarify: Clarify
) -> int | None:
    pair = await _lock(tx, actor, payment, rights.ACT_AS_RECIPIENT)
    payment = await _uncounted_part(pair, payment, clarify)
    amount, alike = payment.amount, []
    known = await matching.which_claim(pair, pair.claims, amount, clarify)
    if known is None:
        alike = await matching.counted_lately(pair, amount)
    elif not matching.rules_out_others(known, amount):
        alike = await matching.counted_since(pair, known.claimed_at or known.turn_since, amount)
    if counted := matching.already_counted(pair, amount, alike, clarify):
        if known and known.amount == amount:
            await pair.close_expired(known, counted.settlement_id)
        return counted.settlement_id
    step = payment.step(State.CONFIRMED, actor)
    if known:
        return (await resolve_all(pair, known, step, clarify)).id
    return (await _new_receipt(pair, amount, step)).id


async def possibly_acknowledged(
    tx: GroupTransaction, defaults: PaymentDefaults, payment: Payment
) -> AlreadyCounted | None:
    """The other party's recent reports, which a command with no amount may only acknowledge.

    They matter only if the default amount would count at once, and matches no open card.
    """
    parties = payment.payer_id, payment.recipient_id
    is_receipt = defaults.purpose is Purpose.RECEIVE
    counts_at_once = is_receipt or (
        defaults.purpose is Purpose.PAY and await _has_autoconfirm(tx, payment.recipient_id)
    )
    matches_a_card = any(s.amount == payment.amount for s in defaults.balances.between(*parties))
    if matches_a_card or not counts_at_once:
        return None
    currency, since = payment.amount.currency, tx.now - tx.timings.hold
    counted = await history.counted_since(tx, *sides_of(tx.roster, *parties), currency, since)
    theirs = [each for each in counted if bool(each.claimed_minor) == is_receipt]
    return AlreadyCounted(payment.amount, theirs) if theirs else None


async def claim_more(pair: Pair, added: Money, step: Step, source: AmountSource) -> Settlement:
    """On top of a waiting claim. Beside a partner's it stands alone, so postings stay personal."""
    own, total = pair.own, added
    if own and own.state is State.MARKED_PAID:
        total += own.amount
        step = replace(step, added=added)
    repeated = await matching.repeated_claims(pair, added, total, source)
    return await mark_paid(pair, own or pair.new(total), replace(step, amount=total), repeated)


async def mark_paid(
    pair: Pair, before: Settlement, step: Step, repeated: list[Settlement]
) -> Settlement:
    """Make the claim in place of the `repeated` ones, and apply autoconfirm."""
    if before.state is State.REQUESTED and not pair.own:
        # The request named a partner, but the postings belong to those who paid and were paid.
        # The guard goes first, so that a refusal changes nothing.
        await pair.guard(before, step.amount or before.amount, step)
        before = await wallets.readdress(pair.tx, before, pair.payer_id, pair.recipient_id)
    claimed = await pair.move(before, step)
    for expired in repeated:
        await pair.amend(expired, late_receipt=LateReceipt.OFFERED, successor_id=claimed.id)
    is_unseen = before.state in (State.NEW, State.REQUESTED) and not repeated
    if is_unseen and await _may_autoconfirm(pair, claimed):
        return await pair.move(claimed, Step(State.CONFIRMED, claimed.recipient_id, automatic=True))
    return claimed


async def resolve_all(pair: Pair, known: Settlement, step: Step, clarify: Clarify) -> Settlement:
    """Also the partners' claims that the amount covers. The last takes the difference."""
    arrived = step.amount or known.amount
    *whole, last = matching.claims_within(pair, known, arrived, clarify)
    if not whole:
        return await resolve(pair, known, step)
    rest = arrived
    try:
        async with all_or_nothing(pair.tx):
            for each in whole:
                await resolve(pair, each, replace(step, amount=each.amount))
                rest -= each.amount
            return await resolve(pair, last, replace(step, amount=rest))
    except OverGuard as over:
        # Its choices answer the whole report.
        over.amount, over.fits = arrived, over.fits + (arrived - rest)
        raise


async def resolve(pair: Pair, known: Settlement, step: Step) -> Settlement:
    """Confirm a waiting, disputed or expired claim with the amount that arrived."""
    arrived = step.amount or known.amount
    if known.state is State.EXPIRED:
        confirmed = await _new_receipt(pair, arrived, step)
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
    """Subtract received or forgiven money from the open request, so it is not asked for again.

    A request for exactly what is still owed must be for other money, and stays.
    """
    asked = next((s for s in pair.unfinished.values() if s.state is State.REQUESTED), None)
    if asked is None:
        return
    payable = await pair.payable()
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


async def _uncounted_part(pair: Pair, payment: Payment, clarify: Clarify) -> Payment:
    return replace(payment, amount=await matching.uncounted_part(pair, payment.amount, clarify))


async def _new_receipt(pair: Pair, amount: Money, step: Step) -> Settlement:
    confirmed = await pair.move(pair.new(amount), step)
    await reduce_request(pair, amount, step.actor_id, Kind.PAYMENT)
    return confirmed


async def _may_autoconfirm(pair: Pair, claimed: Settlement) -> bool:
    """Not beyond the guard, and not while the recipient contests one of the payer's claims."""
    if claimed.transfer is None or claimed.transfer.excess_minor:
        return False
    is_on = await _has_autoconfirm(pair.tx, claimed.recipient_id)
    return is_on and not await pair.is_contested(claimed.amount)


async def _has_autoconfirm(tx: GroupTransaction, member_id: int) -> bool:
    return (await settings.load_preferences(tx, [member_id]))[member_id].autoconfirm


async def _lock(tx: GroupTransaction, actor: Actor, payment: Payment, right: Right) -> Pair:
    payment.amount.require_payable()
    pair = await Pair.lock(tx, payment.payer_id, payment.recipient_id, payment.amount.currency)
    pair.require_two_wallets()
    pair.new(payment.amount).require_right(right, actor, tx.roster)
    return pair
