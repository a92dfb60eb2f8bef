from dataclasses import replace
from datetime import date

from domain.expenses.model.readings import Correction, ExpenseReading
from domain.schedules import service as schedules
from domain.schedules import store
from domain.schedules.model.recurrence import Frequency, Recurrence
from domain.schedules.model.schedules import Schedule, ScheduleAction
from tests.expenses.rights_cases import DEFAULTS
from tests.support.desk import cents, expense
from tests.support.rights import call, case

FIRST = date(2999, 1, 1)
MONTHLY = Recurrence(Frequency.MONTHLY, FIRST)


async def rent(desk, cast, leaver_id=None):
    leaver_ids = (leaver_id,) if leaver_id else ()
    terms = expense(cast.payer, 900, [cast.sharer, *leaver_ids])
    terms = replace(terms, split=replace(terms.split, everyone=True))
    schedule = Schedule(1, MONTHLY, terms, cast.author, FIRST, leaver_ids=leaver_ids)
    async with desk.tx() as tx:
        await store.save(tx, schedule, tx.group.zone)
    return schedule


@case(schedules.give_amount)
async def giving_an_amount(desk, cast):
    schedule = (await rent(desk, cast)).awaiting(FIRST)
    async with desk.tx() as tx:
        await store.save(tx, schedule, tx.group.zone)
    return call(schedule.number, FIRST, schedule.terms)


@case(schedules.create)
async def creating(desk, cast):
    return call(MONTHLY, expense(cast.payer, 900, [cast.sharer]), FIRST)


@case(schedules.new_terms)
async def reading_terms(desk, cast):
    return call([ExpenseReading(amount=cents(900))], DEFAULTS)


@case(schedules.corrected_terms)
async def correcting_terms(desk, cast):
    correction = Correction(ExpenseReading(amount=cents(950)))
    return call((await rent(desk, cast)).terms, correction, DEFAULTS)


@case(schedules.begin_edit)
async def beginning_an_edit(desk, cast):
    return call((await rent(desk, cast)).number, FIRST)


@case(schedules.edit)
async def editing(desk, cast):
    schedule = await rent(desk, cast)
    return call(schedule.with_terms(replace(schedule.terms, title="flat")), FIRST)


@case(schedules.switch)
async def pausing(desk, cast):
    return call((await rent(desk, cast)).number, ScheduleAction.PAUSE, FIRST)


@case(schedules.replace_leaver)
async def replacing_a_leaver(desk, cast):
    leaver_id = await desk.guest("Gus")
    return call((await rent(desk, cast, leaver_id)).number, leaver_id, cast.itself)


@case(schedules.keep_leaver)
async def keeping_a_leaver(desk, cast):
    leaver_id = await desk.guest("Gus")
    return call((await rent(desk, cast, leaver_id)).number, leaver_id)


@case(schedules.add_newcomer)
async def adding_a_newcomer(desk, cast):
    return call((await rent(desk, cast)).number, cast.itself)


@case(schedules.post_due)
async def posting(desk, cast):
    return call((await rent(desk, cast)).number)
