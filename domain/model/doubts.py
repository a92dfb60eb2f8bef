"""When a reported payment may be one that is already known, only its reporter can say."""

from collections.abc import Callable
from enum import StrEnum

from domain.model.settlements import Settlement


class Doubt(StrEnum):
    ALREADY_COUNTED = "counted"  # the same amount was confirmed lately
    THAT_CLAIM = "claim"  # the payer's claim is waiting, disputed or expired
    MORE_OR_CORRECTION = "more"  # the payer's own claim is waiting, with another amount


class Verdict(StrEnum):
    SAME = "same"
    ANOTHER = "another"


# Gives the reporter's answer, or raises to go and ask; the transaction is then rolled back.
Clarify = Callable[[Doubt, Settlement], Verdict]
