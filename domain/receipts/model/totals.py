"""Ranking the amounts that may be the total, by their words and by what bears them out."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

from domain.receipts.model.charges import charges_on, sums_of
from domain.receipts.model.items import Itemisation, Itemiser
from domain.receipts.model.lines import Kind, Line, prints_cents

_LABEL_POINTS = {
    Kind.DUE: 4.5,
    Kind.TOTAL: 3.5,
    Kind.CARD: 2.5,
    Kind.AMOUNT: 1.5,
    Kind.SUBTOTAL: 1.5,
    Kind.CASH: 0.5,
}
_FINAL = (Kind.TOTAL, Kind.DUE, Kind.CARD)
_PARTIAL = (Kind.NET, Kind.SUBTOTAL, Kind.AMOUNT, Kind.TOTAL, Kind.DUE)
_NEVER = (Kind.IGNORED, Kind.CHANGE, Kind.TIP, Kind.DISCOUNT, Kind.ROUNDING)
_MOST_ROUNDING = Decimal("0.05")
_MOST_CANDIDATES = 80
_MOST_SUMS = 12
_LOOSE_DASH = re.compile(r"- \D{0,2}\d")


@dataclass(frozen=True, slots=True)
class Candidate:
    value: Decimal
    # The lines that show it.
    places: tuple[int, ...]
    # Of the lines that end with it.
    kinds: frozenset[Kind]
    itemisation: Itemisation | None
    is_borne_out: bool
    # Whether charges lead from it to a later total.
    is_partial: bool
    is_refund: bool
    points: float

    @property
    def signed(self) -> Decimal:
        return -self.value if self.is_refund else self.value

    @property
    def is_named(self) -> bool:
        return bool(self.kinds & _LABEL_POINTS.keys())


def ranked_totals(lines: Sequence[Line], itemiser: Itemiser) -> list[Candidate]:
    places = _places(lines)
    values = sorted(places, reverse=True)[:_MOST_CANDIDATES]
    steps, paid = _steps(lines), _cash_kept(lines)
    candidates = []
    for value in values:
        shown = tuple(dict.fromkeys(places[value]))
        ending = [lines[at] for at in shown if abs(lines[at].value) == value]
        kinds = frozenset(line.kind for line in ending if not _is_table_row(line))
        itemisation = itemiser.adding_up_to(value, shown[-1])
        evidence = (
            0 if not itemisation else 3 if len(itemisation.items) > 1 else 1.5,
            2.5 * any(later == value for _, later in steps),
            3 * (value in paid),
            2 * (Kind.CARD in kinds and bool(kinds & {*_PARTIAL})),
            1.5 * _is_net_and_tax(value, lines),
        )
        # Among prices with cents, a bare number is more likely a count or a code.
        is_odd = prints_cents(lines) and not any(lines[at].has_cents for at in shown)
        if is_odd and not any(evidence) and not kinds & {Kind.TOTAL, Kind.DUE}:
            continue
        is_partial = any(earlier == value for earlier, _ in steps)
        label = max((_LABEL_POINTS.get(kind, 0) for kind in kinds), default=0)
        # Of two amounts with the same support, the larger is more often the total.
        size = 1.5 * sum(other < value for other in values) / len(values)
        points = (label / 2 if is_odd else label + size) + sum(evidence) + 0.3 * min(len(shown), 4)
        points *= 0.3 if is_partial else 1
        is_refund = _is_refund(ending, has_items=bool(itemisation))
        candidates.append(
            Candidate(
                value, shown, kinds, itemisation, any(evidence), is_partial, is_refund, points
            )
        )
    return sorted(candidates, key=lambda candidate: -candidate.points)


def _is_refund(ending: Sequence[Line], *, has_items: bool) -> bool:
    """Whether the lines that end with an amount print it as money given back."""
    totals = [line for line in ending if line.kind in (Kind.TOTAL, Kind.DUE)]
    if has_items:
        # Below items that add up, a till may print the payment with a minus sign, and the dash
        # of `Total - 20.00` only parts the two.
        ending = [line for line in totals if not _LOOSE_DASH.search(line.text)]
    deciding = [line for line in ending if line in totals] or ending
    return bool(deciding) and all(line.value < 0 for line in deciding)


def _places(lines: Sequence[Line]) -> dict[Decimal, list[int]]:
    places: defaultdict[Decimal, list[int]] = defaultdict(list)
    for at, line in enumerate(lines):
        for amount in line.amounts:
            may_be_bare = amount is line.price and line.kind in _LABEL_POINTS
            if amount.value and line.kind not in _NEVER and (amount.has_cents or may_be_bare):
                places[abs(amount.value)].append(at)
    return places


def is_sure(ranked: Sequence[Candidate], lines: Sequence[Line]) -> bool:
    """Whether the first is called the total and borne out, and nothing speaks against it."""
    best, *others = ranked
    if best.is_refund or best.is_partial or not best.is_borne_out or not best.kinds & {*_FINAL}:
        return False
    named = [at for at in best.places if lines[at].kind in _FINAL]
    has_minus = any(lines[at].value < 0 and lines[at].kind is not Kind.CARD for at in named)
    if has_minus or any(_is_rival(other, best, named[-1], lines) for other in others):
        return False
    paid = _cash_kept(lines)
    is_added_up = best.value in paid or best.itemisation
    if not is_added_up and (paid or _is_only_near(best, others, lines)):
        return False
    # A charge below the last total may have been paid on top of it.
    changes = (Kind.TIP, Kind.SERVICE, Kind.ROUNDING, Kind.DISCOUNT)
    is_settled = best.value in paid or Kind.CARD in best.kinds
    return is_settled or not any(line.kind in changes and line.value for line in lines[named[-1] :])


def _is_only_near(best: Candidate, others: Sequence[Candidate], lines: Sequence[Line]) -> bool:
    """A misread last digit looks like rounding, unless the sum is repeated or that is printed."""
    printed = {abs(line.value) for line in lines if line.kind is Kind.ROUNDING}
    return len(best.places) == 1 and any(
        _is_rounded(other.value, best.value) and abs(best.value - other.value) not in printed
        for other in others
        if other.is_partial
    )


def _is_rival(other: Candidate, best: Candidate, last: int, lines: Sequence[Line]) -> bool:
    """Whether another amount is also called the total, and the arithmetic does not explain it."""
    items = best.itemisation.places if best.itemisation else ()
    for at in set(other.places) - set(items):
        line = lines[at]
        if line.kind in _FINAL and abs(line.value) == other.value and not _is_table_row(line):
            is_later = at > last and other.value > best.value / 2 and "net" not in line.labels
            if line.kind is Kind.CARD or is_later or other.value > best.value:
                return not other.is_partial
    return False


def _is_table_row(line: Line) -> bool:
    """The row that sums a tax table is called a total too, but it ends with the tax."""
    values = [abs(amount.value) for amount in line.amounts if amount.has_cents]
    return len(values) > 1 and values[-1] < max(values) / 3


def _steps(lines: Sequence[Line]) -> set[tuple[Decimal, Decimal]]:
    """The pairs of sums in which what is printed leads from the earlier to the later."""
    steps = set()
    priced = [at for at, line in enumerate(lines) if line.value and not _is_table_row(line)]
    sums = [at for at in priced if lines[at].kind in _PARTIAL][-_MOST_SUMS:]
    for start in sums:
        earlier = lines[start].value
        added = sums_of(charges_on(lines[start:]))
        for end in (at for at in priced if at > start and lines[at].kind not in _NEVER):
            later, kind = abs(lines[end].value), lines[end].kind
            change = later - earlier
            if kind in (*_FINAL, Kind.AMOUNT):
                # Each rate of tax, or each guest, may have a total of its own.
                parts = (lines[at].value for at in sums if at < end and at != start)
                is_joined = kind is not Kind.AMOUNT and change != earlier and change in parts
                charged = added if change > 0 else sums_of(charges_on(lines[start:end]))
                follows = _is_rounded(earlier, later) or is_joined or change in charged
            else:
                # The total's word may be misread.
                follows = kind is Kind.PLAIN and change > _MOST_ROUNDING and change in added
            if change and follows:
                steps.add((earlier, later))
    return steps


def _is_rounded(exact: Decimal, printed: Decimal) -> bool:
    """With one decimal, it has more likely lost its last digit."""
    is_near = abs(printed - exact) < _MOST_ROUNDING and printed % _MOST_ROUNDING == 0
    return is_near and printed.as_tuple().exponent != -1


def _cash_kept(lines: Sequence[Line]) -> set[Decimal]:
    given = {abs(line.value) for line in lines if line.kind is Kind.CASH and line.value}
    change = {abs(line.value) for line in lines if line.kind is Kind.CHANGE and line.price}
    return {cash - back for cash, back in product(given, change)}


def _is_net_and_tax(value: Decimal, lines: Sequence[Line]) -> bool:
    """Whether a row about tax holds two amounts that make it, or a tax and a net line do."""
    taxes = {each.value for line in lines if line.kind is Kind.TAX for each in line.amounts}
    nets = {each.value for line in lines if line.kind is Kind.NET for each in line.amounts}
    pairs = list(product(nets, taxes))
    for line in lines:
        if line.kind is not Kind.PLAIN or "%" in line.text:
            values = [each.value for each in line.amounts if each.has_cents]
            pairs += product(values, values)
    return any(net + tax == value and 0 < tax < net / 3 for net, tax in pairs)
