"""The row that most files keep: an amount, with weights for who paid it and who shares it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import partial
from operator import attrgetter

from domain.core.model import limits
from domain.core.model.money import Currency, Money
from domain.expenses.model.splits import round_fairly
from domain.files.formats.fingerprints import Fingerprints
from domain.files.formats.rounding import round_together
from domain.files.model.history import (
    AdjustmentRow,
    ExpenseRow,
    History,
    PaymentRow,
    Row,
    SkippedRow,
    SkipReason,
    Source,
)
from domain.files.model.refusals import BadValue, ContentTooLarge, Field

Weights = Mapping[int, Decimal | Fraction | int]


@dataclass(frozen=True, slots=True)
class Bill:
    number: int
    day: date
    title: str
    category: str | None
    amount: Money
    payers: Weights
    weights: Weights
    is_payment: bool
    # Where `day` is partly assumed, what the file gives of it, so that the row is known again.
    written_day: date | None = None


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
        if not any(bill.weights.values()):
            raise BadValue(bill.number, Field.SHARERS, "")
        yield bill.amount.currency, _in_proportion(bill.amount.minor, bill.weights)


def _in_proportion(minor: int, weights: Weights) -> dict[int, Fraction]:
    # Whole numbers are much quicker than fractions.
    ratios = {person: weight.as_integer_ratio() for person, weight in weights.items() if weight}
    common = math.lcm(*(below for _, below in ratios.values()))
    whole = {person: above * common // below for person, (above, below) in ratios.items()}
    total = sum(whole.values())
    return {person: Fraction(minor * weight, total) for person, weight in whole.items()}


def _paid(bill: Bill) -> dict[int, int]:
    if len(bill.payers) == 1:
        return dict.fromkeys(bill.payers, bill.amount.minor)
    rounded = round_fairly(_in_proportion(bill.amount.minor, bill.payers), {})
    return {person: share.minor for person, share in rounded.items() if share.minor}


def _row(bill: Bill, shares: Mapping[int, int], fingerprints: Fingerprints) -> Row | None:
    """None for a repayment to oneself."""
    paid = _paid(bill)
    fingerprint = partial(
        fingerprints.next, bill.written_day or bill.day, bill.title, bill.amount, paid
    )
    if not bill.is_payment:
        return ExpenseRow(
            number=bill.number,
            fingerprint=fingerprint(),
            day=bill.day,
            title=bill.title,
            category=bill.category,
            amount=bill.amount,
            paid=paid,
            shares=shares,
        )
    moved = ((person, paid.get(person, 0) - shares.get(person, 0)) for person in {**shares, **paid})
    if not (nets := {person: net for person, net in moved if net}):
        return None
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
