"""The settlement machine: one table of rules, and `advance`, which every write goes through."""

from collections.abc import Set
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from domain.core.model.actors import Actor, Right, Role, roles_of, stand_ins
from domain.core.model.events import Event
from domain.core.model.groups import Timings
from domain.core.model.ledger import Kind
from domain.core.model.members import Member, Roster
from domain.core.model.money import Money
from domain.payments.model.refusals import (
    MoreThanClaimed,
    NobodyCanAnswer,
    NoSuchStep,
    NotDueYet,
    NotYourStep,
    TooLateToCancel,
    TooLateToLower,
)
from domain.payments.model.transfers import Transfer


class State(StrEnum):
    NEW = "new"
    REQUESTED = "requested"
    MARKED_PAID = "marked_paid"
    DISPUTED = "disputed"
    CONFIRMED = "confirmed"
    CANCELLED = "cancelled"
    EXPIRED = "expired"


OPEN_STATES = (State.REQUESTED, State.MARKED_PAID, State.DISPUTED)


class Effect(StrEnum):
    """What a step does to the money."""

    NONE = "none"
    MUST_FIT = "must fit the guard"
    RESERVE = "reserve"
    REPLACE = "replace the hold"
    CAPTURE = "capture"
    RESERVE_AND_CAPTURE = "reserve and capture"
    RELEASE = "release"


class LateReceipt(StrEnum):
    """The status of an expired claim. In the first three it can still be confirmed."""

    AWAITED = "awaited"  # left out of what its payer is asked for, so that nobody pays twice
    OFFERED = "offered"  # a newer claim replaced it, or the debt was forgiven
    DENIED = "denied"  # the recipient said that it never came
    USED = "used"
    UNDONE = "undone"  # the payment that it became was reversed
    WITHDRAWN = "withdrawn"  # its payer took it back, while nobody could answer it


# (from, to): who may take the step, and its effect.
RULES: dict[tuple[State, State], tuple[set[Role], Effect]] = {
    (State.NEW, State.REQUESTED): ({Role.RECIPIENT}, Effect.MUST_FIT),
    (State.NEW, State.MARKED_PAID): ({Role.PAYER}, Effect.RESERVE),
    (State.NEW, State.CONFIRMED): ({Role.RECIPIENT}, Effect.RESERVE_AND_CAPTURE),
    (State.REQUESTED, State.REQUESTED): ({Role.RECIPIENT}, Effect.MUST_FIT),
    (State.REQUESTED, State.MARKED_PAID): ({Role.PAYER}, Effect.RESERVE),
    (State.REQUESTED, State.CONFIRMED): ({Role.RECIPIENT}, Effect.RESERVE_AND_CAPTURE),
    (State.REQUESTED, State.CANCELLED): ({Role.PAYER, Role.RECIPIENT, Role.SYSTEM}, Effect.NONE),
    (State.REQUESTED, State.EXPIRED): ({Role.SYSTEM}, Effect.NONE),
    (State.MARKED_PAID, State.MARKED_PAID): ({Role.PAYER}, Effect.REPLACE),
    (State.MARKED_PAID, State.CONFIRMED): ({Role.RECIPIENT}, Effect.CAPTURE),
    (State.MARKED_PAID, State.DISPUTED): ({Role.RECIPIENT}, Effect.RELEASE),
    (State.MARKED_PAID, State.CANCELLED): ({Role.PAYER}, Effect.RELEASE),
    (State.MARKED_PAID, State.EXPIRED): ({Role.SYSTEM}, Effect.RELEASE),
    (State.DISPUTED, State.MARKED_PAID): ({Role.PAYER}, Effect.RESERVE),
    (State.DISPUTED, State.CONFIRMED): ({Role.RECIPIENT}, Effect.RESERVE_AND_CAPTURE),
    (State.DISPUTED, State.CANCELLED): ({Role.PAYER, Role.SYSTEM}, Effect.NONE),
    (State.DISPUTED, State.EXPIRED): ({Role.SYSTEM}, Effect.NONE),
}


