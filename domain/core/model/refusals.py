"""The base of all refusals, and those of rights, the ledger and money. Features add their own."""

from dataclasses import dataclass
from typing import dataclass_transform

# A stored refusal is known by its code, which stays the same when its class is renamed or moved.
CODES: dict[type["Refusal"], str] = {}


@dataclass_transform(eq_default=False)
class Refusal(Exception):
    """A request that the rules turn down. A subclass's fields are the facts its wording needs."""

    # False for one that may come midway through a handler, which must then be rolled back whole.
    is_storable = True
    # Stored under an idempotency key, so its transaction must commit.
    stored = False
    # An earlier request with the same key got it first.
    replayed = False

    def __init_subclass__(cls, code: str | None = None) -> None:
        if code:
            CODES[cls] = code
        dataclass(eq=False)(cls)

    def __str__(self) -> str:
        return repr(self)


class CoreRefusal(Refusal):
    pass


class AdminsOnly(CoreRefusal, code="rights.admins_only"):
    pass


class NotAllowed(CoreRefusal, code="rights.not_allowed"):
    pass


class KeyReused(CoreRefusal, code="ledger.key_reused"):
    """The same idempotency key came with other content."""


class RefusedBefore(CoreRefusal, code="ledger.refused_before"):
    """The key's first outcome was a refusal that this release no longer has."""


class NetTooLarge(CoreRefusal, code="ledger.net_too_large"):
    pass


class MoneyRefusal(CoreRefusal):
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


class MemberIsForgotten(CoreRefusal, code="erasure.member_is_forgotten"):
    member_id: int

    is_storable = False
