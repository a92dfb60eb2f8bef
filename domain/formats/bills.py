"""The row that most apps keep: one payer, and sharers with weights."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import partial
from operator import attrgetter

from domain.formats.fingerprints import Fingerprints
from domain.formats.rounding import round_together
from domain.model import limits
from domain.model.history import (
    AdjustmentRow,
    ExpenseRow,
    History,
    PaymentRow,
    Row,
    SkippedRow,
    SkipReason,
    Source,
)
from domain.model.money import Currency, Money
from domain.model.refusals.files import BadValue, ContentTooLarge, Field

Weights = Mapping[int, Decimal | int]


@dataclass(frozen=True, slots=True)
class Bill:
    number: int
    day: date
    title: str
    category: str | None
    amount: Money
    payer: int
    weights: Weights
    is_payment: bool


def history_of(
    source: Source,
    people: Sequence[str],
    bills: Sequence[Bill],
    skipped: Iterable[SkippedRow] = (),
) -> History:
    """Bills of one day must come in the order they were made."""
    zeros = [SkippedRow(bill.number, SkipReason.ZERO) for bill in bills if not bill.amount.minor]
    bills = sorted((bill for bill in bills if bill.amount.minor), key=attrgetter("day"))
    # "Everyone" is one word in a file, but a share for each person.
    if sum(len(bill.weights) for bill in bills) > limits.IMPORT_SHARES:
        raise ContentTooLarge
    fingerprints = Fingerprints(people)
    rows = []
    for bill, shares in zip(bills, round_together(_exact_shares(bills)), strict=True):
        if row := _row(bill, shares, fingerprints):
            rows.append(row)
        else:
            zeros.append(SkippedRow(bill.number, SkipReason.ZERO))
    all_skipped = sorted([*skipped, *zeros], key=attrgetter("number"))
    return History(source, tuple(people), tuple(rows), tuple(all_skipped))


def _exact_shares(bills: Iterable[Bill]) -> Iterator[tuple[Currency, dict[int, Fraction]]]:
    for bill in bills:
        # Weights have at most nine decimals, and whole numbers are much quicker than fractions.
        weights = {person: int(weight * 10**9) for person, weight in bill.weights.items()}
        if not (total := sum(weights.values())):
            raise BadValue(bill.number, Field.SHARERS, "")
        minor = bill.amount.minor
        yield bill.amount.currency, {p: Fraction(minor * w, total) for p, w in weights.items() if w}


def _row(bill: Bill, shares: Mapping[int, int], fingerprints: Fingerprints) -> Row | None:
    """None for a repayment to oneself."""
    fingerprint = partial(fingerprints.next, bill.day, bill.title, bill.amount, [bill.payer])
    if not bill.is_payment:
        return ExpenseRow(
            number=bill.number,
            fingerprint=fingerprint(),
            day=bill.day,
            title=bill.title,
            category=bill.category,
            amount=bill.amount,
            paid={bill.payer: bill.amount.minor},
            shares=shares,
        )
    nets = {person: -share for person, share in shares.items() if share and person != bill.payer}
    if not nets:
        return None
    nets[bill.payer] = -sum(nets.values())
    return transfer_row(
        bill.number, fingerprint(shares), bill.day, bill.title, bill.amount.currency, nets
    )


def transfer_row(
    number: int,
    fingerprint: str,
    day: date,
    title: str,
    currency: Currency,
    nets: Mapping[int, int],
    *,
    may_be_payment: bool = True,
) -> PaymentRow | AdjustmentRow:
    """A row that is not spending. It is a payment if it is between two people."""
    amount = Money(sum(net for net in nets.values() if net > 0), currency)
    if may_be_payment and len(nets) == 2:
        recipient, payer = sorted(nets, key=nets.__getitem__)
        return PaymentRow(
            number=number,
            fingerprint=fingerprint,
            day=day,
            title=title,
            amount=amount,
            payer=payer,
            recipient=recipient,
        )
    return AdjustmentRow(
        number=number, fingerprint=fingerprint, day=day, title=title, amount=amount, nets=nets
    )
