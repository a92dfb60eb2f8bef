"""A group's past as a file tells it, whichever app wrote the file, and what reading it takes.

A person is an index into `History.people`, since two people can have one name.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from datetime import date
from enum import StrEnum
from functools import cached_property

from domain.core.model.money import Currencies, Currency, Money
from domain.files.model.columns import SheetColumn
from domain.files.model.refusals import FileQuestion

# Keys of answers that no question asks for: the day of the import, the year of dates that give
# none, and whether the encoding was guessed right.
TODAY, YEAR = "today", "year"
NAMES, RIGHT, WRONG = "names", "right", "wrong"
# ISO 4217's code for no currency. A dry run uses it, since it has no group's to fall back on.
NO_CURRENCY = Currency("XXX", 2)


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


@dataclass(frozen=True, slots=True)
class _Row:
    day: date
    title: str
    amount: Money
    _: KW_ONLY
    # The row of the file. In JSON, it is the place in the list of expenses.
    number: int = 0
    fingerprint: str = ""


@dataclass(frozen=True, slots=True)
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


@dataclass(frozen=True, slots=True)
class PaymentRow(_Row):
    payer: int
    recipient: int

    @property
    def nets(self) -> MinorByPerson:
        return {self.payer: self.amount.minor, self.recipient: -self.amount.minor}


@dataclass(frozen=True, slots=True)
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


@dataclass(frozen=True, slots=True)
class ReadContext:
    """What a reader knows besides the file."""

    currencies: Currencies
    default_currency: Currency | None
    answers: Mapping[str, str]

    def answer(self, question: FileQuestion) -> str:
        """The option that has been chosen. Until there is one, this raises the question."""
        if (answer := self.answers.get(question.key, "")) not in question.options:
            raise question
        return answer
