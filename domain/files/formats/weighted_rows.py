"""The row that most files keep: an amount, with weights for who paid it and who shares it.

The apps keep fractions of a cent and round only the nets, so a whole history is rounded together.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from domain.core.model import limits
from domain.core.model.money import Currency, Money
from domain.expenses.model.splits import NANOS_PER_MINOR, round_fairly
from domain.files.model.fingerprints import Fingerprints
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

_SWEEPS = 3
# Each share's carry is cut to whole nanos, so a tie is only nearly one.
_WORTH_MOVING_NANOS = NANOS_PER_MINOR + NANOS_PER_MINOR // 1000


Weights = Mapping[int, Decimal | Fraction | int]


@dataclass(frozen=True, slots=True)
class WeightedRow:
    number: int
    day: date
    title: str
    category: str | None
    amount: Money
    payers: Weights
    weights: Weights
    is_payment: bool
    # The day without what was assumed of it, so that the row's fingerprint stays the same.
    written_day: date | None = None


def history_of(
    source: Source,
    people: Sequence[str],
    bills: Sequence[WeightedRow],
    skipped: Iterable[SkippedRow] = (),
) -> History:
    """Rows of one day must come in the order they were made."""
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


def _exact_shares(bills: Iterable[WeightedRow]) -> Iterator[tuple[Currency, dict[int, Fraction]]]:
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


def _paid(bill: WeightedRow) -> dict[int, int]:
    if len(bill.payers) == 1:
        return dict.fromkeys(bill.payers, bill.amount.minor)
    rounded = round_fairly(_in_proportion(bill.amount.minor, bill.payers), {})
    return {person: share.minor for person, share in rounded.items() if share.minor}


def _row(bill: WeightedRow, shares: Mapping[int, int], fingerprints: Fingerprints) -> Row | None:
    """None for a repayment to oneself."""
    paid = _paid(bill)
    fingerprint = partial(
        fingerprints.next, bill.written_day or bill.day, bill.title, bill.amount, paid
    )
    if not bill.is_payment:
        facts = bill.day, bill.title, bill.amount, bill.category
        return ExpenseRow(*facts, paid, shares, number=bill.number, fingerprint=fingerprint())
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
            day, title, amount, payer, recipient, number=number, fingerprint=fingerprint
        )
    return AdjustmentRow(day, title, amount, nets, number=number, fingerprint=fingerprint)


class _Rounded(NamedTuple):
    minor: dict[int, int]
    up: list[int]
    down: list[int]
    carry_nanos: Counter[int]


def round_together(
    rows: Iterable[tuple[Currency, Mapping[int, Fraction]]],
) -> list[dict[int, int]]:
    """Round each part up or down. A row keeps its sum, and a person's sum stays near exact."""
    carries: defaultdict[Currency, Counter[int]] = defaultdict(Counter)
    results = []
    inexact = []
    for currency, exact in rows:
        carry = carries[currency]
        shares = round_fairly(exact, carry)
        results.append({person: share.minor for person, share in shares.items()})
        cuts = {p: s.rounded_down_nanos for p, s in shares.items() if s.rounded_down_nanos}
        if cuts:
            carry.update(cuts)
            up = [person for person, cut in cuts.items() if cut < 0]
            down = [person for person, cut in cuts.items() if cut > 0]
            inexact.append(_Rounded(results[-1], up, down, carry))

    # The carry cannot see later rows, so it can end a cent from what the app shows.
    for _ in range(_SWEEPS):
        if not sum(_move_spare_unit(row) for row in reversed(inexact)):
            break
    return results


def _move_spare_unit(row: _Rounded) -> bool:
    carry = row.carry_nanos
    if not (row.up and row.down):
        return False
    giver, taker = min(row.up, key=carry.__getitem__), max(row.down, key=carry.__getitem__)
    if carry[taker] - carry[giver] < _WORTH_MOVING_NANOS:
        return False
    row.up[row.up.index(giver)], row.down[row.down.index(taker)] = taker, giver
    row.minor[giver] -= 1
    row.minor[taker] += 1
    carry[giver] += NANOS_PER_MINOR
    carry[taker] -= NANOS_PER_MINOR
    return True
