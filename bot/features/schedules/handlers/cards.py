"""Posting the days that come due, and telling the group how its repeating expenses stand."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from functools import partial

from markupsafe import Markup

from bot.chat.contexts import Occasion
from bot.chat.routes import routes
from bot.chat.runtime import Runtime
from bot.chat.sweeps import sweep_group
from bot.delivery.outbound.cards import Subject
from bot.features.people.handlers.headcount import after_counting
from bot.features.schedules.views import schedules as view
from bot.refusals import explain
from domain.core.model.events import MemberJoined
from domain.core.model.refusals import Refusal
from domain.schedules import service as schedules
from domain.schedules import store as stored
from domain.schedules.model.schedules import Schedule, ScheduleHeldUp, ScheduleRedrawn

_KIND = "schedule"


@routes.sweep
async def post_due_schedules(runtime: Runtime) -> None:
    due = defaultdict(list)
    async with runtime.engine.connect() as connection:
        for group_id, number in await stored.due(connection):
            due[group_id].append(number)
    for group_id, numbers in due.items():
        await after_counting(runtime, group_id, partial(_post_each, runtime, group_id, numbers))


@routes.announces(ScheduleHeldUp, afterwards=True)
async def ask_who_shares_now(occasion: Occasion, events: list[ScheduleHeldUp]) -> None:
    for schedule in {event.schedule.number: event.schedule for event in events}.values():
        call = view.call_payers(occasion.group_words, occasion.names, schedule)
        post_card(occasion, schedule, call)


@routes.announces(ScheduleRedrawn)
async def redraw_cards(occasion: Occasion, events: list[ScheduleRedrawn]) -> None:
    for event in events:
        _redraw(occasion, event.schedule)


@routes.announces(MemberJoined, afterwards=True)
async def offer_schedules(occasion: Occasion, events: list[MemberJoined]) -> None:
    unended = await stored.unended(occasion.work)
    for member_id in (event.member.id for event in events):
        if missed := [each for each in unended if each.might_want(member_id)]:
            words = occasion.group_words
            occasion.tell(view.offer_to_newcomer(words, occasion.names, member_id, missed))


async def catch_up(occasion: Occasion, schedule: Schedule, last_day: date) -> Schedule:
    caught_up = await schedules.post_due(occasion.work, schedule, last_day)
    if news := view.caught_up(occasion.group_words, caught_up.posted, occasion.work.today):
        tell_news(occasion, caught_up.schedule, news)
    elif caught_up.posted:
        _redraw(occasion, caught_up.schedule)
    return caught_up.schedule


def post_card(occasion: Occasion, schedule: Schedule, news: Markup | None = None) -> None:
    _redraw(occasion, schedule)
    card = view.card(occasion.group_words, occasion.names, schedule, occasion.work.today, news)
    occasion.tell(card, subject=Subject(_KIND, schedule.number))


def tell_news(occasion: Occasion, schedule: Schedule, news: Markup) -> None:
    """A message that stays as it is, since a redraw notifies nobody and keeps no history."""
    _redraw(occasion, schedule)
    text = view.standing(occasion.group_words, occasion.names, schedule, occasion.work.today, news)
    occasion.tell(text, beside=Subject(_KIND, schedule.number))


def _redraw(occasion: Occasion, schedule: Schedule) -> None:
    occasion.redraw(
        Subject(_KIND, schedule.number),
        lambda _: view.card(_, occasion.names, schedule, occasion.work.today),
    )


async def _post_each(runtime: Runtime, group_id: int, numbers: list[int]) -> None:
    # One transaction each, since two schedules may want their accounts in another order.
    for number in numbers:
        await sweep_group(runtime, group_id, partial(_post_due, number))


async def _post_due(number: int, occasion: Occasion) -> None:
    work = occasion.work
    schedule = await schedules.take_if_running(work, number)
    if schedule is None:
        return
    try:
        await catch_up(occasion, schedule, work.today)
    except Refusal as refusal:
        paused = await schedules.change(work, replace(schedule, paused=True))
        post_card(occasion, paused.schedule, explain(occasion.group_words, refusal, work.group))
    else:
        # Days come due at midnight.
        occasion.mail.silent = True
