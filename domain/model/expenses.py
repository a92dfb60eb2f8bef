"""An expense: the terms that were stated, and the amounts that they came to."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime

from domain.model import limits
from domain.model.ledger import AccountKey, Entry, Kind, Posting, PostingRole
from domain.model.money import Money
from domain.model.periods import Period
from domain.model.refusals.expenses import TitleTooLong
from domain.model.refusals.money import AmountIsZero, AmountTooLarge
from domain.model.refusals.splits import SplitOff
from domain.model.splits import Portion, Share, exact_shares, round_fairly


@dataclass(frozen=True, slots=True)
class Split:
    payers: tuple[Portion[int], ...]
    sharers: tuple[Portion[int], ...]
    # Meant for everyone but the excluded, so a newcomer may be added later.
    everyone: bool = False
    excluded: tuple[int, ...] = ()
    # The sharers' weights already count their days present in it.
    period: Period | None = None
    # The price on the bill, where the card was charged in another currency.
    original: Money | None = None

    @property
    def is_equal(self) -> bool:
        weights = {portion.weight or 1 for portion in self.sharers}
        return len(weights) == 1 and all(
            portion.shares_the_rest and not portion.extra_minor for portion in self.sharers
        )

    def is_shared_by(self, member_id: int) -> bool:
        return any(portion.who == member_id for portion in self.sharers)


@dataclass(frozen=True, slots=True)
class Terms:
    """A negative amount is a refund."""

    title: str
    amount: Money
    day: date
    split: Split
    category: str | None = None
    trip_id: int | None = None

    @property
    def accounts(self) -> set[AccountKey]:
        portions = (*self.split.payers, *self.split.sharers)
        return {(portion.who, self.amount.currency) for portion in portions}

    def with_sharers(self, *sharers: Portion[int]) -> "Terms":
        return replace(self, split=replace(self.split, sharers=sharers))

    def divides_like(self, other: "Terms") -> bool:
        return (self.amount, self.split.payers, self.split.sharers) == (
            other.amount,
            other.split.payers,
            other.split.sharers,
        )


@dataclass(frozen=True, slots=True)
class Division:
    """Who paid and who used how much, by member id, in minor units."""

    paid: Mapping[int, int]
    shares: Mapping[int, Share]


@dataclass(frozen=True, slots=True)
class Expense:
    number: int
    terms: Terms
    division: Division
    entry_id: int | None
    author_id: int | None
    # What it came from, such as a chat message, so that an edit of that can find it.
    origin: str | None
    recorded_at: datetime
    changed_by: int | None
    changed_at: datetime
    version: int = 1

    @property
    def void(self) -> bool:
        return self.entry_id is None

    @property
    def nets(self) -> Counter[AccountKey]:
        """What it adds to each net."""
        nets: Counter[AccountKey] = Counter()
        if not self.void:
            for posting in entry_for(self.terms, self.division).postings:
                nets[posting.member_id, posting.amount.currency] += posting.amount.minor
        return nets


def divide(terms: Terms, rounded_down_nanos: Mapping[int, int]) -> Division:
    """Work out the amounts, or refuse terms that do not add up."""
    if terms.amount.minor == 0:
        raise AmountIsZero
    if abs(terms.amount.minor) > limits.AMOUNT_MINOR:
        raise AmountTooLarge
    if len(terms.title) > limits.TITLE_CHARACTERS:
        raise TitleTooLong
    try:
        paid = round_fairly(exact_shares(terms.amount, terms.split.payers), {})
    except SplitOff as off:
        raise SplitOff(off.total, off.missing, of_payers=True) from None
    shares = round_fairly(exact_shares(terms.amount, terms.split.sharers), rounded_down_nanos)
    return Division({payer: share.minor for payer, share in paid.items()}, shares)


def entry_for(terms: Terms, division: Division) -> Entry:
    currency = terms.amount.currency
    paid = [
        Posting(payer, Money(minor, currency), PostingRole.PAID)
        for payer, minor in division.paid.items()
    ]
    used = [
        Posting(sharer, Money(-share.minor, currency), PostingRole.USED, share.rounded_down_nanos)
        for sharer, share in division.shares.items()
    ]
    return Entry(Kind.EXPENSE, terms.day, (*paid, *used))


def losses(before: Expense, after: Expense) -> list[tuple[int, Money]]:
    """Who is worse off by a change, and by how much."""
    change = after.nets
    change.subtract(before.nets)
    return [
        (member_id, Money(-minor, currency))
        for (member_id, currency), minor in change.items()
        if minor < 0
    ]
