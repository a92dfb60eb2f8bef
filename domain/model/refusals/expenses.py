"""Expenses that cannot be recorded or changed."""

from domain.model.refusals import Refusal


class ExpenseRefusal(Refusal):
    pass


class TitleTooLong(ExpenseRefusal, code="expenses.title_too_long"):
    pass


class TooManyExpenses(ExpenseRefusal, code="expenses.too_many_expenses"):
    pass


class NoSuchExpense(ExpenseRefusal, code="expenses.no_such_expense"):
    number: int


class ExpenseIsVoid(ExpenseRefusal, code="expenses.expense_is_void"):
    number: int


class ExpenseChanged(ExpenseRefusal, code="expenses.expense_changed"):
    """It is no longer the version that the actor saw."""

    number: int


class NothingMissed(ExpenseRefusal, code="expenses.nothing_missed"):
    """No expense is left to add this member to."""

    member_id: int


class NotASharer(ExpenseRefusal, code="expenses.not_a_sharer"):
    number: int
    member_id: int


class CannotOptOut(ExpenseRefusal, code="expenses.cannot_opt_out"):
    """Their share was given as a figure, or nobody would be left to take it over."""

    number: int


class AlreadyObjected(ExpenseRefusal, code="expenses.already_objected"):
    number: int


class NoObjection(ExpenseRefusal, code="expenses.no_objection"):
    """None is waiting for an answer."""


class OnlyPayerAgrees(ExpenseRefusal, code="expenses.only_payer_agrees"):
    payer_ids: tuple[int, ...]


class PartsInOldCurrency(ExpenseRefusal, code="expenses.parts_in_old_currency"):
    """The currency changes, but some people's exact amounts were given in the old one."""

    number: int


class DebtNeedsTwo(ExpenseRefusal, code="expenses.debt_needs_two"):
    """One person owes, and another is owed."""


class NegativeDebt(ExpenseRefusal, code="expenses.negative_debt"):
    pass
