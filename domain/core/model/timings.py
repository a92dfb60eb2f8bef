"""How long things last."""

from dataclasses import dataclass
from datetime import datetime, timedelta

REMINDER_MULTIPLES = (1, 3, 6)


@dataclass(frozen=True, slots=True)
class Timings:
    cancel_window: timedelta = timedelta(minutes=30)
    hold: timedelta = timedelta(days=7)
    idle: timedelta = timedelta(days=30)
    remind_after: timedelta = timedelta(days=1)
    nudge_cooldown: timedelta = timedelta(days=1)

    def next_reminder(self, turn_since: datetime, now: datetime) -> datetime | None:
        times = (turn_since + self.remind_after * multiple for multiple in REMINDER_MULTIPLES)
        return next((time for time in times if time > now), None)
