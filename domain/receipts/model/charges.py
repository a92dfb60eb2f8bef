"""Which of the printed taxes, tips and discounts lead from one sum to another."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import combinations

from domain.receipts.model.lines import Kind, Line
from domain.receipts.model.receipts import Charge, ChargeKind

CHARGE_KINDS = {
    Kind.TAX: ChargeKind.TAX,
    Kind.TIP: ChargeKind.TIP,
    Kind.SERVICE: ChargeKind.SERVICE,
    Kind.DISCOUNT: ChargeKind.DISCOUNT,
    Kind.ROUNDING: ChargeKind.ROUNDING,
}
# With more to choose from, some would add up by chance.
_MOST_CONSIDERED = 9
_MOST_COMBINED = 5


def charges_on(lines: Iterable[Line]) -> list[Charge]:
    charges = []
    for line in lines:
        if line.kind in CHARGE_KINDS and line.value:
            kind, size = CHARGE_KINDS[line.kind], abs(line.value)
            if kind is ChargeKind.TAX:
                # A row of a tax table also holds the larger sum that the tax is on.
                size = min((each.value for each in line.amounts if each.has_cents), default=size)
            charges.append(Charge(kind, -size if kind is ChargeKind.DISCOUNT else size))
            if kind is ChargeKind.ROUNDING:
                # Its sign is often left out, or too small to see.
                charges.append(Charge(kind, -size))
    return charges


def sums_of(charges: Sequence[Charge]) -> dict[Decimal, tuple[Charge, ...]]:
    """Each sum that some of the charges make, with the fewest that make it."""
    sums: dict[Decimal, tuple[Charge, ...]] = {}
    for size in range(_MOST_COMBINED + 1):
        for chosen in combinations(charges[:_MOST_CONSIDERED], size):
            sums.setdefault(sum((charge.amount for charge in chosen), Decimal(0)), chosen)
    return sums


def merged(charges: Sequence[Charge]) -> tuple[Charge, ...]:
    sums = (
        Charge(kind, sum((each.amount for each in charges if each.kind is kind), Decimal(0)))
        for kind in ChargeKind
    )
    return tuple(charge for charge in sums if charge.amount)
