"""What a use case did, for the bot to announce."""

from dataclasses import dataclass

from domain.core.model.ledger import Kind
from domain.core.model.members import Member
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense
from domain.payments.model.settlements import Settlement


class Event:
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class MemberJoined(Event):
    """For the first time: coming back after leaving is not this."""

    member: Member


@dataclass(frozen=True, slots=True)
class ExpensesRecorded(Event):
    expenses: tuple[Expense, ...]


@dataclass(frozen=True, slots=True)
class ExpensesRevised(Event):
    """Each expense before and after."""

    changes: tuple[tuple[Expense, Expense], ...]


@dataclass(frozen=True, slots=True)
class SettlementChanged(Event):
    before: Settlement
    after: Settlement
    payer_net: Money
    recipient_net: Money
    # The payment or write-off that lowered or closed a request.
    cause: Kind | None = None


@dataclass(frozen=True, slots=True)
class SettlementRestated(Event):
    """Someone said again what an open settlement already says."""

    settlement: Settlement


@dataclass(frozen=True, slots=True)
class PaymentRepeated(Event):
    """Someone reported a payment that counts already. An imported one has no settlement."""

    payer_id: int
    recipient_id: int
    amount: Money
    settlement_id: int | None
