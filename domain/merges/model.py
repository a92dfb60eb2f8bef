"""A guest who turns out to be a member."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date

from domain.core.model.events import Event
from domain.core.model.ledger import Account, Entry, Kind, Posting
from domain.core.model.members import Member, Roster, Standing
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Split
from domain.expenses.model.splits import Portion


class MergeRefusal(Refusal):
    pass


class NotOnTelegram(MergeRefusal, code="members.not_on_telegram"):
    """Only someone on Telegram can confirm that they are the guest."""

    member_id: int


class MergeIsClosed(MergeRefusal, code="members.merge_is_closed"):
    pass


class MergeAwaits(MergeRefusal, code="members.merge_awaits"):
    """Someone else must answer: this member or, with None, any other."""

    member_id: int | None


class GuestIsSettling(MergeRefusal, code="members.guest_is_settling"):
    member_id: int


@dataclass(frozen=True, slots=True)
class MergeProposal:
    """It needs the member and a witness: either alone could gain by moving the guest's balance."""

    guest_id: int
    member_id: int
    # The bot asked by itself, when the member joined.
    on_joining: bool = False
    member_agrees: bool = False
    witness_id: int | None = None
    id: int = 0

    @property
    def refusal(self) -> MergeAwaits:
        return MergeAwaits(None if self.member_agrees else self.member_id)

    def agreed_by(self, actor_id: int) -> "MergeProposal":
        if actor_id == self.member_id and not self.member_agrees:
            return replace(self, member_agrees=True)
        if actor_id != self.member_id and self.witness_id is None:
            return replace(self, witness_id=actor_id)
        raise self.refusal

    def needs_witness(self, roster: Roster) -> bool:
        """Only if someone outside their wallet is on Telegram, if only as an unseen @username."""
        wallet_ids = roster.wallet_ids(self.member_id)
        others = (other for other in roster if other.has_joined and other.id not in wallet_ids)
        return any(other.username or not other.is_guest for other in others)

    def is_agreed(self, roster: Roster) -> bool:
        is_witnessed = self.witness_id is not None or not self.needs_witness(roster)
        return self.member_agrees and is_witnessed


class MergeProposed(Event):
    proposal: MergeProposal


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
    """Only even shares can double, since stated amounts and percents are what was consumed."""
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
