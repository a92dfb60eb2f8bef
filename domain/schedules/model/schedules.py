"""A repeating expense: its terms, its days, how far it has got, its events and its refusals."""

from dataclasses import KW_ONLY, dataclass, replace
from datetime import date, timedelta
from enum import StrEnum

from domain.core.model import limits
from domain.core.model.actors import Role
from domain.core.model.events import Event
from domain.core.model.refusals import Refusal
from domain.core.model.text import folded
from domain.expenses.model.expenses import Expense, Terms, divide
from domain.schedules.model.recurrence import Recurrence, Timing

ORIGIN = "repeat:"
_SAMPLE_MINOR = 10**9


class ScheduleAction(StrEnum):
    """Buttons carry these values."""

    EDIT = "edit"
    PAUSE = "pause"
    RESUME = "resume"
    SKIP = "skip"
    STOP = "stop"
    # It stops a new schedule, whose dates so far are taken back with it.
    WITHDRAW = "withdraw"


@dataclass(frozen=True, slots=True)
class Schedule:
    """Its people and their shares stay as stated until someone changes them."""

    number: int
    recurrence: Recurrence
    # Each occurrence takes its own day. An amount of zero varies, and is asked for each time.
    terms: Terms
    author_id: int | None
    # The first day that is not posted yet. None once it has ended.
    next_day: date | None
    posted_day: date | None = None
    # Paused by a member. The days that pass meanwhile are skipped.
    paused: bool = False
    # Its people who have left. It waits for a decision, and then posts the days that passed.
    leaver_ids: tuple[int, ...] = ()
    version: int = 1
    # The dates that wait for their amount, oldest first, each on the terms of its own day.
    awaited: tuple[Terms, ...] = ()

    @property
    def varies(self) -> bool:
        return not self.terms.amount.minor

    @property
    def is_running(self) -> bool:
        return self.next_day is not None and not self.paused and not self.leaver_ids

    @property
    def people(self) -> list[int]:
        split = self.terms.split
        return list(dict.fromkeys(portion.who for portion in (*split.payers, *split.sharers)))

    def roles_of(self, member_id: int) -> set[Role]:
        split = self.terms.split
        holds = {
            Role.AUTHOR: member_id == self.author_id,
            Role.PAYER: any(portion.who == member_id for portion in split.payers),
            Role.SHARER: split.is_shared_by(member_id),
        }
        return {role for role in holds if holds[role]}

    def days_due(self, today: date) -> int:
        if self.next_day is None or self.paused:
            return 0
        count_before = self.recurrence.count_before
        return max(count_before(today + timedelta(1)) - count_before(self.next_day), 0)

    def terms_on(self, day: date) -> Terms:
        """Not marked as for everyone, so that it is not offered to those who join later."""
        return replace(self.terms, day=day, split=replace(self.terms.split, everyone=False))

    def posted(self, day: date) -> "Schedule":
        return replace(self, posted_day=day).continuing_from(day)

    def awaiting(self, day: date) -> "Schedule":
        awaited = (*self.awaited, self.terms_on(day))[-limits.CAUGHT_UP_OCCURRENCES :]
        return replace(self.posted(day), awaited=awaited)

    def answered(self, day: date) -> "Schedule":
        return replace(self, awaited=tuple(each for each in self.awaited if each.day != day))

    def continuing_from(self, day: date) -> "Schedule":
        if self.posted_day:
            day = max(day, self.posted_day + timedelta(1))
        return replace(self, next_day=self.recurrence.on_or_after(day))

    def switched(self, action: ScheduleAction, today: date) -> "Schedule":
        """Unchanged if the action does not apply, as when a paused schedule is paused."""
        match action:
            case ScheduleAction.STOP | ScheduleAction.WITHDRAW:
                return replace(self, next_day=None)
            case ScheduleAction.PAUSE:
                return replace(self, paused=True)
            case ScheduleAction.RESUME if self.paused:
                resumed = replace(self, paused=False)
                return resumed.continuing_from(max(today, self.next_day or today))
            case ScheduleAction.SKIP if not self.paused:
                return self.skipping()
        return self

    def keeping(self, member_id: int) -> "Schedule":
        """The leaver stays in it, so it no longer waits for a decision about them."""
        return replace(self, leaver_ids=tuple(m for m in self.leaver_ids if m != member_id))

    def with_terms(self, terms: Terms) -> "Schedule":
        changed = replace(self, terms=terms)
        return replace(changed, leaver_ids=tuple(m for m in self.leaver_ids if m in changed.people))

    def skipping(self) -> "Schedule":
        assert self.next_day is not None, "an ended schedule cannot be changed"
        return self.continuing_from(self.next_day + timedelta(1))

    def with_days(self, timing: Timing, today: date) -> list["Schedule"]:
        """Change what `timing` states. Moving the day neither repeats a period nor drops one.

        If the next day would move into the past, or very close to the last posted one, there is a
        second result to choose from, which skips that day.
        """
        assert self.next_day is not None, "an ended schedule cannot be changed"
        old = self.recurrence
        if timing.frequency is None:
            timing = replace(timing, frequency=old.frequency, every=old.every)
        same_interval = (timing.frequency, timing.every) == (old.frequency, old.every)
        earliest = self._earliest(timing, same_interval, today)
        recurrence = (
            old if same_interval and not timing.names_a_day else timing.recurrence(earliest)
        )
        day = replace(recurrence, until=None).on_or_after(earliest) or earliest
        recurrence = timing.ending(replace(recurrence, until=old.until), day)
        if recurrence.occurrence(0) is None:
            raise EndsBeforeItStarts
        moved = replace(self, recurrence=recurrence).continuing_from(earliest)
        if not same_interval or moved.next_day in (None, self.next_day):
            return [moved]
        posted = self.posted_day
        is_soon = posted and not recurrence.weekdays and day - posted < posted + old.step - day
        return [moved, moved.skipping()] if is_soon or day < today < self.next_day else [moved]

    def _earliest(self, timing: Timing, same_interval: bool, today: date) -> date:
        """The first day that a changed recurrence may fall on."""
        assert self.next_day is not None
        period_of, waiting = self.recurrence.period_of, min(today, self.next_day)
        if not timing.names_a_day:
            return self.next_day
        if not same_interval:
            return waiting if timing.first else self.next_day
        if len(timing.weekdays) > 1 or self.recurrence.weekdays:
            return waiting
        if not timing.first:
            return period_of(self.next_day).first
        if not self.posted_day:
            return waiting
        return max(period_of(self.posted_day).last + timedelta(1), period_of(waiting).first)

    def resembles(self, terms: Terms) -> bool:
        """Whether a new schedule on these terms may be a duplicate of this one."""
        if terms.title and self.terms.title:
            return folded(terms.title) == folded(self.terms.title)
        return terms.amount == self.terms.amount

    def could_include(self, newcomer_id: int) -> bool:
        split = self.terms.split
        is_open = split.everyone and newcomer_id not in split.excluded
        return (is_open or bool(self.leaver_ids)) and not split.is_shared_by(newcomer_id)

    def can_do_without(self, member_id: int) -> bool:
        others = (portion for portion in self.terms.split.sharers if portion.who != member_id)
        return Role.PAYER not in self.roles_of(member_id) and any(p.shares_the_rest for p in others)

    def replacing(self, leaver_id: int, successor_id: int | None) -> "Schedule":
        """The successor takes the leaver's part, but never a second share."""
        split = self.terms.split
        has_share = successor_id is None or split.is_shared_by(successor_id)
        kept = [each for each in split.sharers if not (has_share and each.who == leaver_id)]
        payers, sharers = (
            tuple(p.given_to(successor_id or p.who) if p.who == leaver_id else p for p in side)
            for side in (split.payers, kept)
        )
        split = replace(split, payers=payers, sharers=sharers)
        return self.with_terms(replace(self.terms, split=split))


