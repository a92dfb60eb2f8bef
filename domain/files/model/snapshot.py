"""A group as it is exported and imported: a snapshot of its state, and the items of its history.

The two are apart so that a long history can be handled a batch at a time.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime

from domain.collections.model.collections import PastCollection
from domain.core.model.groups import Trip
from domain.core.model.ledger import Account, AccountKey, Entry, Kind, movement, net_changes
from domain.core.model.members import Member
from domain.core.model.money import Currency, Money
from domain.core.model.periods import Period
from domain.expenses.model.expenses import Expense
from domain.payments.model.plan import PlanLine
from domain.payments.model.settlements import State
from domain.payments.model.wallets import FormerWallet
from domain.people.model.residence import MembershipChange
from domain.schedules.model.schedules import Schedule

# The entry id of an expense that is not void, but has not been posted yet.
UNPOSTED = 0


@dataclass(frozen=True, slots=True)
class ExpenseVersions:
    """An expense as it stands, and as it stood before, oldest first."""

    now: Expense
    earlier: Sequence[Expense] = ()
    # Telegram's id and kind of each.
    receipts: Sequence[tuple[str, str]] = ()

    @property
    def void(self) -> bool:
        return self.now.void


@dataclass(frozen=True, slots=True)
class PastPayment:
    """A settlement, or a payment that came in by an import. Only a confirmed one is an item."""

    payer_id: int
    recipient_id: int
    amount: Money
    day: date
    at: datetime
    state: State = State.CONFIRMED
    void: bool = False
    note: str | None = None
    # Of an expired claim that its recipient has yet to answer: when it was made.
    unanswered_since: datetime | None = None
    # Of an unfinished payment of a line: its collection's id in the snapshot.
    collection_id: int | None = None

    @property
    def entry(self) -> Entry:
        moved = movement(
            Kind.IMPORTED_PAYMENT, self.day, self.payer_id, self.recipient_id, self.amount
        )
        details = {"title": self.note, "at": self.at.isoformat()}
        return Entry(moved.kind, self.day, moved.postings, details=details)

    def renumbered(self, member_ids: Mapping[int, int]) -> "PastPayment":
        payer_id, recipient_id = member_ids[self.payer_id], member_ids[self.recipient_id]
        return replace(self, payer_id=payer_id, recipient_id=recipient_id)


@dataclass(frozen=True, slots=True)
class OtherEntry:
    """A write-off, a conversion, a merge or an adjustment. It is void once it is reversed."""

    entry: Entry
    void: bool = False


Item = ExpenseVersions | PastPayment | OtherEntry


@dataclass(frozen=True, slots=True)
class GroupSnapshot:
    """All of a group but its items."""

    members: Sequence[Member]
    currency: Currency | None = None
    timezone: str | None = None
    language: str | None = None
    quiet_hours: bool = True
    statements: bool = True
    trips: Sequence[Trip] = ()
    teams: Mapping[str, Sequence[int]] = field(default_factory=dict)
    absences: Sequence[tuple[int, Period]] = ()
    schedules: Sequence[Schedule] = ()
    # The settlements that have moved no money.
    unpaid: Sequence[PastPayment] = ()
    accounts: Sequence[Account] = ()
    plan: Mapping[Currency, Sequence[PlanLine]] = field(default_factory=dict)
    membership_changes: Sequence[MembershipChange] = ()
    collections: Sequence[PastCollection] = ()
    former_wallets: Sequence[FormerWallet] = ()


def nets_of(items: Iterable[Item]) -> Counter[AccountKey]:
    nets: Counter[AccountKey] = Counter()
    for item in items:
        if not item.void:
            nets.update(moved_by(item))
    return nets


def moved_by(item: Item) -> Counter[AccountKey]:
    """What it adds to each net while it counts."""
    if not isinstance(item, ExpenseVersions):
        return net_changes([item.entry])
    currency, division = item.now.terms.amount.currency, item.now.division
    nets = Counter({(payer, currency): minor for payer, minor in division.paid.items()})
    nets.subtract({(sharer, currency): share.minor for sharer, share in division.shares.items()})
    return nets


def title_of(entry: Entry) -> str:
    return str(entry.details.get("title") or "")
