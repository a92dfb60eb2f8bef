"""The reasons why a typed text cannot be read."""

from domain.core.model.refusals import MoneyRefusal, Refusal
from domain.expenses.model.refusals import NobodyShares


class Unreadable(Refusal):
    pass


class BadLine(Unreadable):
    """One of several expenses is at fault. Blank lines are not counted."""

    number: int
    typed: str
    cause: Unreadable | MoneyRefusal | NobodyShares


class TooManyLines(Unreadable):
    pass


class NothingToChange(Unreadable):
    pass


class NoAmount(Unreadable):
    pass


class NoCurrency(Unreadable):
    """The text is fine, but its amount is bare and the group has no currency yet."""


class BadNumber(Unreadable):
    typed: str


class DivisionByZero(Unreadable):
    pass


class SumTooLong(Unreadable):
    pass


class UnequalAmounts(Unreadable):
    """Both sides of `=` are in one currency, and differ."""

    typed: str


class TitleTooLong(Unreadable):
    pass


class SearchTooLong(Unreadable):
    most: int


class NoteTooLong(Unreadable):
    pass


class CategoryTooLong(Unreadable):
    pass


class NameTooLong(Unreadable):
    pass


class UnknownPerson(Unreadable):
    typed: str


class NamedTwice(Unreadable):
    """Someone has two different parts, or both shares and is left out."""

    name: str


class BadPart(Unreadable):
    """What follows a name is no amount, percent or weight that this person can have."""

    typed: str


class BadDate(Unreadable):
    typed: str


class BadPeriod(Unreadable):
    typed: str


class BackwardPeriod(Unreadable):
    pass


class PeriodTooLong(Unreadable):
    pass


class TwoDates(Unreadable):
    pass


class SecondAmount(Unreadable):
    """A payment has one amount."""


class SecondPerson(Unreadable):
    """A payment names one person."""


class NotAnExpense(Unreadable):
    """It says a debt or a repayment, where only an expense will do."""
