"""Who asks for a change, and the roles in which they may ask."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Actor:
    """Who writes, and under which idempotency key. A null actor is the system."""

    member_id: int | None
    key: str


class Role(StrEnum):
    PAYER = "payer"
    RECIPIENT = "recipient"
    SYSTEM = "system"
