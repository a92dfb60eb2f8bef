"""Amounts that cannot exist."""

from domain.model.refusals import Refusal


class MoneyRefusal(Refusal):
    pass


class UnknownCurrency(MoneyRefusal, code="money.unknown_currency"):
    code: str


class MixedCurrencies(MoneyRefusal, code="money.mixed_currencies"):
    first: str
    second: str


class TooManyDecimals(MoneyRefusal, code="money.too_many_decimals"):
    code: str
    decimals: int


class AmountTooLarge(MoneyRefusal, code="money.amount_too_large"):
    pass


class AmountIsZero(MoneyRefusal, code="money.amount_is_zero"):
    pass


class AmountNotPositive(MoneyRefusal, code="money.amount_not_positive"):
    pass
