"""The transfer machine: one attempt to move a settlement's money."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from domain.core.model.money import Money


class TransferState(StrEnum):
    INITIATED = "initiated"
    FUNDS_RESERVED = "funds_reserved"
    POSTED = "posted"
    SETTLED = "settled"
    FAILED = "failed"
    EXPIRED = "expired"
    REVERSED = "reversed"


class FailureReason(StrEnum):
    REFUSED = "refused"
    DISPUTED = "disputed"
    CANCELLED = "cancelled"
    REPLACED = "replaced"


TRANSFER_EDGES = {
    (TransferState.INITIATED, TransferState.FUNDS_RESERVED): "the guard passes",
    (TransferState.INITIATED, TransferState.FAILED): "the guard refuses",
    (TransferState.FUNDS_RESERVED, TransferState.POSTED): "captured",
    (TransferState.FUNDS_RESERVED, TransferState.FAILED): "disputed, cancelled or replaced",
    (TransferState.FUNDS_RESERVED, TransferState.EXPIRED): "the hold ends",
    (TransferState.POSTED, TransferState.SETTLED): "the time to undo ends",
    (TransferState.POSTED, TransferState.REVERSED): "either undoes it",
    (TransferState.SETTLED, TransferState.REVERSED): "the payer undoes it",
}


@dataclass(frozen=True, slots=True)
class Transfer:
    id: int
    amount: Money
    state: TransferState
    # How far past the guard the two agreed to go, this once.
    excess_minor: int = 0
    captured_minor: int | None = None
    failure: FailureReason | None = None
    automatic: bool = False
    expires_at: datetime | None = None
    settles_at: datetime | None = None
    entry_id: int | None = None

    def is_overdue(self, now: datetime) -> bool:
        """A hold past its end, or a posted payment past its time to undo."""
        if self.state is TransferState.FUNDS_RESERVED:
            return self.expires_at is not None and self.expires_at <= now
        if self.state is TransferState.POSTED:
            return self.settles_at is not None and self.settles_at <= now
        return False

    def require_edge_to(self, state: TransferState) -> None:
        if (self.state, state) not in TRANSFER_EDGES:
            raise ValueError(f"a transfer cannot go from {self.state} to {state}")
