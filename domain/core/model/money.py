"""Money as a whole number of minor units in one currency."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Self

import iso4217

from domain.core.model import limits
from domain.core.model.refusals import (
    AmountNotPositive,
    AmountTooLarge,
    MixedCurrencies,
    TooManyDecimals,
)


@dataclass(frozen=True, order=True, slots=True)
class Currency:
    code: str
    decimals: int


Currencies = Mapping[str, Currency]

# ISO 4217 drops a code when it is withdrawn, but imported histories still hold these.
_WITHDRAWN_DECIMALS = {
    "ANG": 2, "BGN": 2, "BYR": 0, "CUC": 2, "EEK": 2, "HRK": 2, "LTL": 2, "LVL": 2,
    "MRO": 2, "SLL": 2, "STD": 2, "VEF": 2, "ZMK": 2, "ZWL": 2,
}  # fmt: skip

ISO_CURRENCIES: Currencies = {
    **{code: Currency(code, decimals) for code, decimals in _WITHDRAWN_DECIMALS.items()},
    **{
        listed.code: Currency(listed.code, listed.exponent)
        for listed in iso4217.Currency
        if listed.exponent is not None
    },
}


@dataclass(frozen=True, slots=True)
class Money:
    minor: int
    currency: Currency

    def __post_init__(self) -> None:
        if type(self.minor) is not int:
            raise TypeError(f"minor units must be an int, not {type(self.minor).__name__}")

    @classmethod
    def of(cls, major: Decimal | Fraction | int, currency: Currency) -> Self:
        """The exact amount, such as 12.50. A decimal too many is refused, never rounded."""
        minor = Fraction(major) * 10**currency.decimals
        if abs(minor) > limits.AMOUNT_MINOR:
            raise AmountTooLarge
        if minor.denominator != 1:
            raise TooManyDecimals(currency.code, currency.decimals)
        return cls(int(minor), currency)

    @property
    def major(self) -> Decimal:
        return Decimal(self.minor).scaleb(-self.currency.decimals)

    def require_payable(self) -> None:
        if self.minor <= 0:
            raise AmountNotPositive
        if self.minor > limits.AMOUNT_MINOR:
            raise AmountTooLarge

    def __add__(self, other: "Money") -> "Money":
        return Money(self.minor + self._minor_of(other), self.currency)

    def __sub__(self, other: "Money") -> "Money":
        return Money(self.minor - self._minor_of(other), self.currency)

    def __lt__(self, other: "Money") -> bool:
        return self.minor < self._minor_of(other)

    def __le__(self, other: "Money") -> bool:
        return self.minor <= self._minor_of(other)

    def __neg__(self) -> "Money":
        return Money(-self.minor, self.currency)

    def __abs__(self) -> "Money":
        return Money(abs(self.minor), self.currency)

    def _minor_of(self, other: "Money") -> int:
        if other.currency != self.currency:
            raise MixedCurrencies(self.currency.code, other.currency.code)
        return other.minor
