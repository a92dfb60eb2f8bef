"""Itemised bills that cannot be opened or changed."""

from domain.model.money import Money
from domain.model.refusals import Refusal


class BillRefusal(Refusal):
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