def with_sample_amount(terms: Terms) -> Terms:
    """For working out who has which part of an amount that is not known yet."""
    if terms.amount.minor:
        return terms
    return replace(terms, amount=replace(terms.amount, minor=_SAMPLE_MINOR))


def check(terms: Terms) -> None:
    """Refuse terms that could not be posted, whatever a varying amount turns out to be."""
    portions = (*terms.split.payers, *terms.split.sharers)
    if not terms.amount.minor and any(p.exact_minor or p.extra_minor for p in portions):
        raise VariesWithFixedParts
    divide(with_sample_amount(terms), {})


class AmountsWanted(Event):
    schedule: Schedule
    wanted: tuple[Terms, ...]


class AmountGiven(Event):
    schedule: Schedule
    terms: Terms
    # None if there was nothing to add.
    expense_number: int | None


class ScheduleEvent(Event):
    schedule: Schedule
    # The expenses that it has just added.
    posted: tuple[Expense, ...] = ()


class ScheduleCreated(ScheduleEvent):
    pass


class ScheduleUpdated(ScheduleEvent):
    """It has posted its due days, or has followed a change of the group's people."""


class ScheduleHeldUp(ScheduleEvent):
    """One of its people has left."""


class ScheduleRevised(ScheduleEvent):
    _: KW_ONLY
    action: ScheduleAction
    by_id: int


class ScheduleFailed(ScheduleEvent):
    """It is paused, because a due expense was refused."""

    _: KW_ONLY
    refusal: Refusal


class ScheduleRefusal(Refusal):
    pass


class TooManySchedules(ScheduleRefusal, code="schedules.too_many_schedules"):
    pass


class TooFarBack(ScheduleRefusal, code="schedules.too_far_back"):
    pass


class EndsBeforeItStarts(ScheduleRefusal, code="schedules.ends_before_it_starts"):
    pass


class NoSuchSchedule(ScheduleRefusal, code="schedules.no_such_schedule"):
    number: int


class ScheduleHasEnded(ScheduleRefusal, code="schedules.schedule_has_ended"):
    number: int


class ScheduleChanged(ScheduleRefusal, code="schedules.schedule_changed"):
    number: int


class NotYourSchedule(ScheduleRefusal, code="schedules.not_yours"):
    pass


class NeedsOneUndatedExpense(ScheduleRefusal, code="schedules.needs_one_undated_expense"):
    pass


class ScheduleInOldCurrency(ScheduleRefusal, code="schedules.parts_in_old_currency"):
    pass


class UnclearTiming(ScheduleRefusal, code="schedules.unclear_timing"):
    typed: str


class VariesWithFixedParts(ScheduleRefusal, code="schedules.varies_with_fixed_parts"):
    pass


class AmountNotAwaited(ScheduleRefusal, code="schedules.amount_not_awaited"):
    pass
