"""/repeat, and the buttons of a repeating expense."""

from dataclasses import replace

from bot.conversation.interruptions import DeadButton, Prompt, Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.awaiting_currency import keep_until_currency
from bot.handlers.schedule_cards import catch_up, post_card, tell_news
from bot.handlers.schedule_terms import changed_terms, new_terms
from bot.parsing.repeats import read_order, read_repeat
from bot.parsing.typed import Typed
from bot.parsing.unreadable import NoCurrency
from bot.views import schedules as view
from bot.views.schedules import Change
from bot.views.screen import lines
from domain.model.members import Member
from domain.model.recurrence import Frequency, Recurrence
from domain.model.refusals.members import NotIn
from domain.model.refusals.schedules import ScheduleChanged, ScheduleHasEnded
from domain.model.schedules import Schedule
from domain.model.splits import Portion
from domain.service import schedules, sharing
from domain.store import schedules as stored


@routes.command("repeat", exclusive=True)
async def repeat(turn: Turn) -> None:
    typed = turn.said.typed
    if order := read_order(typed, turn.context):
        schedule = await _take(turn, order.number)
        if order.verb == "edit":
            await _edit(turn, schedule, order.rest)
        else:
            await _switch(turn, schedule, order.verb)
    elif any(character.isdecimal() for character in typed.text):
        await _create(turn, typed)
    else:
        await list_schedules(turn, 0)


@routes.tap("repeats")
async def list_schedules(turn: Turn, page: int) -> None:
    unended = await stored.unended(turn.work)
    turn.show(view.overview(turn.words, turn.names, unended, turn.work.today, page))


@routes.tap("repeat_show")
async def show(turn: Turn, number: int) -> None:
    post_card(turn, await schedules.take(turn.work, number))


@routes.tap("repeat_edit", exclusive=True)
async def edit(turn: Turn, number: int, version: int) -> None:
    await _edit(turn, await _take(turn, number, version), turn.said.typed)


@routes.tap("repeat_switch")
async def switch(turn: Turn, number: int, version: int, verb: str) -> None:
    await _switch(turn, await _take(turn, number, version), verb)


@routes.tap("repeat_replace")
async def replace_leaver(turn: Turn, number: int, leaver_id: int, successor_id: int) -> None:
    """Bound to the leaver and not to a version, so that it outlives a change of the amount."""
    successor = None if successor_id == view.NOBODY else _active(turn, successor_id).id
    schedule = await _take_held_up(turn, number, leaver_id, also=successor)
    if successor is None and not schedule.can_do_without(leaver_id):
        raise DeadButton
    await _change(turn, schedule.replacing(leaver_id, successor), Change.EDITED)


@routes.tap("repeat_keep")
async def keep_leaver(turn: Turn, number: int, leaver_id: int) -> None:
    schedule = await _take_held_up(turn, number, leaver_id)
    others = tuple(each for each in schedule.leaver_ids if each != leaver_id)
    await _change(turn, replace(schedule, leaver_ids=others), Change.RESUMED)


@routes.tap("repeat_add", exclusive=True)
async def add_newcomer(turn: Turn, number: int, member_id: int) -> None:
    newcomer = _active(turn, member_id)
    schedule = await _take(turn, number, also=newcomer.id)
    if not schedule.might_want(newcomer.id):
        raise ScheduleChanged(number)
    portion = await sharing.weighed(turn.work, [Portion(newcomer.id)], None)
    terms = schedule.terms.with_sharers(*schedule.terms.split.sharers, *portion)
    await _change(turn, schedule.with_terms(terms), Change.EDITED)


async def _create(turn: Turn, typed: Typed) -> None:
    days = read_repeat(typed, turn.context)
    try:
        terms = await new_terms(turn, days.rest)
    except NoCurrency:
        return await keep_until_currency(turn)
    frequency = days.frequency or turn.choose("often", *view.ask_frequency(turn.words))
    recurrence = Recurrence(Frequency(frequency), days.first or turn.context.today, days.until)
    if caught_up := await schedules.create(turn.work, turn.act, recurrence, terms):
        news = view.caught_up(turn.words, caught_up.posted, turn.work.today)
        post_card(turn, caught_up.schedule, news)
    return None


async def _edit(turn: Turn, schedule: Schedule, typed: Typed) -> None:
    if not typed.text and not (typed := Typed(turn.said.answers.get("change", ""))).text:
        raise Prompt(view.ask_change(turn.words), "change" if turn.said.typed.text else "")
    days = read_repeat(typed, turn.context)
    if days.first and days.rest.text:
        raise Rejected(view.change_counts_from_now(turn.words))
    if days.rest.text:
        schedule = schedule.with_terms(await changed_terms(turn, schedule.terms, days.rest))
    if days.frequency or days.first or days.until:
        schedule = schedule.with_days(days.frequency, days.first, days.until, turn.work.today)
    await _change(turn, schedule, Change.EDITED)


async def _switch(turn: Turn, schedule: Schedule, verb: str) -> None:
    if verb == "stop":
        await _change(turn, replace(schedule, next_day=None), Change.STOPPED)
    elif verb == "pause" and not schedule.paused:
        await _change(turn, replace(schedule, paused=True), Change.PAUSED)
    elif verb == "resume" and schedule.paused:
        await _change(turn, schedule.resumed(turn.work.today), Change.RESUMED)
    else:
        post_card(turn, schedule)


async def _change(turn: Turn, changed: Schedule, change: Change) -> None:
    caught_up, words = await schedules.change(turn.work, changed), turn.group_words
    news = lines(
        view.changed(words, turn.names, change, turn.me.id, changed),
        view.caught_up(words, caught_up.posted, turn.work.today),
    )
    tell_news(turn, caught_up.schedule, news)


async def _take(
    turn: Turn, number: int, version: int | None = None, also: int | None = None
) -> Schedule:
    """With the days posted that were due when this was said, which a change must not reach.

    `also` is a newcomer, who may put themselves in.
    """
    schedule = await schedules.take(turn.work, number, version)
    owners = (schedule.author_id, *schedule.people, also)
    if turn.me.id not in owners and not turn.is_admin():
        raise Rejected(view.not_yours(turn.words))
    schedule = await catch_up(turn, schedule, min(turn.context.today, turn.work.today))
    if schedule.next_day is None:
        raise ScheduleHasEnded(number)
    return schedule


async def _take_held_up(
    turn: Turn, number: int, leaver_id: int, also: int | None = None
) -> Schedule:
    schedule = await _take(turn, number, also=also)
    if leaver_id not in schedule.leaver_ids:
        raise ScheduleChanged(number)
    return schedule


def _active(turn: Turn, member_id: int) -> Member:
    member = turn.tapped_member(member_id)
    if not member.is_active:
        raise NotIn(member.id)
    return member
