"""Forgiving a debt. It is neither a payment nor spending."""

from dataclasses import dataclass
from datetime import datetime

from domain.core.model import rights
from domain.core.model.actors import Actor, Role, roles_of
from domain.core.model.events import Event
from domain.core.model.groups import Timings
from domain.core.model.members import Roster
from domain.core.model.money import Money
from domain.payments.model.refusals import NotYourStep, TooLateToTakeBack


@dataclass(frozen=True, slots=True)
class WriteOff:
    entry_id: int
    debtor_id: int
    creditor_id: int
    amount: Money
    made_at: datetime

    def require_may_undo(
        self, actor: Actor, roster: Roster, now: datetime, timings: Timings
    ) -> None:
        """The creditor may within the cancel window, with no stand-in. The debtor always may."""
        if not roster.share_wallet(actor.id, self.creditor_id):
            held = roles_of(actor.id, self.debtor_id, self.creditor_id, roster, confirming=False)
            refusal = NotYourStep((self.creditor_id, self.debtor_id))
            rights.UNDO_WRITE_OFF.require(actor, held - {Role.RECIPIENT}, refusal)
        elif now >= self.made_at + timings.cancel_window:
            raise TooLateToTakeBack(self.debtor_id)


class DebtForgiven(Event):
    write_off: WriteOff


class WriteOffUndone(Event):
    write_off: WriteOff
    actor_id: int
