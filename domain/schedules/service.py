"""Setting up repeating expenses, changing them, and posting the days that are due."""

from dataclasses import replace
from datetime import date

from domain.core.model import limits
from domain.core.model.events import ExpensesRecorded
from domain.core.model.periods import Period
from domain.core.model.text import folded
from domain.core.service.idempotency import Act, once
from domain.core.service.transaction import Work
from domain.core.store import keys
from domain.erasure.model.refusals import MemberIsForgotten
from domain.expenses.model.expenses import Expense, Terms, divide
from domain.expenses.service import expenses
from domain.reports.model.searches import Search
from domain.reports.store import searches
from domain.schedules import store as schedules
from domain.schedules.model.recurrence import Recurrence
from domain.schedules.model.refusals import (
    EndsBeforeItStarts,
    NoSuchSchedule,
    ScheduleChanged,
    ScheduleHasEnded,
    TooFarBack,
    TooManySchedules,
)
from domain.schedules.model.schedules import (
    ORIGIN,
    CaughtUp,
    Schedule,
    ScheduleHeldUp,
    ScheduleRedrawn,
)

_MOST_COMPARED = 50


async def create(
    work: Work, act: Act, recurrence: Recurrence, terms: Terms, next_day: date
) -> CaughtUp | None:
    """None for a repeat of a request. The caller holds the group alone, for the numbering."""
    _check(work, terms)
    if recurrence.occurrence(0) is None:
        raise EndsBeforeItStarts
    number = await schedules.last_number(work) + 1
    schedule = Schedule(number, recurrence, terms, act.actor_id, next_day)
    if schedule.days_due(work.today) > limits.CAUGHT_UP_OCCURRENCES:
        raise TooFarBack

    async def write() -> int:
        if len(await schedules.unended(work)) >= limits.SCHEDULES:
            raise TooManySchedules
        await schedules.save(work, schedule, work.group.zone)
        return number

    outcome = await once(work, act, ("repeat", recurrence, terms), write)
    return None if outcome.replayed else await post_due(work, schedule, work.today)


async def twin_of(work: Work, act: Act, terms: Terms) -> Schedule | None:
    """One that a new schedule may repeat. A request that is delivered again has no twin."""
    twin = next((each for each in await schedules.unended(work) if each.resembles(terms)), None)
    return None if twin and await _is_repeat(work, act) else twin


async def already_added(
    work: Work, act: Act, recurrence: Recurrence, terms: Terms
) -> Expense | None:
    """The latest expense of that title in a period that a new schedule would begin with."""
    first, last = recurrence.first, max(recurrence.first, work.today)
    period = Period(recurrence.period_of(first).first, recurrence.period_of(last).last)
    if not terms.title or await _is_repeat(work, act):
        return None
    search = Search(words=(terms.title,), period=period)
    found = await searches.expenses_beside(work, work.roster, search, 0, _MOST_COMPARED)
    alike = (each for each in found if folded(each.terms.title) == folded(terms.title))
    return next((each for each in alike if not each.void), None)


def _check(work: Work, terms: Terms) -> None:
    """What posting would refuse is refused now, while there is someone to tell."""
    divide(terms, {})
    for member_id, _ in terms.accounts:
        if work.roster.successor(member_id).is_forgotten:
            raise MemberIsForgotten(member_id)


async def _is_repeat(work: Work, act: Act) -> bool:
    return await keys.is_used(work, act.actor_id or 0, act.key)


async def take(work: Work, number: int, version: int | None = None) -> Schedule:
    """The schedule, locked. A tap gives the version that it was made on."""
    schedule = await schedules.find(work, number, lock=True)
    if schedule is None:
        raise NoSuchSchedule(number)
    if schedule.next_day is None:
        raise ScheduleHasEnded(number)
    if version not in (None, schedule.version):
        raise ScheduleChanged(number)
    return schedule


async def take_if_running(work: Work, number: int) -> Schedule | None:
    schedule = await schedules.find(work, number, lock=True)
    return schedule if schedule and schedule.is_running else None


async def change(work: Work, changed: Schedule) -> CaughtUp:
    """Store a schedule that was taken and changed, and post what it no longer holds up."""
    _check(work, changed.terms)
    return await post_due(work, replace(changed, version=changed.version + 1), work.today)


async def post_due(work: Work, schedule: Schedule, last_day: date) -> CaughtUp:
    """One expense keeps its own card. Several are the caller's to announce, as one."""
    earlier = len(work.events)
    origin = f"{ORIGIN}{schedule.number}"
    while schedule.is_running and (day := schedule.next_day) and day <= last_day:
        await expenses.record(work, Act(None, f"{origin}:{day}"), [schedule.terms_on(day)], origin)
        schedule = schedule.posted(day)
    await schedules.save(work, schedule, work.group.zone)
    recorded = [event for event in work.events[earlier:] if isinstance(event, ExpensesRecorded)]
    if len(recorded) > 1:
        work.events[earlier:] = [event for event in work.events[earlier:] if event not in recorded]
    return CaughtUp(schedule, tuple(expense for event in recorded for expense in event.expenses))


async def pause_for_leaver(work: Work, member_id: int) -> None:
    for schedule in await schedules.unended(work, lock=True):
        if member_id in schedule.people:
            leaver_ids = (*schedule.leaver_ids, member_id)
            work.events.append(ScheduleHeldUp(await revise(work, schedule, leaver_ids)))


async def welcome_back(work: Work, member_id: int) -> None:
    """The sweep posts what was held up."""
    for schedule in await schedules.unended(work, lock=True):
        if member_id in schedule.leaver_ids:
            leaver_ids = tuple(other for other in schedule.leaver_ids if other != member_id)
            work.events.append(ScheduleRedrawn(await revise(work, schedule, leaver_ids)))


async def revise(work: Work, schedule: Schedule, leaver_ids: tuple[int, ...]) -> Schedule:
    """For a change of people, which may touch many schedules and so posts nothing."""
    revised = replace(schedule, leaver_ids=leaver_ids, version=schedule.version + 1)
    await schedules.save(work, revised, work.group.zone)
    return revised
