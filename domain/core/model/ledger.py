"""Double-entry postings, and the accounts that they move."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from typing import Any

from domain.core.model.money import Currency, Money

AccountKey = tuple[int, Currency]


class Kind(StrEnum):
    EXPENSE = "expense"
    PAYMENT = "payment"
    IMPORTED_PAYMENT = "imported_payment"
    WRITE_OFF = "write_off"
    CONVERSION = "conversion"
    MERGE = "merge"
    ADJUSTMENT = "adjustment"


class PostingRole(StrEnum):
    PAID = "paid"
    USED = "used"
    MOVED = "moved"


@dataclass(frozen=True, slots=True)
class Posting:
    member_id: int
    amount: Money
    role: PostingRole = PostingRole.MOVED
    rounded_down_nanos: int = 0

    def __neg__(self) -> "Posting":
        return Posting(self.member_id, -self.amount, self.role, -self.rounded_down_nanos)


@dataclass(frozen=True, slots=True)
class Entry:
    kind: Kind
    happened_on: date
    postings: tuple[Posting, ...]
    reverses_id: int | None = None
    details: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        totals: Counter[str] = Counter()
        for posting in self.postings:
            totals[posting.amount.currency.code] += posting.amount.minor
        if not totals or any(totals.values()):
            raise ValueError("an entry's postings must sum to zero in each currency")

    @property
    def accounts(self) -> set[AccountKey]:
        return {(posting.member_id, posting.amount.currency) for posting in self.postings}

    def reversal(self, entry_id: int) -> "Entry":
        """The compensating entry for this one, which is stored as `entry_id`."""
        postings = tuple(-posting for posting in self.postings)
        return replace(self, postings=postings, reverses_id=entry_id)


@dataclass(frozen=True, slots=True)
class Account:
    """A positive net means "is owed"."""

    member_id: int
    currency: Currency
    net_minor: int = 0
    overpay_minor: int = 0
    rounded_down_nanos: int = 0
    # The part of the net that is in a collection's unpaid lines or in an open pot.
    set_aside_minor: int = 0

    @property
    def net(self) -> Money:
        return Money(self.net_minor, self.currency)

    @property
    def free_minor(self) -> int:
        """The net that the plan, the guard and reminders go by."""
        return self.net_minor - self.set_aside_minor


def movement(kind: Kind, day: date, payer_id: int, recipient_id: int, amount: Money) -> Entry:
    """The payer comes to owe less, and the recipient to be owed less."""
    return Entry(kind, day, (Posting(payer_id, amount), Posting(recipient_id, -amount)))


def net_changes(entries: Iterable[Entry]) -> Counter[AccountKey]:
    changes: Counter[AccountKey] = Counter()
    for entry in entries:
        for posting in entry.postings:
            changes[posting.member_id, posting.amount.currency] += posting.amount.minor
    return changes
