"""Exchange rates."""

from dataclasses import dataclass
from datetime import date
from decimal import Context, Decimal
from fractions import Fraction

from domain.core.model.money import Currency, Money

# The source of a rate that a member gave.
TYPED = "typed"
# No two currencies are this far apart.
LARGEST_RATE = Decimal(10) ** 12
# More than a bank's or a card's margin.
FAR_APART = Fraction(1, 10)
# For a rate such as 1/25.3, whose decimals have no end.
DIVISION = Context(prec=12)


@dataclass(frozen=True, slots=True)
class Rate:
    """On `day`, one unit of the currency with the code `base` was worth `value` of `quote`."""

    base: str
    quote: str
    value: Decimal
    source: str
    day: date

    @property
    def is_possible(self) -> bool:
        return 1 / LARGEST_RATE < self.value < LARGEST_RATE

    def inverted(self) -> "Rate":
        return Rate(self.quote, self.base, DIVISION.divide(1, self.value), self.source, self.day)

    def is_far_from(self, other: "Rate") -> bool:
        return abs(Fraction(self.value) / Fraction(other.value) - 1) > FAR_APART

    def worth_minor(self, amount: Money, quote: Currency) -> Fraction:
        """Exact, with every decimal of the rate."""
        scale = Fraction(10) ** (quote.decimals - amount.currency.decimals)
        return amount.minor * Fraction(self.value) * scale
