"""The group's settings, and each member's preferences."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

SNOOZE = timedelta(days=3)


@dataclass(frozen=True, slots=True)
class Preferences:
    autoconfirm: bool = False
    muted: bool = False
    snoozed_until: datetime | None = None

    def snooze_end(self, now: datetime) -> datetime | None:
        """None unless a snooze is running."""
        return self.snoozed_until if self.snoozed_until and now < self.snoozed_until else None


class Setting(StrEnum):
    CURRENCY = "currency"
    TIMEZONE = "timezone"
    LANGUAGE = "language"
    QUIET_HOURS = "quiet hours"

    @property
    def field(self) -> str:
        return self.replace(" ", "_")
