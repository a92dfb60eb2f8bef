"""A group of friends and its settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from domain.core.model.members import Member, Roster
from domain.core.model.money import Currency

# After so long with no expense for "everyone", the word may mean other people.
QUIET_SPELL = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Trip:
    id: int
    name: str
    currency: Currency | None
    stays_home: frozenset[int]
    started_at: datetime
    ended_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class OpenPot:
    id: int
    keeper_id: int
    currency: Currency


@dataclass(frozen=True, slots=True)
class Group:
    id: int
    roster: Roster
    currency: Currency | None = None
    timezone: str | None = None
    language: str = "en"
    quiet_hours: bool = True
    trip: Trip | None = None
    teams: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    # The last expense for everyone that a person added, or the last start or end of a trip.
    everyone_used_at: datetime | None = None
    statements: bool = True
    pot: OpenPot | None = None
    # False if it has never had a collection or a pot, which saves every query about them.
    has_collections: bool = False
    # A request to erase its books was waiting when it was loaded.
    may_be_erased: bool = False

    @property
    def everyone(self) -> list[Member]:
        stays_home = self.trip.stays_home if self.trip else frozenset()
        return [member for member in self.roster.active if member.id not in stays_home]

    @property
    def spending_currency(self) -> Currency | None:
        """The currency of an expense that is typed with none."""
        return (self.trip and self.trip.currency) or self.currency

    @property
    def zone(self) -> tzinfo:
        return ZoneInfo(self.timezone) if self.timezone else UTC

    def has_been_quiet(self, now: datetime) -> bool:
        return self.everyone_used_at is not None and now - self.everyone_used_at >= QUIET_SPELL

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()


# Reminders fall at these multiples of `remind_after`.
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
