"""A member's own standing choices."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Preferences:
    autoconfirm: bool = False
    muted: bool = False
    snoozed_until: datetime | None = None

    def wants_reminders(self, now: datetime) -> bool:
        return not self.muted and (self.snoozed_until is None or self.snoozed_until <= now)
