"""What any file holds, in the terms of our own export."""

import pickle
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time
from itertools import count

from domain.core.model.ledger import Account, AccountKey, Entry, Kind, Posting
from domain.core.model.members import Member, Roster, Standing
from domain.core.model.money import Currency, Money
from domain.expenses.model.expenses import Division, Expense, Split, Terms
from domain.expenses.model.splits import Portion, Share
from domain.files.model.fingerprints import Signature, signature_of
from domain.files.model.history import (
    Assumptions,
    ExpenseRow,
    History,
    PaymentRow,
    Row,
    SkippedRow,
    Source,
)
from domain.files.model.snapshot import (
    UNPOSTED,
    ExpenseVersions,
    GroupSnapshot,
    Item,
    OtherEntry,
    PastPayment,
)
from domain.payments.model.plan import compute_plan

# Large enough to need few round trips, and small enough to hold up no other chat.
_BATCH_POSTINGS = 1500


@dataclass(frozen=True, slots=True)
class RowBatch:
    """Compressed, so that a long history is never in memory whole."""

    _signatures: bytes
    _items: bytes

    @property
    def signatures(self) -> list[tuple[str, Signature]]:
        """Each item's fingerprint and signature, which unpack much quicker than the items."""
        signatures: list[tuple[str, Signature]] = pickle.loads(zlib.decompress(self._signatures))
        return signatures

    @property
    def items(self) -> list[Item]:
        items: list[Item] = pickle.loads(zlib.decompress(self._items))
        return items


@dataclass(frozen=True, slots=True)
class Contents:
    source: Source
    snapshot: GroupSnapshot
    batches: Sequence[RowBatch]
    # The file states its nets, and its rows add up to them.
    has_totals: bool
    skipped: Sequence[SkippedRow] = ()
    assumed_weights: Sequence[int] = ()
    assumed: Assumptions = field(default_factory=Assumptions)


def contents_of(history: History, category_key: Callable[[str], str]) -> Contents:
    """People and expenses are numbered from 1."""
    members = [
        Member(at + 1, name, standing=Standing.LEFT if at in history.gone else Standing.ACTIVE)
        for at, name in enumerate(history.people)
    ]
    numbers = count(1)
    batches = in_batches(
        (row.fingerprint, _expense(row, next(numbers), row.category and category_key(row.category)))
        if isinstance(row, ExpenseRow)
        else (row.fingerprint, _move(row))
        for row in history.rows
    )
    accounts = [
        Account(person + 1, currency, nets.get(person, 0))
        for currency, nets in history.nets.items()
        for person in range(len(members))
    ]
    weights = [person + 1 for person in history.assumed_weights]
    snapshot = GroupSnapshot(members, accounts=accounts)
    remarks = history.skipped, weights, history.assumed
    return Contents(history.source, snapshot, batches, bool(history.totals), *remarks)


def with_accounts(snapshot: GroupSnapshot, moved: Mapping[AccountKey, int]) -> GroupSnapshot:
    roster = Roster(snapshot.members)
    nets: Counter[AccountKey] = Counter()
    for (member_id, currency), minor in moved.items():
        nets[roster.successor(member_id).id, currency] += minor
    return replace(snapshot, accounts=[Account(*key, minor) for key, minor in sorted(nets.items())])


def with_plan(snapshot: GroupSnapshot) -> GroupSnapshot:
    nets: defaultdict[Currency, dict[int, int]] = defaultdict(dict)
    for account in snapshot.accounts:
        if account.free_minor:
            nets[account.currency][account.member_id] = account.free_minor
    return replace(
        snapshot, plan={unit: compute_plan(each, Counter()) for unit, each in nets.items()}
    )


def split_like(paid: Mapping[int, int], used: Mapping[int, int]) -> Split:
    return Split(_portions(paid), _portions(used))


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def _portions(amounts: Mapping[int, int]) -> tuple[Portion[int], ...]:
    """Amounts that are equal but for rounding stay equal when the total is edited."""
    if max(amounts.values()) - min(amounts.values()) <= 1:
        return tuple(map(Portion, amounts))
    return tuple(Portion(who, abs(minor)) for who, minor in amounts.items())


def _expense(row: ExpenseRow, number: int, category: str | None) -> Item:
    paid = {person + 1: minor for person, minor in row.paid.items()}
    used = {person + 1: minor for person, minor in row.shares.items()}
    terms = Terms(row.title, row.amount, row.day, split_like(paid, used), category)
    division = Division(paid, {sharer: Share(minor) for sharer, minor in used.items()})
    at = start_of(row.day)
    return ExpenseVersions(Expense(number, terms, division, UNPOSTED, None, None, at, None, at))


def _move(row: Row) -> Item:
    if isinstance(row, PaymentRow):
        parties = row.payer + 1, row.recipient + 1
        return PastPayment(*parties, row.amount, row.day, start_of(row.day), note=row.title or None)
    postings = (Posting(p + 1, Money(minor, row.amount.currency)) for p, minor in row.nets.items())
    return OtherEntry(
        Entry(Kind.ADJUSTMENT, row.day, tuple(postings), details={"title": row.title})
    )


def in_batches(rows: Iterable[tuple[str, Item]]) -> list[RowBatch]:
    """`rows` gives each item after its fingerprint."""
    return [
        RowBatch(
            _compressed([(fingerprint, signature_of(item)) for fingerprint, item in batch]),
            _compressed([item for _, item in batch]),
        )
        for batch in _grouped(rows)
    ]


def _grouped(rows: Iterable[tuple[str, Item]]) -> Iterator[list[tuple[str, Item]]]:
    batch, postings = [], 0
    for fingerprint, item in rows:
        batch.append((fingerprint, item))
        if isinstance(item, ExpenseVersions):
            postings += (2 + len(item.now.division.shares)) * (1 + len(item.earlier))
        else:
            postings += 2 + len(item.entry.postings)
        if postings >= _BATCH_POSTINGS:
            yield batch
            batch, postings = [], 0
    if batch:
        yield batch


def _compressed(value: object) -> bytes:
    return zlib.compress(pickle.dumps(value), level=1)
