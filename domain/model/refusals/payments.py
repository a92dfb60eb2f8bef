"""Payments, and steps of a payment, that the machines or the guard turn down."""

from datetime import datetime

from domain.model.money import Money
from domain.model.refusals import Refusal


class PaymentRefusal(Refusal):
    pass


class PaymentToSelf(PaymentRefusal):
    pass


class NoSuchSettlement(PaymentRefusal):
    pass


class StaleCard(PaymentRefusal):
    """The settlement is no longer the version that the actor saw."""


class NoSuchStep(PaymentRefusal):
    """Nobody may do this in the settlement's present state."""


class NotYourStep(PaymentRefusal):
    """The step belongs to these members."""

    member_ids: tuple[int, ...]


class HoldEnded(PaymentRefusal):
    pass


class TooLateToCancel(PaymentRefusal):
    recipient_id: int


class TooLateToLower(PaymentRefusal):
    recipient_id: int


class TooLateToUndo(PaymentRefusal):
    payer_id: int


class NotDueYet(PaymentRefusal):
    """The system tried to end a settlement that still has time, or a debt."""


class MoreThanClaimed(PaymentRefusal):
    claimed: Money


class NoteTooLong(PaymentRefusal):
    pass


class OverGuard(PaymentRefusal):
    """`fits` is the most that these two can settle; `others` could take the rest."""

    payer_id: int
    recipient_id: int
    amount: Money
    fits: Money
    others: tuple[tuple[int, Money], ...]
    payer_on_hold: Money


class NothingToPay(PaymentRefusal):
    payer_id: int
    recipient_id: int


class ClaimIsWaiting(PaymentRefusal):
    """The payer says it is paid, so it is the recipient's turn."""

    payer_id: int
    recipient_id: int


class NudgedRecently(PaymentRefusal):
    member_id: int
    until: datetime
