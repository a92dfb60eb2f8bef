"""Replacing the member and trip ids in expenses and entries, as when they move to a group."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from domain.core.model.ledger import Entry, Posting
from domain.expenses.model.expenses import Division, Expense, Terms
from domain.expenses.model.splits import Portion, Share


@dataclass(frozen=True, slots=True)
class Renumbering:
    """Maps old ids to new ones. Two people may become one member."""

    members: Mapping[int, int]
    trips: Mapping[int, int]

    def terms(self, terms: Terms) -> Terms:
        split = terms.split
        split = replace(
            split,
            payers=self._portions(split.payers),
            sharers=self._portions(split.sharers),
            excluded=tuple(self.ids(split.excluded)),
        )
        return replace(terms, split=split, trip_id=self.trips.get(terms.trip_id or 0))

    def expense(self, expense: Expense, number: int, origin: str) -> Expense:
        return replace(
            expense,
            number=number,
            origin=origin,
            terms=self.terms(expense.terms),
            division=self._division(expense.division),
            author_id=self.members.get(expense.author_id or 0),
            changed_by=self.members.get(expense.changed_by or 0),
        )

    def entry(self, entry: Entry) -> Entry:
        postings = (Posting(self.members[p.member_id], p.amount) for p in entry.postings)
        return replace(entry, postings=tuple(postings))

    def ids(self, person_ids: Iterable[int]) -> list[int]:
        return list(dict.fromkeys(self.members[p] for p in person_ids if p in self.members))

    def _portions(self, portions: Iterable[Portion[int]]) -> tuple[Portion[int], ...]:
        return tuple(replace(portion, who=self.members[portion.who]) for portion in portions)

    def _division(self, division: Division) -> Division:
        paid: Counter[int] = Counter()
        for payer, minor in division.paid.items():
            paid[self.members[payer]] += minor
        shares: dict[int, Share] = {}
        for sharer, share in division.shares.items():
            other = shares.get(self.members[sharer], Share(0))
            nanos = share.rounded_down_nanos + other.rounded_down_nanos
            shares[self.members[sharer]] = Share(share.minor + other.minor, nanos)
        return Division(paid, shares)
