"""How a group is set up (its trips, teams, members and absences), and what a command changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Self, TypeVar

from domain.core.model.groups import Trip
from domain.core.model.members import Standing
from domain.core.model.periods import Period

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Setup:
    trips: dict[int, Trip] = field(default_factory=dict)
    teams: dict[str, list[int]] = field(default_factory=dict)
    # Onlookers and weights of 1 are left out, so that a new member row is no change.
    standings: dict[int, Standing] = field(default_factory=dict)
    weights: dict[int, Fraction] = field(default_factory=dict)
    absences: list[tuple[int, Period]] = field(default_factory=list)

    def minus(self, other: "Setup") -> "Setup":
        """The parts that are missing or different in the other."""
        return Setup(
            _differing(self.trips, other.trips),
            _differing(self.teams, other.teams),
            _differing(self.standings, other.standings),
            _differing(self.weights, other.weights),
            [absence for absence in self.absences if absence not in other.absences],
        )


@dataclass(frozen=True, slots=True)
class SetupChange:
    """`before` and `after` hold only the parts that differ."""

    author_id: int
    before: Setup
    after: Setup
    id: int = 0

    @classmethod
    def between(cls, author_id: int, before: Setup, after: Setup) -> Self | None:
        return cls(author_id, before.minus(after), after.minus(before)) if before != after else None

    @property
    def started_trip_id(self) -> int | None:
        return next(iter(self.after.trips.keys() - self.before.trips.keys()), None)

    @property
    def team_names(self) -> list[str]:
        return sorted({*self.before.teams, *self.after.teams})

    @property
    def weighed_ids(self) -> list[int]:
        return sorted({*self.before.weights, *self.after.weights})

    @property
    def absent_ids(self) -> list[int]:
        return sorted({who for who, _ in (*self.before.absences, *self.after.absences)})

    @property
    def member_ids(self) -> set[int]:
        return {*self.after.standings, *self.weighed_ids, *self.absent_ids}

    def can_be_undone(self, now: Setup) -> bool:
        """Whether undoing it would take back nothing that came later.

        Who comes on a new trip is picked afterwards, so that counts as part of starting it.
        """
        running = {trip.id for trip in now.trips.values() if not trip.ended_at}
        started = self.started_trip_id
        return (
            (started in running if started else True)
            and (not self.after.trips or running <= self.after.trips.keys())
            and all(now.trips.get(each) == self.after.trips[each] for each in self.before.trips)
            and all(now.teams.get(name) == self.after.teams.get(name) for name in self.team_names)
            and all(now.weights.get(who) == self.after.weights.get(who) for who in self.weighed_ids)
            and self.after.standings.items() <= now.standings.items()
            and all(now.standings.get(who) is not Standing.MERGED for who in self.member_ids)
        )


def _differing(one: Mapping[Key, Value], other: Mapping[Key, Value]) -> dict[Key, Value]:
    return {key: value for key, value in one.items() if other.get(key) != value}
