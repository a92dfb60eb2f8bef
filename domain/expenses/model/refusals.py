"""Expenses that cannot be recorded or changed."""

from fractions import Fraction

from domain.core.model.money import Money
from domain.core.model.refusals import Refusal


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


class NotYourExpense(ExpenseRefusal, code="expenses.not_your_expense"):
    number: int

    is_storable = False


class NotYourOffer(ExpenseRefusal, code="expenses.not_your_offer"):
    """The actor may not add this newcomer to any of the offered expenses."""

    member_id: int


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


class HasNoShare(ExpenseRefusal, code="expenses.has_no_share"):
    """A correction takes out someone who is not a sharer."""

    name: str


class NothingLeftToShare(ExpenseRefusal, code="expenses.nothing_left_to_share"):
    """A correction adds a sharer, but all the others have fixed parts."""

    name: str


class DebtNeedsTwo(ExpenseRefusal, code="expenses.debt_needs_two"):
    """One person owes, and another is owed."""


class NegativeDebt(ExpenseRefusal, code="expenses.negative_debt"):
    pass


class BillRefusal(Refusal):
    pass


class NotYourBill(BillRefusal, code="bills.not_your_bill"):
    pass


class NoItems(BillRefusal, code="bills.no_items"):
    pass


class TooManyItems(BillRefusal, code="bills.too_many_items"):
    pass


class ItemSaysTooMuch(BillRefusal, code="bills.item_says_too_much"):
    """An item has a name, a price and perhaps those who had it."""

    typed: str


class TotalOff(BillRefusal, code="bills.total_off"):
    stated: Money
    summed: Money


class NothingToPay(BillRefusal, code="bills.nothing_to_pay"):
    """The discounts are as large as the bill."""


class BillIsClosed(BillRefusal, code="bills.bill_is_closed"):
    number: int | None


class BillChanged(BillRefusal, code="bills.bill_changed"):
    """Its items are no longer those that the actor saw."""


class SplitRefusal(Refusal):
    pass


class NobodyShares(SplitRefusal, code="splits.nobody_shares"):
    pass


class SplitOff(SplitRefusal, code="splits.split_off"):
    """`missing` is negative when the parts come to more than the total."""

    total: Money
    missing: Money
    of_payers: bool = False


class PercentOff(SplitRefusal, code="splits.percent_off"):
    percent: Fraction


class NegativeShare(SplitRefusal, code="splits.negative_share"):
    pass
