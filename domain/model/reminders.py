"""Who should be reminded of what."""

from dataclasses import dataclass

from domain.model.balances import Balances
from domain.model.money import Money
from domain.model.settlements import Settlement, State


@dataclass(frozen=True, slots=True)
class Reminder:
    """`member_id` is reminded, and `about_id` is waiting for them."""

    member_id: int
    about_id: int
    amount: Money
    settlement: Settlement | None = None

    @property
    def is_to_confirm(self) -> bool:
        return self.settlement is not None and self.settlement.state is State.MARKED_PAID


def reminder_for(settlement: Settlement, balances: Balances) -> Reminder | None:
    """Nobody is reminded of a debt that is gone, on hold, or said to be paid."""
    if settlement.state is State.MARKED_PAID:
        is_live = settlement in balances.on_hold
        return Reminder(*settlement.turn, settlement.amount, settlement) if is_live else None
    for owed in balances.worth_a_reminder(settlement.payer_id, settlement.recipient_id):
        if owed.currency == settlement.amount.currency:
            return Reminder(*settlement.turn, min(owed, settlement.amount), settlement)
    return None
