"""Setting up repeating expenses, changing them, and posting the days that are due."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date

from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model import limits, rights
from domain.core.model.actors import Actor
from domain.core.model.events import MemberLeft, MemberReturned
from domain.core.model.periods import Period
from domain.core.model.refusals import MemberIsForgotten, Refusal
from domain.core.service.idempotency import idempotent
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.core.store import keys
from domain.expenses.model.expenses import Expense, ExpensesRecorded, Terms
from domain.expenses.model.readings import Correction, ExpenseReading
from domain.expenses.model.refusals import PartsInOldCurrency
from domain.expenses.model.splits import Portion
from domain.expenses.service import expenses, sharing
from domain.expenses.service.terms import Defaults, corrected, of_reading
from domain.people.model.refusals import NotIn
from domain.people.service import members
from domain.schedules import store
from domain.schedules.model.recurrence import Recurrence
from domain.schedules.model.schedules import (
    ORIGIN,
    AmountGiven,
    AmountNotAwaited,
    AmountsWanted,
    EndsBeforeItStarts,
    NeedsOneUndatedExpense,
    NoSuchSchedule,
    NotYourSchedule,
    Schedule,
    ScheduleAction,
    ScheduleChanged,
    ScheduleCreated,
    ScheduleFailed,
    ScheduleHasEnded,
    ScheduleHeldUp,
    ScheduleInOldCurrency,
    ScheduleRevised,
    ScheduleUpdated,
    TooFarBack,
    TooManySchedules,
    check,
)

_Posted = tuple[Schedule, tuple[Expense, ...]]


@use_case(rights.ADD_SCHEDULE, exclusive=True)
async def create(
    tx: GroupTransaction, actor: Actor, recurrence: Recurrence, terms: Terms, next_day: date
) -> None:
    # These refusals are not stored, so that another answer to "How often?" can use the same key.
    _check(tx, terms)
    if recurrence.occurrence(0) is None:
        raise EndsBeforeItStarts
    schedule = Schedule(await store.last_number(tx) + 1, recurrence, terms, actor.id, next_day)
    if schedule.days_due(tx.today) > limits.CAUGHT_UP_OCCURRENCES:
        raise TooFarBack
    if not (await _add(tx, actor, recurrence, terms, schedule=schedule)).replayed:
        tx.events.append(ScheduleCreated(*await _post(tx, schedule, tx.today)))


@use_case(rights.CHANGE_SCHEDULE, exclusive=True)
async def begin_edit(
    tx: GroupTransaction, actor: Actor, number: int, said_on: date, version: int | None = None
) -> Schedule:
    """The schedule for a front end to work out its edit on."""
    return await _lock_to_change(tx, actor, number, version, said_on)


@use_case(rights.CHANGE_SCHEDULE, exclusive=True)
async def edit(tx: GroupTransaction, actor: Actor, edited: Schedule, said_on: date) -> None:
    """Take the terms and the days of `edited`. Exclusive, as it may post to other accounts too."""
    old = await _lock_to_change(tx, actor, edited.number, edited.version, said_on)
    moved = replace(old, recurrence=edited.recurrence, next_day=edited.next_day)
    await _change(tx, actor, moved.with_terms(edited.terms), ScheduleAction.EDIT)


@use_case(rights.CHANGE_SCHEDULE)
async def switch(
    tx: GroupTransaction,
    actor: Actor,
    number: int,
    action: ScheduleAction,
    said_on: date,
    version: int | None = None,
) -> bool:
    """Pause, resume, skip or stop. False if that changes nothing."""
    schedule = await _lock_to_change(tx, actor, number, version, said_on)
    switched = schedule.switched(action, tx.today)
    if switched != schedule:
        await _change(tx, actor, switched, action)
    return switched != schedule


@use_case(rights.JOIN_SCHEDULE)
async def replace_leaver(
    tx: GroupTransaction, actor: Actor, number: int, leaver_id: int, successor_id: int | None
) -> None:
    """It takes no version, so that its button outlives a change of the amount."""
    schedule = await _lock_to_change(tx, actor, number, joining_id=successor_id)
    if leaver_id not in schedule.leaver_ids or not (
        successor_id or schedule.can_do_without(leaver_id)
    ):
        raise ScheduleChanged(number)
    await _change(tx, actor, schedule.replacing(leaver_id, successor_id), ScheduleAction.EDIT)


@use_case(rights.CHANGE_SCHEDULE)
async def keep_leaver(tx: GroupTransaction, actor: Actor, number: int, leaver_id: int) -> None:
    schedule = await _lock_to_change(tx, actor, number)
    if leaver_id not in schedule.leaver_ids:
        raise ScheduleChanged(number)
    await _change(tx, actor, schedule.keeping(leaver_id), ScheduleAction.RESUME)


@use_case(rights.JOIN_SCHEDULE, exclusive=True)
async def add_newcomer(tx: GroupTransaction, actor: Actor, number: int, member_id: int) -> None:
    schedule = await _lock_to_change(tx, actor, number, joining_id=member_id)
    if not schedule.could_include(member_id):
        raise ScheduleChanged(number)
    portion = await sharing.weighed(tx, [Portion(member_id)], None)
    terms = schedule.terms.with_sharers(*schedule.terms.split.sharers, *portion)
    await _change(tx, actor, schedule.with_terms(terms), ScheduleAction.EDIT)


@use_case(rights.ACT_WHEN_DUE)
async def post_due(tx: GroupTransaction, actor: Actor, number: int) -> bool:
    """False if an expense was refused. That pauses the schedule, or every sweep would retry."""
    schedule = await store.find(tx, number, lock=True)
    if schedule and schedule.is_running:
        try:
            await _catch_up(tx, schedule, tx.today)
        except Refusal as refusal:
            if not refusal.is_storable:
                raise
            paused = await revise(tx, replace(schedule, paused=True), schedule.leaver_ids)
            tx.events.append(ScheduleFailed(paused, refusal=refusal))
            return False
    return True


@use_case(rights.CHANGE_SCHEDULE)
async def give_amount(
    tx: GroupTransaction, actor: Actor, number: int, day: date, terms: Terms | None
) -> None:
    """Add the expense of a date that waits for its amount. None says that there is none to add."""
    schedule, awaited = await _lock_to_answer(tx, actor, number, day)
    added = await expenses.record(tx, actor, [terms], f"{ORIGIN}{number}") if terms else None
    schedule = schedule.answered(day)
    await store.save(tx, schedule, tx.group.zone)
    tx.events.append(AmountGiven(schedule, awaited, added.value[0] if added else None))


async def find_awaited(tx: GroupTransaction, number: int, day: date) -> Terms:
    return (await _lock_awaited(tx, number, day))[1]


async def awaited_to_answer(tx: GroupTransaction, actor: Actor, number: int, day: date) -> Terms:
    return (await _lock_to_answer(tx, actor, number, day))[1]


async def added_for(tx: GroupTransaction, number: int, day: date) -> Expense | None:
    return await store.expense_from(tx, f"{ORIGIN}{number}", day)


async def added_by_hand(tx: GroupTransaction, number: int, awaited: Terms) -> Expense | None:
    """An expense of that title which someone may have added in place of answering."""
    schedule, _ = await _lock_awaited(tx, number, awaited.day)
    first = schedule.recurrence.period_of(awaited.day).first
    period = Period(first, max(first, tx.today))
    return await store.latest_expense_titled(tx, awaited.title, period, f"{ORIGIN}{number}")


async def find(tx: GroupTransaction, number: int, version: int | None = None) -> Schedule:
    """The schedule, locked. A tap gives the version that it was made on."""
    schedule = await store.find(tx, number, lock=True)
    if schedule is None:
        raise NoSuchSchedule(number)
    if schedule.next_day is None:
        raise ScheduleHasEnded(number)
    if version not in (None, schedule.version):
        raise ScheduleChanged(number)
    return schedule


async def unended(tx: GroupTransaction) -> list[Schedule]:
    return await store.unended(tx)


async def due(connection: AsyncConnection) -> dict[int, list[int]]:
    return await store.due(connection)


async def find_duplicate(tx: GroupTransaction, actor: Actor, terms: Terms) -> Schedule | None:
    """None for a request that is delivered again, which would find the schedule that it made."""
    found = next((each for each in await store.unended(tx) if each.resembles(terms)), None)
    return None if found and await keys.is_used(tx, actor.id, actor.key) else found


async def already_added(
    tx: GroupTransaction, actor: Actor, recurrence: Recurrence, terms: Terms
) -> Expense | None:
    """The latest expense of that title in a period that a new schedule would begin with."""
    if not terms.title or await keys.is_used(tx, actor.id, actor.key):
        return None
    first, last = recurrence.first, max(recurrence.first, tx.today)
    period = Period(recurrence.period_of(first).first, recurrence.period_of(last).last)
    return await store.latest_expense_titled(tx, terms.title, period)


async def pause_for_leaver(tx: GroupTransaction, event: MemberLeft) -> None:
    for schedule in await store.unended(tx, lock=True):
        if event.member.id in schedule.people:
            leaver_ids = (*schedule.leaver_ids, event.member.id)
            tx.events.append(ScheduleHeldUp(await revise(tx, schedule, leaver_ids)))


async def resume_for_returning_member(tx: GroupTransaction, event: MemberReturned) -> None:
    """The next sweep posts the days that passed meanwhile."""
    for schedule in await store.unended(tx, lock=True):
        if event.member.id in schedule.leaver_ids:
            leaver_ids = schedule.keeping(event.member.id).leaver_ids
            tx.events.append(ScheduleUpdated(await revise(tx, schedule, leaver_ids)))


async def revise(tx: GroupTransaction, schedule: Schedule, leaver_ids: tuple[int, ...]) -> Schedule:
    """Save a new version, and post nothing: a change of people may touch many schedules."""
    revised = replace(schedule, leaver_ids=leaver_ids, version=schedule.version + 1)
    await store.save(tx, revised, tx.group.zone)
    return revised


@idempotent("repeat")
async def _add(
    tx: GroupTransaction, actor: Actor, recurrence: Recurrence, terms: Terms, *, schedule: Schedule
) -> int:
    if len(await store.unended(tx)) >= limits.SCHEDULES:
        raise TooManySchedules
    await store.save(tx, schedule, tx.group.zone)
    return schedule.number


async def _lock_to_change(
    tx: GroupTransaction,
    actor: Actor,
    number: int,
    version: int | None = None,
    said_on: date = date.max,
    joining_id: int | None = None,
) -> Schedule:
    """First post the days that were due when the change was asked for. It must not reach them."""
    if joining_id and not tx.roster[joining_id].is_active:
        raise NotIn(joining_id)
    schedule = await find(tx, number, version)
    if actor.id != joining_id:
        rights.CHANGE_SCHEDULE.require(actor, schedule.roles_of(actor.id), NotYourSchedule())
    schedule = await _catch_up(tx, schedule, min(said_on, tx.today))
    if schedule.next_day is None:
        raise ScheduleHasEnded(number)
    return schedule


async def _lock_awaited(tx: GroupTransaction, number: int, day: date) -> tuple[Schedule, Terms]:
    """The last date of a schedule that has ended may still be waiting."""
    schedule = await store.find(tx, number, lock=True)
    for terms in schedule.awaited if schedule else ():
        if schedule and terms.day == day:
            return schedule, terms
    raise AmountNotAwaited


async def _lock_to_answer(
    tx: GroupTransaction, actor: Actor, number: int, day: date
) -> tuple[Schedule, Terms]:
    schedule, terms = await _lock_awaited(tx, number, day)
    roles = schedule.roles_of(actor.id) | schedule.with_terms(terms).roles_of(actor.id)
    rights.CHANGE_SCHEDULE.require(actor, roles, NotYourSchedule())
    return schedule, terms


async def _change(
    tx: GroupTransaction, actor: Actor, changed: Schedule, action: ScheduleAction
) -> None:
    _check(tx, changed.terms)
    posted = await _post(tx, replace(changed, version=changed.version + 1), tx.today)
    tx.events.append(ScheduleRevised(*posted, action=action, by_id=actor.id))


async def _catch_up(tx: GroupTransaction, schedule: Schedule, last_day: date) -> Schedule:
    schedule, posted = await _post(tx, schedule, last_day)
    if posted:
        tx.events.append(ScheduleUpdated(schedule, posted))
    return schedule


async def _post(tx: GroupTransaction, schedule: Schedule, last_day: date) -> _Posted:
    """One expense keeps its own event. Several are announced together, by the schedule's."""
    earlier, asked = len(tx.events), schedule.awaited
    origin = f"{ORIGIN}{schedule.number}"
    while schedule.is_running and (day := schedule.next_day) and day <= last_day:
        if schedule.varies:
            schedule = schedule.awaiting(day)
            continue
        await expenses.record(tx, Actor.system(f"{origin}:{day}"), [schedule.terms_on(day)], origin)
        schedule = schedule.posted(day)
    await store.save(tx, schedule, tx.group.zone)
    if wanted := tuple(each for each in schedule.awaited if each not in asked):
        tx.events.append(AmountsWanted(schedule, wanted))
    recorded = [event for event in tx.events[earlier:] if isinstance(event, ExpensesRecorded)]
    if len(recorded) > 1:
        tx.events[earlier:] = [event for event in tx.events[earlier:] if event not in recorded]
    return schedule, tuple(expense for event in recorded for expense in event.expenses)


