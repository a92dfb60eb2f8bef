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


class NotASharer(ExpenseRefusal):
    number: int
    member_id: int


class CannotOptOut(ExpenseRefusal):
    """Their share was given as a figure, or nobody would be left to take it over."""

    number: int


class AlreadyObjected(ExpenseRefusal):
    number: int


class NoObjection(ExpenseRefusal):
    """None is waiting for an answer."""


class OnlyPayerAgrees(ExpenseRefusal):
    payer_ids: tuple[int, ...]


class PartsInOldCurrency(ExpenseRefusal):
    """The currency changes, but some people's exact amounts were given in the old one."""

    number: int
