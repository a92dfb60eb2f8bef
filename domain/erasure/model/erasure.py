"""Requests to erase a group's books, and what stands in the way of forgetting a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from domain.collections.model.collections import Collection
from domain.core.model.events import Event
from domain.core.model.money import Money
from domain.core.model.refusals import Refusal
from domain.payments.model.balances import Balances

WAIT = timedelta(days=7)
LAST_REMINDER = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class ErasureRequest:
    id: int
    requested_by: int
    requested_at: datetime
    due_at: datetime
    last_entry_id: int
    reminded: bool


class ErasurePending(Event):
    """It has just been requested, or its last day has begun."""

    request: ErasureRequest


class ErasureStopped(Event):
    request: ErasureRequest
    # None where something new was recorded, or the database was restored.
    stopped_by: int | None
    by_restore: bool = False


@dataclass(frozen=True, slots=True)
class Obstacles:
    """What a group still needs a member's name for."""

    nets: Sequence[Money] = ()
    has_open_payment: bool = False
    has_open_objection: bool = False
    # Their wallet is not quits, or they are not quits inside it.
    must_leave_wallet: bool = False
    # Of their latest payment or write-off.
    undoable_until: datetime | None = None
    bill_titles: Sequence[str] = ()
    schedule_titles: Sequence[str] = ()
    collections: Sequence[Collection] = ()

    def __bool__(self) -> bool:
        is_open = self.has_open_payment or self.has_open_objection or self.bill_titles
        is_unsettled = self.nets or self.must_leave_wallet or self.collections
        return bool(is_unsettled or is_open or self.undoable_until or self.schedule_titles)


def stakeholders(balances: Balances) -> list[int]:
    """Who would lose by an erasure: all with a net or an unfinished payment, leavers too."""
    with_net = {member_id for nets in balances.nets.values() for member_id in nets}
    paying = {party for each in balances.all_unfinished for party in each.parties}
    paying |= {party for line in balances.lines for party in (line.payer_id, line.recipient_id)}
    wallet_ids = balances.roster.wallet_ids
    return sorted({each for member_id in with_net | paying for each in wallet_ids(member_id)})


class ErasureRefusal(Refusal):
    pass


class NoErasureWaiting(ErasureRefusal, code="erasure.no_erasure_waiting"):
    pass


class NotYoursToStop(ErasureRefusal, code="erasure.not_yours_to_stop"):
    pass
