"""Splits that do not come to their total."""

from fractions import Fraction

from domain.model.money import Money
from domain.model.refusals import Refusal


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
