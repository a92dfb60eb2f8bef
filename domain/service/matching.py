"""Matching a report of a payment against the payments and claims that are already known."""

from collections.abc import Sequence
from enum import Enum, auto

from domain.model.doubts import (
    AlreadyCounted,
    Clarify,
    CountedPayment,
    ThatClaim,
    Verdict,
    amounts_within,
    matching,
)
from domain.model.events import PaymentRepeated
from domain.model.money import Money
from domain.model.settlements import LateReceipt, Settlement
from domain.service.pair import Pair
from domain.store import payment_history


class Basis(Enum):
    """Where the amount of a claim comes from, which says what the claim may repeat."""

    # The payer's own figure.
    STATED = auto()
    # A button for what was left to pay when it was drawn.
    WAS_LEFT = auto()
    # A button for what is left now. It allows for everything that the payer has reported.
    IS_LEFT = auto()


async def counted_lately(
    pair: Pair, amount: Money, basis: Basis = Basis.STATED
) -> list[CountedPayment]:
    """The payments of the hold period that a new report of this amount may repeat."""
    lately = await pair.counted_since(pair.work.now - pair.work.timings.hold)
    alike = matching(lately, {amount.minor})
    return [each for each in alike if not (basis is Basis.IS_LEFT and each.claimed_minor)]


async def counted_since_request(
    pair: Pair, request: Settlement, amount: Money
) -> list[CountedPayment]:
    return matching(await pair.counted_since(request.turn_since), {amount.minor})


async def counted_since_claim(pair: Pair, expired: Settlement) -> list[CountedPayment]:
    """The payments that an expired claim may have become, however long ago.

    It may have been reported again with any amount. Only where it is exactly what is still
    missing are payments of other amounts known to be the rest of the debt.
    """
    since = await pair.counted_since(expired.claimed_at or expired.changed_at)
    payable = (await pair.positions()).payable(pair.payer_id, pair.recipient_id)
    if since and expired.late_receipt is LateReceipt.AWAITED and payable == expired.amount:
        claimed_minor = await payment_history.claimed_minor(pair.work, expired.id)
        since = matching(since, amounts_within(claimed_minor))
    return [*await counted_lately(pair, expired.amount), *since]


def is_counted(
    pair: Pair, amount: Money, candidates: Sequence[CountedPayment], clarify: Clarify
) -> CountedPayment | None:
    """The likeliest candidate, if the reporter says that the payment is among them."""
    by_entry = {payment.entry_id: payment for payment in candidates}
    payments = sorted(by_entry.values(), key=lambda each: (each.counted_at, each.entry_id))
    doubt = AlreadyCounted(pair.payer_id, pair.recipient_id, amount, payments)
    if not payments or clarify(doubt) is Verdict.ANOTHER:
        return None
    likeliest = min(reversed(payments), key=lambda payment: payment.amount != amount)
    pair.work.events.append(
        PaymentRepeated(pair.payer_id, pair.recipient_id, amount, likeliest.settlement_id)
    )
    return likeliest


def which_claim(claims: Sequence[Settlement], amount: Money, clarify: Clarify) -> Settlement | None:
    """The claim that the recipient says has arrived. The likeliest is asked about first."""
    for claim in sorted(claims, key=lambda known: (known.amount != amount, -known.id)):
        if clarify(ThatClaim(claim, amount)) is Verdict.SAME:
            return claim
    return None


async def repeated_claims(pair: Pair, added: Money, total: Money, basis: Basis) -> list[Settlement]:
    """The expired claims that a new one takes the place of. `added` is what is new in `total`.

    This only decides which figure the screens show. An expired claim keeps its button, and asks
    before it counts.
    """
    if not (expired := pair.awaited):
        return []
    payable = (await pair.positions()).payable(pair.payer_id, pair.recipient_id)
    left_minor = payable.minor - sum(claim.amount.minor for claim in expired)
    if basis is not Basis.STATED and added.minor <= left_minor:
        return []
    if alike := [claim for claim in expired if claim.amount == added]:
        return alike[-1:]
    held_minor = pair.open.transfer.amount.minor if pair.open and pair.open.transfer else 0
    return expired if total.minor >= payable.minor + held_minor else []
