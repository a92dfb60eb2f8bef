"""What was read from a receipt. Amounts are as printed, since the currency may be unknown."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum


@dataclass(frozen=True, slots=True)
class Item:
    title: str
    # For the whole line, not for each unit.
    amount: Decimal
    quantity: int = 1


class ChargeKind(Enum):
    TAX = "tax"
    TIP = "tip"
    SERVICE = "service"
    DISCOUNT = "discount"
    ROUNDING = "rounding"


@dataclass(frozen=True, slots=True)
class Charge:
    """What is added to the items to make the total. Tax that the prices include is not one."""

    kind: ChargeKind
    # Below zero for a discount, and for rounding down.
    amount: Decimal


@dataclass(frozen=True, slots=True)
class Receipt:
    # Below zero for a refund.
    total: Decimal
    # Whether the receipt's own arithmetic bears the total out.
    sure: bool = False
    # Up to three, the likeliest first. Empty when it is sure.
    other_totals: tuple[Decimal, ...] = ()
    merchant: str | None = None
    # The date and the ISO code are None where they would be a guess.
    day: date | None = None
    currency: str | None = None
    items: tuple[Item, ...] = ()
    # At most one of each kind.
    charges: tuple[Charge, ...] = ()

    @property
    def gap(self) -> Decimal:
        """The part of the total that the items and charges do not explain."""
        lines: tuple[Item | Charge, ...] = (*self.items, *self.charges)
        return self.total - sum(line.amount for line in lines)
