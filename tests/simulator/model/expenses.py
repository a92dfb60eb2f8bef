"""Expenses: who paid, and who used how much."""

from dataclasses import dataclass, replace
from datetime import date, datetime

from tests.simulator import wording
from tests.simulator.model import residence, trips
from tests.simulator.model.books import negated
from tests.simulator.model.outcomes import Outcome, Refused
from tests.simulator.model.rounding import round_fairly
from tests.simulator.model.splits import Sharing, Split


class Spending(Outcome):
    RECORDED = "expense recorded"
    REFUND = "refund recorded"


@dataclass(frozen=True)
class Terms:
    title: str
    day: date
    currency: str
    total: int
    # A lone payer has None, and pays whatever the total is.
    payers: dict
    split: Split

    @property
    def paid(self):
        paid = {name: amount or self.total for name, amount in self.payers.items()}
        if sum(paid.values()) != self.total:
            raise Refused(Sharing.UNBALANCED)
        return paid

    @property
    def exact_shares(self):
        return self.split.exact_shares(self.total)


@dataclass(frozen=True)
class Expense:
    number: int
    author: str | None
    terms: Terms
    shares: dict
    recorded_at: datetime
    # The /add message that it came from, as it now reads.
    message: object = None
    is_void: bool = False
    is_private: bool = False
    # The buttons of each version so far.
    faces: tuple = ()

    @property
    def buttons(self):
        if self.author is None:
            # Several days of a schedule may share one message, so these are left untapped.
            return ()
        if self.is_void:
            return (wording.BRING_BACK,)
        return (wording.UNDO, wording.NOT_ME) if len(self.shares) > 1 else (wording.UNDO,)

    @property
    def nets(self):
        if self.is_void:
            return {}
        paid = self.terms.paid
        return {n: paid.get(n, 0) - self.shares.get(n, 0) for n in [*paid, *self.shares]}


def add(books, author, terms, message):
    if shown := books.answers.get("reading"):
        return record(books, author, shown, message)
    split = terms.split
    if split.is_for_everyone:
        split = replace(split, weights=dict.fromkeys(trips.everyone(books)))
    terms = replace(terms, split=split.weighed(books))
    if split.period:
        residence.offer_days_lived(books, terms)
    return record(books, author, terms, message)


def record(books, author, terms, message=None):
    number = len(books.expenses) + 1
    seen = books.seen and books.seen.shares(number)
    shares = round_fairly(books, terms.currency, terms.exact_shares, seen)
    books.post(terms.currency, terms.paid, negated(shares))
    keep(books, Expense(number, author, terms, shares, books.now, message))
    books.note(Spending.RECORDED if terms.total > 0 else Spending.REFUND)


def keep(books, expense):
    books.expenses[expense.number] = replace(expense, faces=(*expense.faces, expense.buttons))