def _check(tx: GroupTransaction, terms: Terms) -> None:
    """Refuse now what posting would refuse later, when nobody is there to correct it."""
    check(terms)
    for member_id, _ in terms.accounts:
        if tx.roster.successor(member_id).is_forgotten:
            raise MemberIsForgotten(member_id)


@use_case(rights.ADD_SCHEDULE)
async def new_terms(
    tx: GroupTransaction, actor: Actor, readings: Sequence[ExpenseReading], defaults: Defaults
) -> Terms:
    reading = _undated(*readings)
    with _ignoring_trip(tx):
        await members.enrol(tx, tx.roster[actor.id])
        return await of_reading(tx, actor, reading, defaults)


@use_case(rights.ADD_SCHEDULE)
async def corrected_terms(
    tx: GroupTransaction, actor: Actor, old: Terms, correction: Correction, defaults: Defaults
) -> Terms:
    # Unlike in a past expense, "everyone" means today's members.
    if _undated(correction.stated).everyone and not correction.stated.only_excludes:
        old = replace(old, split=replace(old.split, everyone=False))
    try:
        with _ignoring_trip(tx):
            return await corrected(tx, actor, old, correction, defaults)
    except PartsInOldCurrency:
        raise ScheduleInOldCurrency from None


def _undated(reading: ExpenseReading, *more: ExpenseReading) -> ExpenseReading:
    if more or reading.day or reading.period:
        raise NeedsOneUndatedExpense
    return reading


@contextmanager
def _ignoring_trip(tx: GroupTransaction) -> Iterator[None]:
    """Rent that is set up during a trip is still for all members."""
    trip, tx.group = tx.group.trip, replace(tx.group, trip=None)
    try:
        yield
    finally:
        tx.group = replace(tx.group, trip=trip)
