"""A guest who turns out to be a member."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date

from domain.core.model.ledger import Account, Entry, Kind, Posting
from domain.core.model.members import Member, Roster, Standing
from domain.expenses.model.expenses import Split
from domain.expenses.model.splits import Portion
from domain.people.model.refusals import MergeAwaits


@dataclass(frozen=True, slots=True)
class Proposal:
    """The member could be after a guest's credit, and another after an end to a guest's debt."""

    guest_id: int
    member_id: int
    # The bot asked by itself, when the member joined.
    on_joining: bool = False
    member_agrees: bool = False
    witness_id: int | None = None
    id: int = 0

    def agreed_by(self, tapper: Member) -> "Proposal":
        if tapper.id == self.member_id and not self.member_agrees:
            return replace(self, member_agrees=True)
        if tapper.id != self.member_id and tapper.has_joined and self.witness_id is None:
            return replace(self, witness_id=tapper.id)
        raise MergeAwaits(None if self.member_agrees else self.member_id)

    def needs_witness(self, roster: Roster) -> bool:
        """Where nobody else is on Telegram, the member's word is all there can be.

        An @username not seen yet is on Telegram, so nobody takes over what they are owed alone.
        """
        others = (other for other in roster if other.has_joined and other.id != self.member_id)
        return any(other.username or not other.is_guest for other in others)

    def is_agreed(self, roster: Roster) -> bool:
        is_witnessed = self.witness_id is not None or not self.needs_witness(roster)
        return self.member_agrees and is_witnessed


def united(guest: Member, member: Member) -> Member:
    is_in = guest.is_active or member.is_active
    return replace(
        member,
        standing=Standing.ACTIVE if is_in else Standing.LEFT,
        weight=guest.weight if member.weight == 1 else member.weight,
    )


def entry_moving(accounts: Iterable[Account], member_id: int, day: date) -> Entry | None:
    """Empties the guest's accounts into the member's."""
    postings: list[Posting] = []
    for account in accounts:
        if account.net_minor:
            taken = Posting(member_id, account.net, rounded_down_nanos=account.rounded_down_nanos)
            postings += [replace(-taken, member_id=account.member_id), taken]
    return Entry(Kind.MERGE, day, tuple(postings)) if postings else None


def counts_twice(split: Split, guest_id: int, member_id: int) -> bool:
    """Stated amounts and percents are what was really had, so only even shares can double."""
    return {guest_id, member_id} <= {p.who for p in split.sharers if p.shares_the_rest}


def as_one(split: Split, guest_id: int, member_id: int) -> Split:
    """With the member in the guest's place, and one share where each had their own.

    In a bill over a period, the caller counts that share's days again.
    """

    def renamed(portions: Iterable[Portion[int]]) -> tuple[Portion[int], ...]:
        return tuple(replace(p, who=member_id) if p.who == guest_id else p for p in portions)

    sharers = split.sharers
    if counts_twice(split, guest_id, member_id):
        both = [p for p in sharers if p.shares_the_rest and p.who in (guest_id, member_id)]
        larger = max(both, key=lambda p: p.for_one_day.weight or 0)
        kept = replace(larger, extra_minor=sum(p.extra_minor for p in both))
        sharers = tuple(kept if p is larger else p for p in sharers if p is larger or p not in both)
    excluded = (member_id if who == guest_id else who for who in split.excluded)
    joined = replace(split, payers=renamed(split.payers), sharers=renamed(sharers))
    return replace(
        joined,
        excluded=tuple(who for who in dict.fromkeys(excluded) if not joined.is_shared_by(who)),
    )
