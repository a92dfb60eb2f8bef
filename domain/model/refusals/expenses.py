"""Expenses that cannot be recorded or changed."""

from domain.model.refusals import Refusal


class ExpenseRefusal(Refusal):
    pass


class TitleTooLong(ExpenseRefusal):
    pass


class TooManyExpenses(ExpenseRefusal):
    pass


class NoSuchExpense(ExpenseRefusal):
    number: int


class ExpenseIsVoid(ExpenseRefusal):
    number: int


class ExpenseChanged(ExpenseRefusal):
    """It is no longer the version that the actor saw."""

    number: int


class NothingMissed(ExpenseRefusal):
    """No expense is left to add this member to."""

    member_id: int
