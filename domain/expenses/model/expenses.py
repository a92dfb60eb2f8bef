"""An expense: the terms that were stated, and the amounts that they came to."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Literal, NamedTuple

from domain.core.model import limits
from domain.core.model.actors import Role
from domain.core.model.events import Event
from domain.core.model.ledger import AccountKey, Entry, Kind, Posting, PostingRole, net_changes
from domain.core.model.members import Member, Roster
from domain.core.model.money import Money
from domain.core.model.periods import Period
from domain.core.model.refusals import AmountIsZero, AmountTooLarge
from domain.core.model.text import folded
from domain.expenses.model.refusals import DebtNeedsTwo, NegativeDebt, SplitOff, TitleTooLong
from domain.expenses.model.splits import Portion, Share, exact_shares, in_proportion, round_fairly

# How the origin starts of an expense that was added in a private chat.
PRIVATE_ORIGIN = "message:private-"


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
    # The one sharer owes the one payer. Nothing was spent, so no total of spending counts it.
    debt: bool = False
    # The one payer keeps a pot, and paid with its money.
    from_pot: bool = False

    @property
    def is_by_weight(self) -> bool:
        """Nobody has a part of their own, so a sharer can be added or taken out."""
        return all(portion.is_by_weight for portion in self.sharers)

    @property
    def is_equal(self) -> bool:
        weights = {1 if portion.weight is None else portion.weight for portion in self.sharers}
        return len(weights) == 1 and self.is_by_weight

    @property
    def parties(self) -> tuple[int, int]:
        """The first payer and the first sharer: in a debt, who is owed and who owes."""
        return self.payers[0].who, self.sharers[0].who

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
        """The order in which people are named does not count."""
        return (
            self.amount == other.amount
            and Counter(self.split.payers) == Counter(other.split.payers)
            and Counter(self.split.sharers) == Counter(other.split.sharers)
        )

    def is_equivalent_to(self, other: "Terms") -> bool:
        has_same_details = replace(self, split=other.split) == other
        return (
            has_same_details
            and self.divides_like(other)
            and self.split.period == other.split.period
            and self.split.from_pot == other.split.from_pot
        )


@dataclass(frozen=True, slots=True)
class Division:
    """Who paid and who used how much, by member id, in minor units."""

    paid: Mapping[int, int]
    shares: Mapping[int, Share]


class Receipt(NamedTuple):
    file_id: str
    kind: Literal["document", "photo"]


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
    was_added_in_private: bool = False
    # Hints for its first card. They are not stored.
    lookalike: "Expense | None" = field(default=None, compare=False)
    is_first_typed: bool = field(default=False, compare=False)

    @property
    def void(self) -> bool:
        return self.entry_id is None

    @property
    def from_pot_minor(self) -> int:
        return self.terms.amount.minor if self.terms.split.from_pot and not self.void else 0

    @property
    def party_ids(self) -> set[int]:
        return {*self.division.paid, *self.division.shares}

    @property
    def current_terms(self) -> Terms | None:
        return None if self.void else self.terms

    @property
    def nets(self) -> Counter[AccountKey]:
        """What it adds to each net."""
        return net_changes([] if self.void else [entry_for(self.terms, self.division)])

    def share_minor(self, member_id: int, roster: Roster) -> int:
        shares = self.division.shares.items()
        return sum(share.minor for who, share in shares if roster.successor(who).id == member_id)

    def share_owed(self, member_id: int, roster: Roster) -> tuple[Member, Money]:
        """A sharer pays their share back to whoever paid the most."""
        main_payer = roster.successor(max(self.division.paid, key=self.division.paid.__getitem__))
        return main_payer, replace(self.terms.amount, minor=self.share_minor(member_id, roster))

    def refund_split(self, recipients: tuple[Portion[int], ...]) -> Split:
        """Money back for this expense goes to those who shared it, in the same proportions."""
        split = replace(
            self.terms.split, payers=recipients, original=None, debt=False, from_pot=False
        )
        if split.is_by_weight:
            return split
        shares = {sharer: abs(share.minor) for sharer, share in self.division.shares.items()}
        return replace(split, sharers=in_proportion(shares), everyone=False)


# An expense as it was seen, and its new terms. None voids it.
Change = tuple[Expense, Terms | None]


def owner_roles(
    member_id: int | None, author_id: int | None, payer_ids: Iterable[int], roster: Roster
) -> set[Role]:
    """A member's roles in an expense, a bill or a schedule."""
    holders = [(Role.AUTHOR, author_id), *((Role.PAYER, payer_id) for payer_id in payer_ids)]
    return {role for role, holder_id in holders if roster.is_among(member_id, [holder_id])}


