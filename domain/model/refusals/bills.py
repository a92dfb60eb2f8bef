"""Itemised bills that cannot be opened or changed."""

from domain.model.money import Money
from domain.model.refusals import Refusal


class BillRefusal(Refusal):
    pass


class NoItems(BillRefusal):
    pass


class TooManyItems(BillRefusal):
    pass


class ItemSaysTooMuch(BillRefusal):
    """An item has a name, a price and perhaps those who had it."""

    typed: str


class TotalOff(BillRefusal):
    stated: Money
    summed: Money


class NothingToPay(BillRefusal):
    """The discounts are as large as the bill."""


class BillIsClosed(BillRefusal):
    number: int | None


class BillChanged(BillRefusal):
    """Its items are no longer those that the actor saw."""
