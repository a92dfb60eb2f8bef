"""Splits that do not come to their total."""

from fractions import Fraction

from domain.model.money import Money
from domain.model.refusals import Refusal


class SplitRefusal(Refusal):
    pass


class NobodyShares(SplitRefusal):
    pass


class SplitOff(SplitRefusal):
    """`missing` is negative when the parts come to more than the total."""

    total: Money
    missing: Money
    of_payers: bool = False


class PercentOff(SplitRefusal):
    percent: Fraction


class NegativeShare(SplitRefusal):
    pass
