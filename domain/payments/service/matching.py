"""Matching a report of a payment against the payments and claims that are already known."""

from collections.abc import Sequence
from datetime import datetime
from enum import Enum, auto

from domain.core.model.money import Money
from domain.payments.model.matching import (
    AlreadyCounted,
    Clarify,
    CountedPayment,
    KnownClaim,
    PartlyCounted,
    PartnersClaim,
    Verdict,
    adding_up_to,
    with_amounts,
)
from domain.payments.model.settlements import LateReceipt, PaymentRepeated, Settlement, State
from domain.payments.service.pair import Pair
from domain.payments.store import history


class AmountSource(Enum):
    """Where a claim's amount comes from. It decides which payments the claim may repeat."""

    # The payer's own figure.
    STATED = auto()
    # A button for what was left to pay when the button was sent.
    WAS_LEFT = auto()
    # A button for what is left now. It allows for everything that the payer has reported.
    IS_LEFT = auto()


async def counted_lately(
    pair: Pair, amount: Money, source: AmountSource = AmountSource.STATED
) -> list[CountedPayment]:
    """The payments of the hold period that a new report of this amount may repeat."""
    since = pair.tx.now - pair.tx.timings.hold
    if source is not AmountSource.IS_LEFT:
        return await counted_since(pair, since, amount)
    alike = with_amounts(await pair.counted_since(since), {amount.minor})
    return [each for each in alike if not each.claimed_minor]


async def counted_since(pair: Pair, since: datetime, amount: Money) -> list[CountedPayment]:
    """The payments of that amount, or else several that it may be the sum of."""
    counted = await pair.counted_since(since)
    return with_amounts(counted, {amount.minor}) or adding_up_to(counted, amount.minor)


async def uncounted_part(pair: Pair, amount: Money, clarify: Clarify) -> Money:
    """What is left of a report that sums up counted payments and claims. Otherwise all of it."""
    claimed_minor = [claim.amount.minor for claim in pair.claims]
    rests_minor = {each for each in (*claimed_minor, sum(claimed_minor)) if 0 < each < amount.minor}
    if not rests_minor:
        return amount
    first_claimed_at = min(claim.claimed_at or claim.changed_at for claim in pair.claims)
    counted = await pair.counted_since(first_claimed_at - pair.tx.timings.hold)
    for rest_minor in sorted(rests_minor, reverse=True):
        rest = Money(rest_minor, amount.currency)
        if payments := adding_up_to(counted, (amount - rest).minor):
            part = AlreadyCounted(amount - rest, payments)
            if clarify(PartlyCounted(amount, part)) is Verdict.SAME:
                return rest
    return amount


async def counted_since_claim(pair: Pair, expired: Settlement) -> list[CountedPayment]:
    """The payments that an expired claim may have become, however long ago.

    It may have been reported again with any amount. But if the claim is exactly what is still
    owed, payments of other amounts must have been for the rest of the debt.
    """
    since = await pair.counted_since(expired.claimed_at or expired.changed_at)
    payable = await pair.payable()
    if since and expired.late_receipt is LateReceipt.AWAITED and payable == expired.amount:
        since = with_amounts(since, await history.claimed_minor(pair.tx, expired.id))
    return [*await counted_lately(pair, expired.amount), *since]


def already_counted(
    pair: Pair, amount: Money, candidates: Sequence[CountedPayment], clarify: Clarify
) -> CountedPayment | None:
    """The likeliest candidate, if the reporter says that the payment is among them."""
    by_entry = {payment.entry_id: payment for payment in candidates}
    payments = sorted(by_entry.values(), key=lambda each: (each.counted_at, each.entry_id))
    duplicate = AlreadyCounted(amount, payments)
    if not payments or clarify(duplicate) is Verdict.ANOTHER:
        return None
    likeliest = min(reversed(payments), key=lambda payment: payment.amount != amount)
    pair.tx.events.append(
        PaymentRepeated(likeliest.payer_id, likeliest.recipient_id, amount, likeliest.settlement_id)
    )
    return likeliest


async def which_claim(
    pair: Pair, claims: Sequence[Settlement], amount: Money, clarify: Clarify
) -> Settlement | None:
    """The claim that the recipient says has arrived. The likeliest is asked about first.

    An open claim that may include the amount comes first, since confirming it later would not
    ask about duplicates.
    """
    ordered = sorted(claims, key=lambda known: (known.amount != amount, -known.id))
    for newest in [known for known in ordered[1:] if known.is_open]:
        if amount.minor in await history.claimed_minor(pair.tx, newest.id):
            ordered.remove(newest)
            ordered.insert(0, newest)
    return first_meant(ordered, amount, clarify)


def first_meant(claims: Sequence[Settlement], amount: Money, clarify: Clarify) -> Settlement | None:
    return next((c for c in claims if clarify(KnownClaim(c, amount)) is Verdict.SAME), None)


def claims_within(
    pair: Pair, known: Settlement, arrived: Money, clarify: Clarify
) -> list[Settlement]:
    """The claims that make up what arrived, since partners may each have claimed a part."""
    within, rest = [known], arrived - known.amount
    for other in pair.open_claims:
        if other.id != known.id and rest.minor > 0 and first_meant([other], arrived, clarify):
            within.append(other)
            rest -= other.amount
    return within


async def claimed_beside(
    pair: Pair, known: Settlement | None, amount: Money, source: AmountSource, clarify: Clarify
) -> Settlement | None:
    """The wallet's open claim, other than `known`, that the payer says includes this payment."""
    for other in pair.open_claims:
        is_allowed_for = source is AmountSource.IS_LEFT and other.state is State.MARKED_PAID
        if (
            other != known
            and not is_allowed_for
            and amount.minor in await history.claimed_minor(pair.tx, other.id)
            and clarify(PartnersClaim(other, amount)) is Verdict.SAME
        ):
            return other
    return None


def rules_out_others(claim: Settlement, amount: Money) -> bool:
    """An open claim was checked for duplicates when it was made, so it is not checked again."""
    return claim.is_open and claim.amount == amount


async def repeated_claims(
    pair: Pair, added: Money, total: Money, source: AmountSource
) -> list[Settlement]:
    """The expired claims that a new one replaces. `added` is the new part of `total`.

    This only affects the amounts that are shown. A replaced claim can still be confirmed, after
    a question about duplicates.
    """
    if not (expired := pair.awaited):
        return []
    payable = await pair.payable()
    left_minor = payable.minor - sum(claim.amount.minor for claim in expired)
    if source is not AmountSource.STATED and added.minor <= left_minor:
        return []
    if alike := [claim for claim in expired if claim.amount == added]:
        return alike[-1:]
    held_minor = pair.own.transfer.amount.minor if pair.own and pair.own.transfer else 0
    return expired if total.minor >= payable.minor + held_minor else []
