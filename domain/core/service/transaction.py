"""The unit of work that every use case runs in."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any, NamedTuple

from domain.core.model.events import Event
from domain.core.model.groups import Group, Timings
from domain.core.model.members import Member, Roster
from domain.core.store.scope import Scope


class ExclusiveLockNeeded(Exception):
    """A shared lock cannot safely be raised, so the runner starts again with the exclusive one."""


class Reaction(NamedTuple):
    event_type: type[Event]
    react: Callable[["GroupTransaction", Any], Awaitable[object]]


@dataclass
class GroupTransaction(Scope):
    """One transaction on one group. Whoever opened the transaction commits it."""

    group: Group
    timings: Timings
    # Read again after each lock on accounts, since waiting for it takes time.
    now: datetime
    is_exclusive: bool = False
    reactions: Sequence[Reaction] = ()
    events: list[Event] = field(default_factory=list)
    # The member id of each actor who has changed something that concerns others.
    changed_by: set[int | None] = field(default_factory=set)
    # When the message that caused it was sent. After an outage, that can be days ago.
    said_at: datetime | None = None
    # Between the batches of an import, nets pass through values that nobody will see.
    is_posting_in_batches: bool = False
    # By identity, since two events may be equal.
    _reacted_to: dict[int, Event] = field(default_factory=dict)

    @property
    def roster(self) -> Roster:
        return self.group.roster

    @property
    def today(self) -> date:
        return self.group.day_of(self.now)

    def require_exclusive_lock(self) -> None:
        if not self.is_exclusive:
            raise ExclusiveLockNeeded

    async def react(self) -> None:
        """Run the reactions to each new event, including the events that reactions emit."""
        while new := [event for event in self.events if id(event) not in self._reacted_to]:
            self._reacted_to |= {id(event): event for event in new}
            for event in new:
                for event_type, react in self.reactions:
                    if isinstance(event, event_type):
                        await react(self, event)

    def is_pending(self, event: Event) -> bool:
        """Whether an equal event has yet to be reacted to."""
        return any(each == event and id(each) not in self._reacted_to for each in self.events)

    def checkpoint(self) -> Callable[[], None]:
        """Returns the function that puts the group and the events back, to go with a rollback."""
        saved = self.group, [*self.events], {*self.changed_by}, {**self._reacted_to}

        def restore() -> None:
            self.group, self.events, self.changed_by, self._reacted_to = saved

        return restore

    def remember(self, *members: Member) -> None:
        self.group = replace(self.group, roster=self.roster.including(*members))


@asynccontextmanager
async def all_or_nothing(tx: GroupTransaction) -> AsyncIterator[None]:
    """A refusal takes back what was written inside, and the events that tell of it."""
    restore = tx.checkpoint()
    try:
        async with tx.connection.begin_nested():
            yield
    except Exception:
        restore()
        raise