def by_member(roster: Roster, portions: Iterable[Portion[int]]) -> dict[int, Portion[int]]:
    """A merged guest's portion is listed under their successor."""
    return {roster.successor(portion.who).id: portion for portion in portions}


def between(payer_id: int, sharer_id: int, *, debt: bool = False) -> Split:
    return Split((Portion(payer_id),), (Portion(sharer_id),), debt=debt)


def check(terms: Terms) -> None:
    """Refuse invalid terms. `divide` alone accepts a debt to oneself, which a merge can make."""
    split = terms.split
    if split.debt:
        if len(split.payers) != 1 or len(split.sharers) != 1 or len(set(split.parties)) != 2:
            raise DebtNeedsTwo
        if terms.amount.minor < 0:
            raise NegativeDebt
    divide(terms, {})


def divide(terms: Terms, rounded_down_nanos: Mapping[int, int]) -> Division:
    """Work out the amounts, or refuse terms that do not add up."""
    if terms.amount.minor == 0:
        raise AmountIsZero
    if abs(terms.amount.minor) > limits.AMOUNT_MINOR:
        raise AmountTooLarge
    if len(terms.title) > limits.TITLE_CHARACTERS:
        raise TitleTooLong
    paid = paid_by(terms.amount, terms.split.payers)
    shares = round_fairly(exact_shares(terms.amount, terms.split.sharers), rounded_down_nanos)
    return Division(paid, shares)


def paid_by(total: Money, payers: Sequence[Portion[int]]) -> dict[int, int]:
    try:
        paid = round_fairly(exact_shares(total, payers), {})
    except SplitOff as off:
        raise SplitOff(off.total, off.missing, of_payers=True) from None
    return {payer: share.minor for payer, share in sorted(paid.items())}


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
    details = {"debt": True} if terms.split.debt else {}
    return Entry(Kind.EXPENSE, terms.day, (*paid, *used), details=details)


def losses(changes: Sequence[tuple[Expense, Expense]], roster: Roster) -> list[tuple[int, Money]]:
    """Who is worse off by these changes together, and by how much. It leaves out their maker."""
    lost: Counter[AccountKey] = Counter()
    for before, after in changes:
        for sign, expense in ((1, before), (-1, after)):
            for (member_id, currency), minor in expense.nets.items():
                lost[roster.successor(member_id).id, currency] += sign * minor
    return [
        (member_id, Money(minor, currency))
        for (member_id, currency), minor in lost.items()
        if minor > 0 and member_id != changes[-1][1].changed_by
    ]


def joins_anothers(member_id: int, before: Expense, after: Expense, roster: Roster) -> bool:
    """Whether a change made the member a sharer of an expense that they did not add or pay."""
    joins = member_id in after.division.shares and member_id not in before.division.shares
    return joins and not owner_roles(member_id, before.author_id, before.division.paid, roster)


def have_a_word_in_common(one: Terms, other: Terms) -> bool:
    """A short word, such as `the`, counts only if it is the whole of the first title."""
    words, other_words = (set(folded(terms.title).split()) for terms in (one, other))
    return any(len(word) > 3 or len(words) == 1 for word in words & other_words)


def lookalike(terms: Terms, others: Iterable[Expense]) -> Expense | None:
    return next((other for other in others if _may_be_one_bill(terms, other.terms)), None)


def _may_be_one_bill(one: Terms, other: Terms) -> bool:
    """Round amounts often coincide, so they need a second similarity."""
    if one.amount != other.amount or abs((one.day - other.day).days) > 1:
        return False
    if one.split.debt or other.split.debt:
        return False
    return (
        one.amount.minor % 10**one.amount.currency.decimals != 0
        or not (one.title and other.title)
        or have_a_word_in_common(one, other)
        or (one.category is not None and one.category == other.category)
        or one.split.payers == other.split.payers
    )


class ExpensesRecorded(Event):
    expenses: tuple[Expense, ...]


class ExpensesRevised(Event):
    """Each expense before and after."""

    changes: tuple[tuple[Expense, Expense], ...]
