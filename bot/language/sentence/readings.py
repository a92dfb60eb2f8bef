"""What a typed message says, before the group's defaults fill in the rest."""

from dataclasses import dataclass
from enum import StrEnum

from domain.core.model.members import Person
from domain.core.model.money import Money
from domain.expenses.model.readings import DebtReading, ExpenseReading


@dataclass(frozen=True, slots=True)
class RepaymentReading:
    payer: Person
    recipient: Person
    # None in `paid Ben back`.
    amount: Money | None
    # If not, the amount's currency is only the group's, and the one that is owed should be used.
    names_currency: bool = False


Item = ExpenseReading | DebtReading | RepaymentReading
# One way to understand a whole message.
Reading = tuple[Item, ...]


class Topic(StrEnum):
    """What a message leaves open. Drafts store the values."""

    AMOUNT = "amount"  # which number it is, or whether it is exact
    PER_HEAD = "per_head"  # whether the amount is for each or for all
    EXTRA = "extra"  # whether a tip, fee or discount is in the amount already
    CURRENCY = "currency"
    DATE = "date"
    PAYER = "payer"
    SHARERS = "sharers"
    PARTS = "parts"  # how much falls to each
    KIND = "kind"  # an expense, a refund, a debt or a repayment, and in which direction
    NAME = "name"  # who is meant by a name
    LINES = "lines"  # whether several lines are one expense
    WORDS = "words"  # words that may affect the money, and that no reading explains
    RECEIPT = "receipt"  # whether a receipt's picture was read right


@dataclass(frozen=True, slots=True)
class Doubt:
    topic: Topic
    # The words in question, as typed.
    typed: str


@dataclass(frozen=True, slots=True)
class Interpretation:
    # At least one, the likeliest first, no two alike.
    readings: tuple[Reading, ...]
    # Why the first reading needs confirming, the most important first.
    doubts: tuple[Doubt, ...] = ()

    @property
    def is_sure(self) -> bool:
        return not self.doubts