@dataclass(frozen=True, slots=True)
class Settlement:
    payer_id: int
    recipient_id: int
    amount: Money
    turn_since: datetime
    changed_at: datetime
    id: int = 0
    state: State = State.NEW
    version: int = 0
    reversed: bool = False
    late_receipt: LateReceipt | None = None
    note: str | None = None
    claimed_at: datetime | None = None
    claimed_by: int | None = None
    remind_at: datetime | None = None
    expires_at: datetime | None = None
    changed_by: int | None = None
    # The transfer that holds or has moved its money.
    transfer: Transfer | None = None
    # For an expired claim, the settlement that replaced it.
    successor_id: int | None = None
    # The collection or pot in which it pays the payer's line.
    collection_id: int | None = None

    @property
    def is_open(self) -> bool:
        return self.state in OPEN_STATES

    @property
    def parties(self) -> tuple[int, int]:
        return self.payer_id, self.recipient_id

    @property
    def may_be_received_late(self) -> bool:
        return self.late_receipt in (LateReceipt.AWAITED, LateReceipt.OFFERED, LateReceipt.DENIED)

    @property
    def turn(self) -> tuple[int, int]:
        """Whose turn it is, and who waits for them."""
        if self.state is State.MARKED_PAID:
            return self.recipient_id, self.payer_id
        return self.payer_id, self.recipient_id

    def roles(self, actor_id: int | None, roster: Roster, *, confirming: bool = False) -> set[Role]:
        return roles_of(actor_id, self.payer_id, self.recipient_id, roster, confirming=confirming)

    def require_right(
        self, right: Right, actor: Actor, roster: Roster, *, confirming: bool = False
    ) -> None:
        held = self.roles(actor.member_id, roster, confirming=confirming)
        right.require(actor, held, self.reserved_for(right.roles, roster))

    def is_unanswerable(self, roster: Roster) -> bool:
        """A wallet's claim to have paid a guest, with no member outside it to stand in.

        Since nobody can dispute it, its payer may take it back at any time.
        """
        waits = self.state is State.MARKED_PAID or self.late_receipt is LateReceipt.AWAITED
        return waits and self._lacks_a_stand_in(roster)

    def may_be_withdrawn(self, roster: Roster) -> bool:
        """Unanswerable, or disputed or denied by a stand-in who has since gone."""
        if self.state is State.DISPUTED or self.late_receipt is LateReceipt.DENIED:
            return self._lacks_a_stand_in(roster)
        return self.is_unanswerable(roster)

    def _lacks_a_stand_in(self, roster: Roster) -> bool:
        payer, recipient = map(roster.successor, self.parties)
        found = stand_ins(recipient, payer, roster)
        return bool(found) and Role.RECIPIENT not in self.roles(found[0].id, roster)

    def reserved_for(self, roles: Set[Role], roster: Roster) -> NotYourStep | NobodyCanAnswer:
        if roles == {Role.RECIPIENT} and self.is_unanswerable(roster):
            return NobodyCanAnswer(self.recipient_id, self.amount, self.collection_id)
        parties = {Role.PAYER: self.payer_id, Role.RECIPIENT: self.recipient_id}
        return NotYourStep(tuple(parties[role] for role in parties if role in roles))

    def stand_ins(self, roster: Roster) -> list[Member]:
        """Who may answer, if it is open and a guest's turn."""
        if not self.is_open:
            return []
        guest, other = map(roster.successor, self.turn)
        role = Role.RECIPIENT if self.state is State.MARKED_PAID else Role.PAYER
        found = stand_ins(guest, other, roster)
        # All stand-ins hold the same roles, so checking the first is enough.
        return found if found and role in self.roles(found[0].id, roster, confirming=True) else []


