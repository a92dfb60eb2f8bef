"""What a member said about an expense, before the group's defaults fill in the rest."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum

from domain.core.model.members import Person
from domain.core.model.money import Currency, Money
from domain.core.model.periods import Period
from domain.expenses.model.splits import Portion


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
    # The `14` of `14 each`. The amount is this for each sharer.
    per_head: Money | None = None
    # What the amount was worked out from, such as `60 + 10%` or `4 × 18`. Empty if it was typed.
    working: str = ""
    # The payer is the pot's keeper.
    from_pot: bool = False

    @property
    def is_refund(self) -> bool:
        """The payers of a refund are those who got the money."""
        return self.amount is not None and self.amount.minor < 0

    @property
    def is_for_everyone(self) -> bool:
        return self.everyone or not self.sharers

    @property
    def only_excludes(self) -> bool:
        return bool(self.excluded) and not self.sharers


@dataclass(frozen=True, slots=True)
class DebtReading:
    debtor: Person
    creditor: Person
    amount: Money
    title: str = ""
    day: date | None = None


# A line of a message that becomes one expense.
LineReading = ExpenseReading | DebtReading


class CorrectionVerb(StrEnum):
    """What a correction asks for, other than new terms."""

    VOID = "void"
    RESTORE = "restore"
    # It says that something is wrong, but not what would be right.
    COMPLAIN = "complain"
    # `repaid_by` have paid their share back.
    REPAY = "repay"


@dataclass(frozen=True, slots=True)
class Correction:
    """Whatever it leaves out stays as it is."""

    verb: CorrectionVerb | None = None
    stated: ExpenseReading = ExpenseReading()
    added: tuple[Person, ...] = ()
    removed: tuple[Person, ...] = ()
    # `Dev, not Cleo`: the new person and the old one, as the payer or as a sharer.
    swapped: tuple[Person, Person] | None = None
    # Their own parts. The others keep theirs.
    parts: tuple[tuple[Person, Money], ...] = ()
    # The same, for parts that are weights or percents.
    portions: tuple[Portion[Person], ...] = ()
    # Added to the amount. Either may be negative.
    more: Money | None = None
    more_percent: Decimal | None = None
    # The same figure, in this currency.
    currency: Currency | None = None
    equally: bool = False
    # An expense becomes money back, and a debt is owed the other way.
    reversed: bool = False
    repaid_by: tuple[Person, ...] = ()
    repaid_to: Person | None = None

    @property
    def taken_in(self) -> list[Person]:
        """Those whom it makes sharers, beside any in `stated`."""
        given = (*(who for who, _part in self.parts), *(portion.who for portion in self.portions))
        return [*self.added, *given, *(self.swapped or ())[:1]]

    def new_amount(self, old: Money) -> Money | None:
        """None if it says nothing about the amount."""
        amount, more = self.stated.amount or old, self.more
        if self.currency:
            amount = Money.of(amount.major, self.currency)
        if self.more_percent:
            minor = (abs(amount.minor) * self.more_percent / 100).to_integral_value(ROUND_HALF_UP)
            more = Money(int(minor), amount.currency)
        if more:
            size = abs(amount) + more
            size.require_payable()
            amount = size if amount.minor > 0 else -size
        return self.stated.amount if amount == old else amount

    def only_removes(self, person: Person) -> bool:
        return replace(self, stated=replace(self.stated, everyone=False)) in (
            Correction(removed=(person,)),
            Correction(stated=ExpenseReading(excluded=(person,))),
        )

    def as_money_back(self) -> "Correction":
        """A refund's new amount is usually typed with no minus."""
        amount, original = self.stated.amount, self.stated.original
        if amount is None or amount.minor < 0:
            return self
        stated = replace(self.stated, amount=-amount, original=original and -original)
        return replace(self, stated=stated)


def as_expense(stated: LineReading) -> ExpenseReading:
    """A debt moves money as if the creditor had paid for the debtor alone."""
    if isinstance(stated, ExpenseReading):
        return stated
    payers, sharers = (Portion(stated.creditor),), (Portion(stated.debtor),)
    return ExpenseReading(stated.amount, None, stated.title, payers, sharers, day=stated.day)
