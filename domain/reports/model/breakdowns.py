"""What a member's net is made of."""

from collections.abc import Mapping
from enum import Enum, auto

from domain.core.model.ledger import Kind, PostingRole
from domain.core.model.money import Currency


class Cause(Enum):
    """In the order in which they are listed."""

    PAID = auto()
    USED = auto()
    TOOK_REFUND = auto()
    REFUNDED = auto()
    LENT = auto()
    BORROWED = auto()
    SENT = auto()
    RECEIVED = auto()
    IMPORTED = auto()
    WAS_FORGIVEN = auto()
    FORGAVE = auto()
    CONVERTED = auto()
    ADJUSTED = auto()


# Minor units by cause. Each currency's add up to the net.
Breakdown = Mapping[Currency, Mapping[Cause, int]]


def cause_of(kind: Kind, role: PostingRole, raised_the_net: bool, is_debt: bool) -> Cause:
    """For a reversal, `raised_the_net` is that of the posting reversed, so the two cancel."""
    match kind:
        case Kind.EXPENSE if is_debt:
            return Cause.LENT if raised_the_net else Cause.BORROWED
        case Kind.EXPENSE if role is PostingRole.PAID:
            return Cause.PAID if raised_the_net else Cause.TOOK_REFUND
        case Kind.EXPENSE:
            return Cause.REFUNDED if raised_the_net else Cause.USED
        case Kind.PAYMENT:
            return Cause.SENT if raised_the_net else Cause.RECEIVED
        case Kind.WRITE_OFF:
            return Cause.WAS_FORGIVEN if raised_the_net else Cause.FORGAVE
        case Kind.IMPORTED_PAYMENT:
            return Cause.IMPORTED
        case Kind.CONVERSION:
            return Cause.CONVERTED
    return Cause.ADJUSTED
