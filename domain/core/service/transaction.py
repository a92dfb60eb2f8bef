"""The unit of work that every use case runs in."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime

from domain.core.model.events import Event
from domain.core.model.groups import Group
from domain.core.model.members import Member, Roster
from domain.core.model.timings import Timings
from domain.core.store.scope import Scope


class ExclusiveLockNeeded(Exception):
    """A shared lock cannot safely be raised, so the runner starts again with the exclusive one."""


@dataclass
class GroupTransaction(Scope):
    """One transaction on one group. Whoever opened the transaction commits it."""

    group: Group
    timings: Timings
    # Read again after each lock on accounts, since waiting for it takes time.
    now: datetime
    is_exclusive: bool = False
    events: list[Event] = field(default_factory=list)
    # When the message that caused it was sent. After an outage, that can be days ago.
    said_at: datetime | None = None
    # Between the batches of an import, nets pass through values that nobody will see.
    is_posting_in_batches: bool = False

    @property
    def roster(self) -> Roster:
        return self.group.roster

    @property
    def today(self) -> date:
        return self.group.day_of(self.now)

    def require_exclusive_lock(self) -> None:
        if not self.is_exclusive:
            raise ExclusiveLockNeeded

    def remember(self, *members: Member) -> None:
        self.group = replace(self.group, roster=self.roster.including(*members))
