"""Why a payment, a reminder, a write-off or payment details are refused."""

from datetime import datetime

from domain.core.model.money import Money
from domain.core.model.refusals import Refusal


class PaymentRefusal(Refusal):
    pass


class PaymentToSelf(PaymentRefusal, code="payments.payment_to_self"):
    pass


class InsideWallet(PaymentRefusal, code="payments.inside_wallet"):
    payer_id: int
    recipient_id: int


class OverLine(PaymentRefusal, code="payments.over_line"):
    payer_id: int
    left: Money


class NoSuchSettlement(PaymentRefusal, code="payments.no_such_settlement"):
    pass


class StaleCard(PaymentRefusal, code="payments.stale_card"):
    """The settlement is no longer the version that the actor saw."""


class NoSuchStep(PaymentRefusal, code="payments.no_such_step"):
    """Nobody may do this in the settlement's present state."""


class NotYourStep(PaymentRefusal, code="payments.not_your_step"):
    """The step belongs to these members."""

    member_ids: tuple[int, ...]


class NobodyCanAnswer(PaymentRefusal, code="payments.nobody_can_answer"):
    """The recipient is a guest, and every member in the chat is in the payer's wallet."""

    recipient_id: int
    amount: Money
    collection_id: int | None = None


class HoldEnded(PaymentRefusal, code="payments.hold_ended"):
    pass


class TooLateToCancel(PaymentRefusal, code="payments.too_late_to_cancel"):
    recipient_id: int


class TooLateToLower(PaymentRefusal, code="payments.too_late_to_lower"):
    recipient_id: int


class TooLateToUndo(PaymentRefusal, code="payments.too_late_to_undo"):
    payer_id: int


class NotDueYet(PaymentRefusal, code="payments.not_due_yet"):
    """The system tried to end a settlement before its deadline, or while its debt stands."""


class MoreThanClaimed(PaymentRefusal, code="payments.more_than_claimed"):
    claimed: Money


class NoteTooLong(PaymentRefusal, code="payments.note_too_long"):
    pass


class OverGuard(PaymentRefusal, code="payments.over_guard"):
    """`fits` is the most that these two can settle; `others` could take the rest."""

    payer_id: int
    recipient_id: int
    amount: Money
    fits: Money
    others: tuple[tuple[int, Money], ...]
    payer_on_hold: Money
    # The new part of `amount`, if the rest is a claim that was already waiting.
    added: Money | None = None

    @property
    def attempted(self) -> Money:
        return self.added or self.amount

    @property
    def fits_instead(self) -> Money:
        """The most that could be reported in place of `attempted`."""
        return self.fits - (self.amount - self.attempted)


class NoLongerDue(PaymentRefusal, code="payments.no_longer_due"):
    pass


class AlreadyClaimed(PaymentRefusal, code="payments.already_claimed"):
    recipient_id: int


class NothingToPay(PaymentRefusal, code="payments.nothing_to_pay"):
    payer_id: int
    recipient_id: int


class ClaimIsWaiting(PaymentRefusal, code="payments.claim_is_waiting"):
    """The payer says it is paid, so it is the recipient's turn."""

    payer_id: int
    recipient_id: int


class OpenPaymentFirst(PaymentRefusal, code="payments.open_payment_first"):
    """An expired claim cannot be made again while a newer one is waiting or disputed."""

    amount: Money


class NudgedRecently(PaymentRefusal, code="payments.nudged_recently"):
    member_id: int
    until: datetime


class QuietHours(PaymentRefusal, code="reminders.quiet_hours"):
    until: datetime


class RemindersPaused(PaymentRefusal, code="reminders.reminders_paused"):
    """`until` is None for someone who has muted them."""

    member_id: int
    until: datetime | None


class MoreThanOwed(PaymentRefusal, code="write_offs.more_than_owed"):
    debtor_id: int
    most: Money


class NothingToUndo(PaymentRefusal, code="write_offs.nothing_to_undo"):
    pass


class TooLateToTakeBack(PaymentRefusal, code="write_offs.too_late_to_take_back"):
    debtor_id: int


class PayToRefusal(Refusal):
    """Raised in a private chat, so its wording has no group."""


class BadAddress(PayToRefusal, code="payto.bad_address"):
    """`scheme` is a value of `payto.Scheme`."""

    scheme: str


class BadBic(PayToRefusal, code="payto.bad_bic"):
    pass


class CpfOrPhone(PayToRefusal, code="payto.cpf_or_phone"):
    """Eleven bare digits that could be either kind of Pix key."""

    digits: str


class DetailsTooLong(PayToRefusal, code="payto.details_too_long"):
    most_characters: int


class HolderTooLong(PayToRefusal, code="payto.holder_too_long"):
    most_characters: int
