"""Searches of the history, what a net is made of, and what a group has spent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum, auto

from domain.core.model.ledger import Kind, PostingRole
from domain.core.model.money import Currency, Money
from domain.core.model.periods import Period
from domain.expenses.model.expenses import Expense

PAGE = 10
LATEST_PAYMENTS = 3


class Cause(Enum):
    """In the order in which they are listed."""

    PAID = auto()
    USED = auto()
    TOOK_REFUND = auto()
    REFUNDED = auto()
    LENT = auto()
    BORROWED = auto()
    SENT = auto()
    RECEIVED = auto()
    IMPORTED = auto()
    WAS_FORGIVEN = auto()
    FORGAVE = auto()
    CONVERTED = auto()
    ADJUSTED = auto()


# Minor units by cause. Each currency's add up to the net.
Breakdown = Mapping[Currency, Mapping[Cause, int]]


def cause_of(kind: Kind, role: PostingRole, raised_the_net: bool, is_debt: bool) -> Cause:
    """For a reversal, `raised_the_net` is that of the posting reversed, so the two cancel."""
    match kind:
        case Kind.EXPENSE if is_debt:
            return Cause.LENT if raised_the_net else Cause.BORROWED
        case Kind.EXPENSE if role is PostingRole.PAID:
            return Cause.PAID if raised_the_net else Cause.TOOK_REFUND
        case Kind.EXPENSE:
            return Cause.REFUNDED if raised_the_net else Cause.USED
        case Kind.PAYMENT:
            return Cause.SENT if raised_the_net else Cause.RECEIVED
        case Kind.WRITE_OFF:
            return Cause.WAS_FORGIVEN if raised_the_net else Cause.FORGAVE
        case Kind.IMPORTED_PAYMENT:
            return Cause.IMPORTED
        case Kind.CONVERSION:
            return Cause.CONVERTED
    return Cause.ADJUSTED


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
    # For each word, the built-in category that it names in some language. That matches too.
    word_categories: tuple[str | None, ...] = ()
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


@dataclass(frozen=True, slots=True)
class FoundExpenses:
    expenses: Sequence[Expense]
    # The version before the last change, by number.
    previous: Mapping[int, Expense]
    # Only on the first page.
    payments: Sequence[PaymentMade]


@dataclass(frozen=True, slots=True)
class Spending:
    """In one currency. Each mapping holds minor units and sums to `total`; refunds are negative."""

    total: Money
    count: int
    by_category: Mapping[str | None, int]
    by_month: Mapping[date, int]  # keyed by the month's first day
    paid_by_member: Mapping[int, int]
    used_by_member: Mapping[int, int]
