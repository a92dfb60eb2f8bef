"""Rounding a whole history, for the apps that keep fractions of a cent and round only the nets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from domain.core.model.money import Currency
from domain.expenses.model.splits import NANOS_PER_MINOR, round_fairly

_SWEEPS = 3
# Each share's carry is cut to whole nanos, so a tie is only nearly one.
_WORTH_MOVING_NANOS = NANOS_PER_MINOR + NANOS_PER_MINOR // 1000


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
