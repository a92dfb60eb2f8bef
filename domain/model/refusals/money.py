"""Amounts that cannot exist."""

from domain.model.refusals import Refusal


class MoneyRefusal(Refusal):
    pass


class UnknownCurrency(MoneyRefusal):
    code: str


class MixedCurrencies(MoneyRefusal):
    first: str
    second: str


class TooManyDecimals(MoneyRefusal):
    code: str
    decimals: int


class AmountTooLarge(MoneyRefusal):
    pass


class AmountIsZero(MoneyRefusal):
    pass


class AmountNotPositive(MoneyRefusal):
    pass
