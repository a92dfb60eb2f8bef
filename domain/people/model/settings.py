"""The group's settings, and each member's preferences."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

SNOOZE = timedelta(days=3)


class Setting(StrEnum):
    CURRENCY = "currency"
    TIMEZONE = "timezone"
    LANGUAGE = "language"
    QUIET_HOURS = "quiet hours"
    STATEMENTS = "statements"

    @property
    def field(self) -> str:
        return self.replace(" ", "_")


@dataclass(frozen=True, slots=True)
class Preferences:
    autoconfirm: bool = False
    muted: bool = False
    snoozed_until: datetime | None = None

    def snooze_end(self, now: datetime) -> datetime | None:
        """None unless a snooze is running."""
        return self.snoozed_until if self.snoozed_until and now < self.snoozed_until else None


class Option(StrEnum):
    """A change to a member's preferences. Buttons carry these codes."""

    AUTOCONFIRM = "auto"
    ASK = "ask"
    SNOOZE = "snooze"
    MUTE = "mute"
    REMIND = "remind"

    def fields(self, snooze_until: datetime) -> dict[str, object]:
        """The fields of `Preferences` that it sets."""
        if self in (Option.AUTOCONFIRM, Option.ASK):
            return {"autoconfirm": self is Option.AUTOCONFIRM}
        until = snooze_until if self is Option.SNOOZE else None
        return {"muted": self is Option.MUTE, "snoozed_until": until}
