"""Forgiving a debt. It is neither a payment nor spending."""

from dataclasses import dataclass
from datetime import datetime

from domain.core.model.actors import Role
from domain.core.model.events import Event
from domain.core.model.members import Roster
from domain.core.model.money import Money
from domain.core.model.stand_ins import roles_of
from domain.core.model.timings import Timings
from domain.payments.model.refusals import NotYourStep, TooLateToTakeBack


@dataclass(frozen=True, slots=True)
class WriteOff:
    entry_id: int
    debtor_id: int
    creditor_id: int
    amount: Money
    made_at: datetime

    def require_may_undo(
        self, actor_id: int | None, roster: Roster, now: datetime, timings: Timings
    ) -> None:
        """As with a payment: the creditor may mend a slip, and the debtor, who loses, always."""
        is_creditor = actor_id == roster.successor(self.creditor_id).id
        if is_creditor and now < self.made_at + timings.cancel_window:
            return
        if is_creditor:
            raise TooLateToTakeBack(self.debtor_id)
        roles = roles_of(actor_id, self.debtor_id, self.creditor_id, roster, confirming=False)
        if Role.PAYER not in roles:
            raise NotYourStep((self.creditor_id, self.debtor_id))


@dataclass(frozen=True, slots=True)
class DebtForgiven(Event):
    write_off: WriteOff


@dataclass(frozen=True, slots=True)
class WriteOffUndone(Event):
    write_off: WriteOff
    actor_id: int
