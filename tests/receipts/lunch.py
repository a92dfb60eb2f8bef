"""A known reading, which stands in for recognition."""

from datetime import date
from decimal import Decimal

from domain.receipts.model.receipts import Charge, ChargeKind, Item, Receipt

LUNCH = Receipt(
    total=Decimal("66.00"),
    sure=True,
    merchant="Tasca <b>Graça</b>",
    day=date(2026, 7, 1),
    currency="EUR",
    items=(
        Item("Sardines", Decimal("14.00")),
        Item("Octopus", Decimal("28.00")),
        Item("Beer", Decimal("18.00"), 6),
    ),
    charges=(
        Charge(ChargeKind.TAX, Decimal("4.00")),
        Charge(ChargeKind.TIP, Decimal("5.00")),
        Charge(ChargeKind.DISCOUNT, Decimal("-3.00")),
    ),
)
