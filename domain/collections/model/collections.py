"""A collection or a pot, and the checklist of who has paid.

A collection is one expense that its organiser paid, and its lines are that expense's shares. A pot
is no expense: its payments only move money to its keeper, and its spending is recorded as it goes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum, auto

from domain.core.model.events import Event
from domain.core.model.members import Person
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense, Split, Terms
from domain.expenses.model.splits import Portion
from domain.payments.model.settlements import LateReceipt, Settlement, State

# Expenses before and after. A new one has nothing before.
Changes = Sequence[tuple[Expense | None, Expense]]


@dataclass(frozen=True, slots=True)
class CollectionReading:
    """What a member asked for. With nobody named, it is for everyone."""

    each: Money
    title: str = ""
    # Each with how many times they pay the amount.
    named: tuple[tuple[Person, int], ...] = ()
    everyone: bool = True
    excluded: tuple[Person, ...] = ()
    category: str | None = None


@dataclass(frozen=True, slots=True)
class Collection:
    is_pot: bool
    # Of a pot, its keeper.
    organiser_id: int
    title: str
    # What a new line asks for.
    each: Money
    # A late joiner may add a line.
    for_everyone: bool
    opened_at: datetime
    # When the lines were last asked for money. Reminders count from then.
    asked_at: datetime
    id: int = 0
    # It changes with the amounts, so that nobody says "I paid" to one that they did not see.
    version: int = 1
    # What it came from, such as a chat message, so that an edit of that can find it.
    origin: str | None = None
    closed_at: datetime | None = None
    remind_at: datetime | None = None
    # Names the message that has called the organiser, for as long as any claim waits.
    call_id: int | None = None
    # Whom its command names and excepts, so that an edit changes only what was edited.
    named_ids: tuple[int, ...] = ()
    excepted_ids: tuple[int, ...] = ()

    @property
    def is_open(self) -> bool:
        return self.closed_at is None


class Status(Enum):
    # The organiser's own line, or one in their wallet. It asks for no payment.
    OWN = auto()
    UNPAID = auto()
    WAITING = auto()
    DISPUTED = auto()
    PAID = auto()


@dataclass(frozen=True, slots=True)
class Line:
    member_id: int
    due: Money
    paid: Money
    is_own: bool = False
    # Oldest first.
    payments: Sequence[Settlement] = ()

    @property
    def left(self) -> Money:
        minor = 0 if self.is_own else max(self.due.minor - self.paid.minor, 0)
        return replace(self.due, minor=minor)

    @property
    def claim(self) -> Settlement | None:
        """The payment that waits for the organiser's answer, even if its hold has ended."""
        unanswered = (
            each
            for each in reversed(self.payments)
            if each.state is State.MARKED_PAID or each.late_receipt is LateReceipt.AWAITED
        )
        return next(unanswered, None)

    @property
    def dispute(self) -> Settlement | None:
        return next((each for each in self.payments if each.state is State.DISPUTED), None)

    @property
    def status(self) -> Status:
        if self.claim:
            return Status.WAITING
        if self.is_own:
            return Status.OWN
        if not self.left.minor:
            return Status.PAID
        return Status.DISPUTED if self.dispute else Status.UNPAID

    @property
    def is_to_pay(self) -> bool:
        return self.status in (Status.UNPAID, Status.DISPUTED)

    @property
    def came_in(self) -> Money:
        return max(self.due, self.paid) if self.is_own else self.paid


@dataclass(frozen=True, slots=True)
class Checklist:
    collection: Collection
    lines: Sequence[Line]
    # The number of the expense that a collection is, or those of a pot's spending.
    numbers: Sequence[int]
    # The total of those that are not void.
    spent: Money
    # By settlement, the id of its latest transfer. These ids rise with every new claim.
    attempts: Mapping[int, int] = field(default_factory=dict)

    @property
    def is_void(self) -> bool:
        return not (self.collection.is_pot or self.spent.minor)

    @property
    def is_running(self) -> bool:
        return self.collection.is_open and not self.is_void

    @property
    def to_pay(self) -> list[Line]:
        return [line for line in self.lines if line.is_to_pay and self.collection.is_open]

    @property
    def claims(self) -> list[Settlement]:
        """Oldest first."""
        claims = (line.claim for line in self.lines if line.claim)
        return sorted(claims, key=lambda claim: self.attempts[claim.id])

    @property
    def is_complete(self) -> bool:
        return not (self.to_pay or self.claims)

    @property
    def due(self) -> Money:
        return self._total([line.due for line in self.lines])

    @property
    def came_in(self) -> Money:
        return self._total([line.came_in for line in self.lines])

    @property
    def in_the_pot(self) -> Money:
        """Below zero, the keeper has paid the difference from their own pocket."""
        return self.came_in - self.spent

    @property
    def asked_minor(self) -> dict[int, int]:
        return {line.member_id: line.due.minor for line in self.lines if line.due.minor}

    def line_of(self, member_id: int) -> Line | None:
        return next((line for line in self.lines if line.member_id == member_id), None)

    def repeated_by(self, changes: Changes) -> Money | None:
        """A new expense's amount that equals its total, with the organiser's line or without."""
        totals = {self.due, self._total([line.due for line in self.lines if not line.is_own])}
        for before, after in changes:
            amount, split = after.terms.amount, after.terms.split
            is_new = not (after.void or (before and before.terms.amount == amount))
            is_spending = not (split.debt or split.from_pot or after.number in self.numbers)
            if is_new and is_spending and amount in totals:
                return amount
        return None

    def overspent_by(self, changes: Changes) -> Money | None:
        """What these changes, which it counts already, took from a pot that is now short."""

        def taken_minor(expense: Expense | None) -> int:
            return expense.from_pot_minor if expense and expense.number in self.numbers else 0

        minor = sum(taken_minor(after) - taken_minor(before) for before, after in changes)
        return replace(self.spent, minor=minor) if self.in_the_pot.minor < 0 < minor else None

    def _total(self, amounts: Sequence[Money]) -> Money:
        return replace(self.spent, minor=sum(amount.minor for amount in amounts))


@dataclass(frozen=True, slots=True)
class PastCollection:
    """As it moves to another group, by an export or an upgrade of the chat."""

    collection: Collection
    numbers: Sequence[int]
    # By member. Only a pot asks for amounts of its own.
    asked_minor: Mapping[int, int]
    paid_minor: Mapping[int, int]


def with_lines(terms: Terms, organiser_id: int, asked_minor: Mapping[int, int]) -> Terms:
    """Exact shares, so that adding or removing one changes nobody else's."""
    sharers = tuple(Portion(who, exact_minor=minor) for who, minor in asked_minor.items())
    amount = replace(terms.amount, minor=sum(asked_minor.values()))
    return replace(terms, amount=amount, split=Split((Portion(organiser_id),), sharers))


class CollectionAsked(Event):
    """It has started, or a pot asks for more. Its card is posted."""

    collection_id: int
    is_new: bool = True


class CollectionChanged(Event):
    collection_id: int


class LinesChanged(Event):
    """Someone was added, left out or asked for another amount."""

    collection_id: int
    actor_id: int
    # By member, what is asked of them now. Zero for a line that is gone.
    asked: Mapping[int, Money]


class CollectionClosed(Event):
    collection_id: int
    actor_id: int
