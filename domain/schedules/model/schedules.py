"""A repeating expense: its terms, its days, and how far it has got."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from domain.core.model.events import Event
from domain.core.model.text import folded
from domain.expenses.model.expenses import Expense, Terms
from domain.schedules.model.recurrence import Recurrence, Timing
from domain.schedules.model.refusals import EndsBeforeItStarts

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

    def skipping(self) -> "Schedule":
        assert self.next_day is not None, "an ended schedule cannot be changed"
        return self.going_on_from(self.next_day + timedelta(1))

    def with_days(self, timing: Timing, today: date) -> list["Schedule"]:
        """Whatever is not said stays. Moving the day neither repeats a period nor drops one.

        There are two results where that would bring the next day into the past, or very close
        to the last one. The second leaves that day out.
        """
        assert self.next_day is not None, "an ended schedule cannot be changed"
        old = self.recurrence
        if timing.frequency is None:
            timing = replace(timing, frequency=old.frequency, every=old.every)
        keeps_pace = (timing.frequency, timing.every) == (old.frequency, old.every)
        earliest = self._earliest(timing, keeps_pace, today)
        recurrence = old if keeps_pace and not timing.names_a_day else timing.recurrence(earliest)
        day = replace(recurrence, until=None).on_or_after(earliest) or earliest
        recurrence = timing.ending(replace(recurrence, until=old.until), day)
        if recurrence.occurrence(0) is None:
            raise EndsBeforeItStarts
        moved = replace(self, recurrence=recurrence).going_on_from(earliest)
        if not keeps_pace or moved.next_day in (None, self.next_day):
            return [moved]
        posted = self.posted_day
        is_soon = posted and not recurrence.weekdays and day - posted < posted + old.step - day
        return [moved, moved.skipping()] if is_soon or day < today < self.next_day else [moved]

    def _earliest(self, timing: Timing, keeps_pace: bool, today: date) -> date:
        """The first day that a changed recurrence may fall on."""
        assert self.next_day is not None
        period_of, waiting = self.recurrence.period_of, min(today, self.next_day)
        if not timing.names_a_day:
            return self.next_day
        if not keeps_pace:
            return waiting if timing.first else self.next_day
        if len(timing.weekdays) > 1 or self.recurrence.weekdays:
            return waiting
        if not timing.first:
            return period_of(self.next_day).first
        if not self.posted_day:
            return waiting
        return max(period_of(self.posted_day).last + timedelta(1), period_of(waiting).first)

    def resembles(self, terms: Terms) -> bool:
        """Whether a new one on these terms may be this one again."""
        if terms.title and self.terms.title:
            return folded(terms.title) == folded(self.terms.title)
        return terms.amount == self.terms.amount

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