@dataclass(frozen=True, slots=True)
class Step:
    """With no actor, it is the system's. With no amount, the settlement keeps its own."""

    to: State
    actor_id: int | None
    amount: Money | None = None
    excess_agreed: bool = False
    # The part of `amount` that comes on top of a waiting claim.
    added: Money | None = None
    # Confirmed by the recipient's autoconfirm setting.
    automatic: bool = False
    # The payment or write-off that lowers or closes a request.
    cause: Kind | None = None


@dataclass(frozen=True, slots=True)
class StepContext:
    now: datetime
    timings: Timings
    roster: Roster
    has_debt: bool


def require_edge(before: Settlement, step: Step, roster: Roster) -> Effect:
    """The step's effect. Refuses a step that is not in the table, or is someone else's."""
    if (before.state, step.to) not in RULES:
        raise NoSuchStep
    allowed, effect = RULES[before.state, step.to]
    if not allowed & before.roles(step.actor_id, roster, confirming=step.to is State.CONFIRMED):
        raise before.reserved_for(allowed, roster)
    return effect


def advance(before: Settlement, step: Step, context: StepContext) -> tuple[Settlement, Effect]:
    """The settlement after a step, and what must happen to its money."""
    effect = require_edge(before, step, context.roster)
    amount = before.amount if step.amount is None else step.amount
    amount.require_payable()
    _require_conditions(before, step, amount, context)

    now, timings = context.now, context.timings
    after = replace(
        before,
        state=step.to,
        amount=amount,
        version=before.version + 1,
        note=None,
        changed_by=step.actor_id,
        changed_at=now,
        remind_at=None,
        expires_at=None,
    )
    if step.to is State.MARKED_PAID and before.state is not State.MARKED_PAID:
        after = replace(after, claimed_at=now, claimed_by=step.actor_id)
    if step.to is State.EXPIRED and before.state is State.MARKED_PAID:
        after = replace(after, late_receipt=LateReceipt.AWAITED)
    if after.is_open:
        turn_since = before.turn_since if step.to is before.state else now
        after = replace(
            after,
            turn_since=turn_since,
            remind_at=timings.next_reminder(turn_since, now),
            expires_at=now + (timings.hold if step.to is State.MARKED_PAID else timings.idle),
        )
    return after, effect


def _require_conditions(
    before: Settlement, step: Step, amount: Money, context: StepContext
) -> None:
    if step.to is State.EXPIRED and (before.expires_at is None or context.now < before.expires_at):
        raise NotDueYet
    if step.to is State.CANCELLED and step.actor_id is None and context.has_debt:
        raise NotDueYet
    if before.state is not State.MARKED_PAID:
        return
    if step.to is State.CONFIRMED and before.amount < amount:
        raise MoreThanClaimed(before.amount)
    if before.is_unanswerable(context.roster):
        return
    if not before.claimed_at or context.now >= before.claimed_at + context.timings.cancel_window:
        if step.to is State.CANCELLED:
            raise TooLateToCancel(before.recipient_id)
        if step.to is State.MARKED_PAID and amount < before.amount:
            raise TooLateToLower(before.recipient_id)


class SettlementChanged(Event):
    before: Settlement
    after: Settlement
    payer_net: Money
    recipient_net: Money
    # The payment or write-off that lowered or closed a request.
    cause: Kind | None = None

    @property
    def clears_both(self) -> bool:
        is_confirmation = (
            self.after.state is State.CONFIRMED and self.before.state is not State.CONFIRMED
        )
        has_rest = self.payer_net.minor or self.recipient_net.minor
        return is_confirmation and not has_rest and not self.after.collection_id


class SettlementRestated(Event):
    """Someone said again what an open settlement already says."""

    settlement: Settlement


class PaymentRepeated(Event):
    """Someone reported a payment that counts already. An imported one has no settlement."""

    payer_id: int
    recipient_id: int
    amount: Money
    settlement_id: int | None
