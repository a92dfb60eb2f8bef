"""What a typed expense says, before the group's defaults fill in the rest."""

from dataclasses import dataclass
from datetime import date

from domain.model.members import Person
from domain.model.money import Money
from domain.model.periods import Period
from domain.model.splits import Portion


@dataclass(frozen=True, slots=True)
class ExpenseReading:
    """Whatever was not said is None, empty or False."""

    amount: Money | None = None
    # The `850 czk` of `850 czk = 35.12 eur`.
    original: Money | None = None
    title: str = ""
    payers: tuple[Portion[Person], ...] = ()
    sharers: tuple[Portion[Person], ...] = ()
    # Every member shares, beside those in `sharers` and apart from those in `excluded`.
    everyone: bool = False
    # The payers share, beside those in `sharers`.
    with_payer: bool = False
    excluded: tuple[Person, ...] = ()
    day: date | None = None
    period: Period | None = None
    category: str | None = None
