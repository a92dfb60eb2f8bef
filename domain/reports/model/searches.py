"""What to look for in a group's history."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from domain.core.model.money import Money
from domain.core.model.periods import Period


@dataclass(frozen=True, slots=True)
class SoughtAmount:
    """A number may also be part of a title, so it is kept as typed too."""

    typed: str
    major: Decimal
    # None finds it in any currency.
    currency: str | None = None


@dataclass(frozen=True, slots=True)
class Search:
    """An expense must match all of it."""

    words: tuple[str, ...] = ()
    # Each of them paid or shares.
    member_ids: tuple[int, ...] = ()
    payer_ids: tuple[int, ...] = ()
    category: str | None = None
    period: Period | None = None
    trip_id: int | None = None
    trip_name: str | None = None
    amount: SoughtAmount | None = None

    @property
    def fits_payments(self) -> bool:
        """A payment has people, a day and an amount, but no title, category or trip."""
        return not (self.words or self.category or self.trip_id)


@dataclass(frozen=True, slots=True)
class PaymentMade:
    entry_id: int
    payer_id: int
    recipient_id: int
    amount: Money
    day: date
