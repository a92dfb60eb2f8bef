"""A reported payment may be one that is already known. Only its reporter can say."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from itertools import accumulate, groupby

from domain.core.model.money import Money
from domain.payments.model.settlements import Settlement


@dataclass(frozen=True, slots=True)
class CountedPayment:
    """A payment in the ledger that has not been undone. An imported one has no settlement."""

    entry_id: int
    settlement_id: int | None
    version: int
    payer_id: int
    recipient_id: int
    amount: Money
    counted_at: datetime
    # The amounts by which its payer has reported it, or a part of it.
    claimed_minor: Collection[int] = ()
    is_for_a_line: bool = False


@dataclass(frozen=True, slots=True)
class AlreadyCounted:
    """The report may repeat one of `payments`, which are oldest first."""

    amount: Money
    payments: Sequence[CountedPayment]


@dataclass(frozen=True, slots=True)
class PartlyCounted:
    """The reported amount may be a sum that includes `part`."""

    amount: Money
    part: AlreadyCounted


@dataclass(frozen=True, slots=True)
class KnownClaim:
    """What arrived may be the payer's claim that is waiting, disputed or expired."""

    claim: Settlement
    amount: Money


@dataclass(frozen=True, slots=True)
class MoreOrCorrection:
    """A claim of the payer's wallet is open, with another amount."""

    claim: Settlement
    reporter_id: int


@dataclass(frozen=True, slots=True)
class PartnersClaim:
    """What the payer reports may be inside another of their wallet's open claims."""

    claim: Settlement
    amount: Money


PossibleDuplicate = AlreadyCounted | PartlyCounted | KnownClaim | MoreOrCorrection | PartnersClaim


class Verdict(StrEnum):
    SAME = "same"
    ANOTHER = "another"


# Returns the reporter's answer, or raises in order to ask, which rolls the transaction back.
Clarify = Callable[[PossibleDuplicate], Verdict]


def with_amounts(
    payments: Sequence[CountedPayment], amounts_minor: set[int]
) -> list[CountedPayment]:
    """The payments that a report of one of these amounts may mean.

    A claim and what arrived on top of it are counted at one moment, and match as one payment.
    So do lines that were paid one after another, since one transfer often covers several.
    """
    found, of_lines = [], [payment for payment in payments if payment.is_for_a_line]
    for start in range(len(of_lines)):
        sums = accumulate(payment.amount.minor for payment in of_lines[start:])
        for end, total in enumerate(sums, start + 1):
            found += of_lines[start:end] if total in amounts_minor else []
    for _, at_once in groupby(payments, key=lambda payment: payment.counted_at):
        together = list(at_once)
        is_their_sum = sum(payment.amount.minor for payment in together) in amounts_minor
        found += [
            payment
            for payment in together
            if is_their_sum or amounts_minor & {payment.amount.minor, *payment.claimed_minor}
        ]
    return [payment for payment in payments if payment in found]


def adding_up_to(payments: Sequence[CountedPayment], total_minor: int) -> list[CountedPayment]:
    """The latest payments in a row that come to this total.

    People add up what was paid over some time. Among all subsets, one would often fit by chance.
    """
    moments = [list(at_once) for _, at_once in groupby(payments, key=lambda p: p.counted_at)]
    sums = list(accumulate((sum(p.amount.minor for p in each) for each in moments), initial=0))
    places = {so_far: at for at, so_far in enumerate(sums)}
    for end in range(len(moments), 0, -1):
        if (start := places.get(sums[end] - total_minor)) is not None:
            return [payment for each in moments[start:end] for payment in each]
    return []
