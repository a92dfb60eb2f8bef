"""A repeating expense: its terms, its days, and how far it has got."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from domain.model.events import Event
from domain.model.expenses import Expense, Terms
from domain.model.recurrence import Frequency, Recurrence
from domain.model.refusals.schedules import EndsBeforeItStarts

ORIGIN = "repeat:"


@dataclass(frozen=True, slots=True)
class Schedule:
    """Its people and their shares stay as stated until someone changes them."""

    number: int
    recurrence: Recurrence
    # Each occurrence takes its own day.
    terms: Terms
    author_id: int | None
    # The first day that is not posted yet. None once it has ended.
    next_day: date | None
    posted_day: date | None = None
    # By hand. The days that pass meanwhile are skipped.
    paused: bool = False
    # Its people who have left. The days that pass until that is answered are kept.
    leaver_ids: tuple[int, ...] = ()
    version: int = 1

    @property
    def is_running(self) -> bool:
        return self.next_day is not None and not self.paused and not self.leaver_ids

    @property
    def people(self) -> list[int]:
        split = self.terms.split
        return list(dict.fromkeys(portion.who for portion in (*split.payers, *split.sharers)))

    def days_due(self, today: date) -> int:
        if self.next_day is None or self.paused:
            return 0
        count_before = self.recurrence.count_before
        return max(count_before(today + timedelta(1)) - count_before(self.next_day), 0)

    def terms_on(self, day: date) -> Terms:
        """Not for "everyone", since whoever joins later is not to be added to it."""
        return replace(self.terms, day=day, split=replace(self.terms.split, everyone=False))

    def posted(self, day: date) -> "Schedule":
        return replace(self, posted_day=day).going_on_from(day)

    def going_on_from(self, day: date) -> "Schedule":
        if self.posted_day:
            day = max(day, self.posted_day + timedelta(1))
        return replace(self, next_day=self.recurrence.on_or_after(day))

    def resumed(self, today: date) -> "Schedule":
        going_on = self.going_on_from(max(today, self.next_day or today))
        return replace(going_on, paused=False)

    def with_terms(self, terms: Terms) -> "Schedule":
        changed = replace(self, terms=terms)
        return replace(changed, leaver_ids=tuple(m for m in self.leaver_ids if m in changed.people))

    def with_days(
        self, frequency: Frequency | None, first: date | None, until: date | None, today: date
    ) -> "Schedule":
        """Whatever is None stays. No day is posted that had passed and was not waiting."""
        assert self.next_day is not None, "an ended schedule cannot be changed"
        old = self.recurrence
        anchor = old.first if frequency in (None, old.frequency) else self.next_day
        recurrence = Recurrence(frequency or old.frequency, first or anchor, until or old.until)
        if recurrence.occurrence(0) is None:
            raise EndsBeforeItStarts
        return replace(self, recurrence=recurrence).going_on_from(min(today, self.next_day))

    def might_want(self, newcomer_id: int) -> bool:
        split = self.terms.split
        is_open = split.everyone and newcomer_id not in split.excluded
        return (is_open or bool(self.leaver_ids)) and not split.is_shared_by(newcomer_id)

    def can_do_without(self, member_id: int) -> bool:
        split = self.terms.split
        pays = any(portion.who == member_id for portion in split.payers)
        return not pays and any(p.who != member_id and p.shares_the_rest for p in split.sharers)

    def replacing(self, leaver_id: int, successor_id: int | None) -> "Schedule":
        """The successor takes the leaver's part, but never a second share."""
        split = self.terms.split
        takes_share = successor_id is not None and not split.is_shared_by(successor_id)
        payers = (
            replace(p, who=successor_id) if p.who == leaver_id and successor_id else p
            for p in split.payers
        )
        sharers = (
            replace(p, who=successor_id) if p.who == leaver_id and successor_id else p
            for p in split.sharers
            if p.who != leaver_id or takes_share
        )
        split = replace(split, payers=tuple(payers), sharers=tuple(sharers))
        return self.with_terms(replace(self.terms, split=split))


@dataclass(frozen=True, slots=True)
class ScheduleHeldUp(Event):
    """One of its people has left."""

    schedule: Schedule


@dataclass(frozen=True, slots=True)
class ScheduleRedrawn(Event):
    """It has changed in a way that needs no message of its own."""

    schedule: Schedule


@dataclass(frozen=True, slots=True)
class CaughtUp:
    """A schedule, and what it has just posted."""

    schedule: Schedule
    posted: tuple[Expense, ...] = ()
