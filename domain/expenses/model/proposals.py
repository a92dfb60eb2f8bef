"""What one reading of a message would record, complete enough to be shown and saved as it is."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum

from domain.core.model.members import Member, Newcomer, Person, Roster
from domain.core.model.money import Money
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Split, Terms, between, check
from domain.expenses.model.source_messages import Wording
from domain.expenses.model.splits import Portion


class LineKind(StrEnum):
    EXPENSE = "expense"
    REFUND = "refund"
    DEBT = "debt"
    REPAYMENT = "repayment"

    @property
    def is_between_two(self) -> bool:
        return self in (LineKind.DEBT, LineKind.REPAYMENT)


def kind_of(terms: Terms) -> LineKind:
    if terms.split.debt:
        return LineKind.DEBT
    return LineKind.REFUND if terms.amount.minor < 0 else LineKind.EXPENSE


@dataclass(frozen=True, slots=True)
class ProposedLine:
    """A repayment has the terms of a debt: its payer gives the money, and its sharer gets it."""

    terms: Terms
    is_repayment: bool = False
    # What the line said when it was typed.
    wording: Wording = field(default_factory=dict)
    # The price for each sharer, where the amount follows from it.
    per_head: Money | None = None
    # What the amount was worked out from, such as `60 + 10%`.
    working: str = ""
    # A debt that equals what is owed already.
    may_only_repeat: bool = False
    # The number of the expense that a refund is shared like.
    refunds: int | None = None

    @property
    def kind(self) -> LineKind:
        return LineKind.REPAYMENT if self.is_repayment else kind_of(self.terms)

    @property
    def is_by_days_lived(self) -> bool:
        return any(each.by_days_lived for each in self.terms.split.sharers)

    @property
    def needs_review(self) -> bool:
        """Even a plain message needs a draft if the group's history shaped it or casts doubt."""
        return self.may_only_repeat or self.is_by_days_lived or self.refunds is not None

    @property
    def fault(self) -> Refusal | None:
        """Why it cannot be saved. A draft may be invalid between the steps of a change."""
        try:
            check(self.terms)
        except Refusal as refusal:
            return refusal
        return None

    def with_terms(self, terms: Terms) -> "ProposedLine":
        if terms.amount != self.terms.amount:
            return replace(self, terms=terms, per_head=None, working="")
        if terms.split.sharers == self.terms.split.sharers:
            return replace(self, terms=terms)
        working = "" if self.per_head else self.working
        return replace(self, terms=priced(terms, self.per_head), working=working, refunds=None)

    def as_kind(self, kind: LineKind, everyone: Iterable[Portion[int]]) -> "ProposedLine":
        """For a debt or a repayment, the second party is left empty unless only one fits."""
        terms, split = self.terms, self.terms.split
        amount = -abs(terms.amount) if kind is LineKind.REFUND else abs(terms.amount)
        if kind.is_between_two:
            payer = split.payers[0].who
            others = tuple(Portion(each.who) for each in split.sharers if each.who != payer)
            split = Split((Portion(payer),), others if len(others) == 1 else (), debt=True)
            terms = replace(terms, category=None)
        elif not split.sharers:
            split = Split(split.payers, tuple(everyone), everyone=True)
        else:
            original = split.original and abs(split.original)
            if original and kind is LineKind.REFUND:
                original = -original
            split = replace(split, debt=False, original=original)
        return replace(
            self,
            terms=replace(terms, amount=amount, split=split),
            is_repayment=kind is LineKind.REPAYMENT,
            per_head=None if kind.is_between_two else self.per_head,
            refunds=None,
        )


@dataclass(frozen=True, slots=True)
class Proposal:
    """Stored while a draft is open. Nobody in it has joined the group because of it."""

    items: tuple[ProposedLine, ...]
    # The people in it who have no member row yet. Their ids are negative.
    newcomers: tuple[Member, ...] = ()
    # The currency code of an amount that was typed without one.
    currency: str | None = None
    # The topic and the words of each thing that the message left open.
    doubts: tuple[tuple[str, str], ...] = ()
    # Its author has changed it, so it is no longer a reading of the message.
    is_changed: bool = False

    @property
    def fault(self) -> Refusal | None:
        return next(filter(None, (item.fault for item in self.items)), None)

    @property
    def outcome(self) -> Hashable:
        """Equal for two proposals that would move the same money. Their titles may differ."""
        lines = ((item.kind, item.terms, item.terms.split) for item in self.items)
        return self.newcomers, tuple(
            (kind, terms.amount, terms.day, frozenset(split.payers), frozenset(split.sharers))
            for kind, terms, split in lines
        )

    def person(self, member_id: int, roster: Roster) -> Person:
        for each in self.newcomers:
            if each.id == member_id:
                return Newcomer(each.name, each.username, each.user_id)
        return roster.successor(member_id)

    def with_item(self, place: int, item: ProposedLine) -> "Proposal":
        items = (*self.items[:place], item, *self.items[place + 1 :])
        return replace(self, items=items, is_changed=True)


def priced(terms: Terms, per_head: Money | None) -> Terms:
    """The terms with the total of a price per head. Someone with a weight of two pays twice."""
    split = terms.split
    if not (per_head and split.sharers and split.is_by_weight) or split.period or split.original:
        return terms
    heads = sum(1 if each.weight is None else each.weight for each in split.sharers)
    minor = abs(per_head.minor) * heads
    if minor != int(minor):
        minor = abs(per_head.minor) * len(split.sharers)
    amount = Money(int(minor), per_head.currency)
    return replace(terms, amount=-amount if terms.amount.minor < 0 else amount)


def paid_by_one(terms: Terms, member_id: int) -> Terms:
    """In a debt, picking the other party turns it round."""
    split = terms.split
    if split.debt and split.is_shared_by(member_id):
        return replace(terms, split=between(member_id, split.payers[0].who, debt=True))
    return replace(terms, split=replace(split, payers=(Portion(member_id),), from_pot=False))


def owed_by(terms: Terms, member_id: int) -> Terms:
    """A debt with another debtor. Picking the creditor turns it round."""
    split = terms.split
    if split.sharers and split.payers[0].who == member_id:
        return paid_by_one(terms, split.sharers[0].who)
    return terms.with_sharers(Portion(member_id))
