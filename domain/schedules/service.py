"""Setting up repeating expenses, changing them, and posting the days that are due."""

from dataclasses import replace
from datetime import date

from domain.core.model import limits
from domain.core.model.actors import Actor
from domain.core.model.events import MemberLeft, MemberReturned
from domain.core.model.periods import Period
from domain.core.model.refusals import MemberIsForgotten
from domain.core.model.text import folded
from domain.core.service.idempotency import once
from domain.core.service.transaction import GroupTransaction
from domain.core.store import keys
from domain.expenses.model.expenses import Expense, ExpensesRecorded, Terms, divide
from domain.expenses.service import expenses
from domain.reports.model import Search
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
    tx: GroupTransaction, actor: Actor, recurrence: Recurrence, terms: Terms, next_day: date
) -> CaughtUp | None:
    """None for a repeat of a request. The caller holds the group alone, for the numbering."""
    _check(tx, terms)
    if recurrence.occurrence(0) is None:
        raise EndsBeforeItStarts
    number = await schedules.last_number(tx) + 1
    schedule = Schedule(number, recurrence, terms, actor.member_id, next_day)
    if schedule.days_due(tx.today) > limits.CAUGHT_UP_OCCURRENCES:
        raise TooFarBack

    async def write() -> int:
        if len(await schedules.unended(tx)) >= limits.SCHEDULES:
            raise TooManySchedules
        await schedules.save(tx, schedule, tx.group.zone)
        return number

    outcome = await once(tx, actor, ("repeat", recurrence, terms), write)
    return None if outcome.replayed else await post_due(tx, schedule, tx.today)


async def twin_of(tx: GroupTransaction, actor: Actor, terms: Terms) -> Schedule | None:
    """One that a new schedule may repeat. A request that is delivered again has no twin."""
    twin = next((each for each in await schedules.unended(tx) if each.resembles(terms)), None)
    return None if twin and await _is_repeat(tx, actor) else twin


async def already_added(
    tx: GroupTransaction, actor: Actor, recurrence: Recurrence, terms: Terms
) -> Expense | None:
    """The latest expense of that title in a period that a new schedule would begin with."""
    first, last = recurrence.first, max(recurrence.first, tx.today)
    period = Period(recurrence.period_of(first).first, recurrence.period_of(last).last)
    if not terms.title or await _is_repeat(tx, actor):
        return None
    search = Search(words=(terms.title,), period=period)
    found = await searches.expenses_beside(tx, tx.roster, search, 0, _MOST_COMPARED)
    alike = (each for each in found if folded(each.terms.title) == folded(terms.title))
    return next((each for each in alike if not each.void), None)


def _check(tx: GroupTransaction, terms: Terms) -> None:
    """What posting would refuse is refused now, while there is someone to tell."""
    divide(terms, {})
    for member_id, _ in terms.accounts:
        if tx.roster.successor(member_id).is_forgotten:
            raise MemberIsForgotten(member_id)


async def _is_repeat(tx: GroupTransaction, actor: Actor) -> bool:
    return await keys.is_used(tx, actor.member_id or 0, actor.key)


async def take(tx: GroupTransaction, number: int, version: int | None = None) -> Schedule:
    """The schedule, locked. A tap gives the version that it was made on."""
    schedule = await schedules.find(tx, number, lock=True)
    if schedule is None:
        raise NoSuchSchedule(number)
    if schedule.next_day is None:
        raise ScheduleHasEnded(number)
    if version not in (None, schedule.version):
        raise ScheduleChanged(number)
    return schedule


async def take_if_running(tx: GroupTransaction, number: int) -> Schedule | None:
    schedule = await schedules.find(tx, number, lock=True)
    return schedule if schedule and schedule.is_running else None


async def change(tx: GroupTransaction, changed: Schedule) -> CaughtUp:
    """Store a schedule that was taken and changed, and post what it no longer holds up."""
    _check(tx, changed.terms)
    return await post_due(tx, replace(changed, version=changed.version + 1), tx.today)


async def post_due(tx: GroupTransaction, schedule: Schedule, last_day: date) -> CaughtUp:
    """One expense keeps its own card. Several are the caller's to announce, as one."""
    earlier = len(tx.events)
    origin = f"{ORIGIN}{schedule.number}"
    while schedule.is_running and (day := schedule.next_day) and day <= last_day:
        await expenses.record(tx, Actor(None, f"{origin}:{day}"), [schedule.terms_on(day)], origin)
        schedule = schedule.posted(day)
    await schedules.save(tx, schedule, tx.group.zone)
    recorded = [event for event in tx.events[earlier:] if isinstance(event, ExpensesRecorded)]
    if len(recorded) > 1:
        tx.events[earlier:] = [event for event in tx.events[earlier:] if event not in recorded]
    return CaughtUp(schedule, tuple(expense for event in recorded for expense in event.expenses))


async def pause_for_leaver(tx: GroupTransaction, event: MemberLeft) -> None:
    for schedule in await schedules.unended(tx, lock=True):
        if event.member.id in schedule.people:
            leaver_ids = (*schedule.leaver_ids, event.member.id)
            tx.events.append(ScheduleHeldUp(await revise(tx, schedule, leaver_ids)))


async def welcome_back(tx: GroupTransaction, event: MemberReturned) -> None:
    """The sweep posts what was held up."""
    for schedule in await schedules.unended(tx, lock=True):
        if event.member.id in schedule.leaver_ids:
            leaver_ids = tuple(other for other in schedule.leaver_ids if other != event.member.id)
            tx.events.append(ScheduleRedrawn(await revise(tx, schedule, leaver_ids)))


async def revise(tx: GroupTransaction, schedule: Schedule, leaver_ids: tuple[int, ...]) -> Schedule:
    """For a change of people, which may touch many schedules and so posts nothing."""
    revised = replace(schedule, leaver_ids=leaver_ids, version=schedule.version + 1)
    await schedules.save(tx, revised, tx.group.zone)
    return revised
