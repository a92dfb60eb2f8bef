"""A group's past as a file tells it, the same whichever app wrote the file.

A person is an index into `History.people`, since two people can have one name.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from functools import cached_property

from domain.core.model.money import Currencies, Currency, Money
from domain.files.model.columns import SheetColumn

# Answers that nobody is asked for: the day of the import, the year of dates that give none, and
# whether the letters of a file that is not Unicode were guessed right.
TODAY, YEAR = "today", "year"
NAMES, RIGHT, WRONG = "names", "right", "wrong"

MinorByPerson = Mapping[int, int]
Nets = Mapping[Currency, MinorByPerson]


def weight_key(person: int) -> str:
    """The answer that gives the weight of someone who never paid, which a file may leave out."""
    return f"weight_{person}"


class Source(StrEnum):
    QUITS = "quits"
    SPLITWISE = "splitwise"
    SPLIIT = "spliit"
    IHATEMONEY = "ihatemoney"
    COSPEND = "cospend"
    SETTLE_UP = "settle_up"
    TRICOUNT = "tricount"
    SPREADSHEET = "spreadsheet"


@dataclass(frozen=True, slots=True, kw_only=True)
class _Row:
    day: date
    title: str
    amount: Money
    # Only a row that was read from a file has these two. In JSON, the number is its place in
    # the list of expenses.
    number: int = 0
    fingerprint: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class ExpenseRow(_Row):
    """`paid` and `shares` each sum to the amount, which is negative in a refund."""

    category: str | None
    paid: MinorByPerson
    shares: MinorByPerson

    @property
    def nets(self) -> MinorByPerson:
        nets = Counter(self.paid)
        nets.subtract(self.shares)
        return {person: net for person, net in nets.items() if net}


@dataclass(frozen=True, slots=True, kw_only=True)
class PaymentRow(_Row):
    payer: int
    recipient: int

    @property
    def nets(self) -> MinorByPerson:
        return {self.payer: self.amount.minor, self.recipient: -self.amount.minor}


@dataclass(frozen=True, slots=True, kw_only=True)
class AdjustmentRow(_Row):
    """A move of nets that is neither spending nor one person paying another.

    A write-off, a merge, one currency's side of a conversion, or a repayment to several people.
    The nets sum to zero, and the amount is the sum of the positive ones.
    """

    nets: MinorByPerson


Row = ExpenseRow | PaymentRow | AdjustmentRow


class SkipReason(StrEnum):
    DELETED = "deleted"  # in the app's bin
    ZERO = "zero"  # moves no money
    NOTE = "note"  # has neither a date nor an amount
    SUM = "sum"  # adds up other rows
    ASKED = "asked"  # of a kind that an answer left out


@dataclass(frozen=True, slots=True)
class SkippedRow:
    number: int
    reason: SkipReason


@dataclass(frozen=True, slots=True)
class Assumptions:
    """What the reader took the file to mean, for the preview to show."""

    columns: tuple[SheetColumn, ...] = ()
    # For dates with no year, and for rows with no date.
    year: int | None = None
    day: date | None = None
    # Names and titles whose letters are a guess, since the file is not Unicode.
    guessed: tuple[str, ...] = ()
    # The rows that name no sharers, and were shared among all the people of the file.
    rows_for_everyone: int = 0


@dataclass(frozen=True)
class History:
    source: Source
    people: tuple[str, ...]
    rows: tuple[Row, ...]
    skipped: tuple[SkippedRow, ...] = ()
    # The nets that the file itself states. Where it states none, this is empty.
    totals: Nets = field(default_factory=dict)
    # The one person who stands for all who took part but have no column in the file.
    former_members: int | None = None
    # Those whom the app marks as no longer in the group.
    gone: tuple[int, ...] = ()
    # Those whose weight the file leaves out, and who were counted as 1.
    assumed_weights: tuple[int, ...] = ()
    assumed: Assumptions = field(default_factory=Assumptions)

    @cached_property
    def nets(self) -> Nets:
        """Every currency of the rows, with the nets that are not zero."""
        sums: dict[Currency, Counter[int]] = {}
        for row in self.rows:
            if row.amount.currency not in sums:
                sums[row.amount.currency] = Counter()
            sums[row.amount.currency].update(row.nets)
        return {
            currency: {person: nets[person] for person in sorted(nets) if nets[person]}
            for currency, nets in sums.items()
        }


# ISO 4217's code for none, for where there is no group to ask.
NO_CURRENCY = Currency("XXX", 2)


@dataclass(frozen=True, slots=True)
class ReadContext:
    currencies: Currencies
    default_currency: Currency | None
    answers: Mapping[str, str]
