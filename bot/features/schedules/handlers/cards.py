"""Posting the days that come due, and telling the group how its repeating expenses stand."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from functools import partial

from markupsafe import Markup

from bot.chat.contexts import GroupContext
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


async def post_due_schedules(runtime: Runtime) -> None:
    due = defaultdict(list)
    async with runtime.engine.connect() as connection:
        for group_id, number in await stored.due(connection):
            due[group_id].append(number)
    for group_id, numbers in due.items():
        await after_counting(runtime, group_id, partial(_post_each, runtime, group_id, numbers))


async def ask_who_shares_now(ctx: GroupContext, events: list[ScheduleHeldUp]) -> None:
    for schedule in {event.schedule.number: event.schedule for event in events}.values():
        call = view.call_payers(ctx.group_words, ctx.names, schedule)
        post_card(ctx, schedule, call)


async def redraw_cards(ctx: GroupContext, events: list[ScheduleRedrawn]) -> None:
    for event in events:
        _redraw(ctx, event.schedule)


async def offer_schedules(ctx: GroupContext, events: list[MemberJoined]) -> None:
    unended = await stored.unended(ctx.tx)
    for member_id in (event.member.id for event in events):
        if missed := [each for each in unended if each.might_want(member_id)]:
            words = ctx.group_words
            ctx.tell(view.offer_to_newcomer(words, ctx.names, member_id, missed))


async def catch_up(ctx: GroupContext, schedule: Schedule, last_day: date) -> Schedule:
    caught_up = await schedules.post_due(ctx.tx, schedule, last_day)
    if news := view.caught_up(ctx.group_words, caught_up.posted, ctx.tx.today):
        tell_news(ctx, caught_up.schedule, news)
    elif caught_up.posted:
        _redraw(ctx, caught_up.schedule)
    return caught_up.schedule


def post_card(ctx: GroupContext, schedule: Schedule, news: Markup | None = None) -> None:
    _redraw(ctx, schedule)
    card = view.card(ctx.group_words, ctx.names, schedule, ctx.tx.today, news)
    ctx.tell(card, subject=Subject(_KIND, schedule.number))


def tell_news(ctx: GroupContext, schedule: Schedule, news: Markup) -> None:
    """A message that stays as it is, since a redraw notifies nobody and keeps no history."""
    _redraw(ctx, schedule)
    text = view.standing(ctx.group_words, ctx.names, schedule, ctx.tx.today, news)
    ctx.tell(text, beside=Subject(_KIND, schedule.number))


def _redraw(ctx: GroupContext, schedule: Schedule) -> None:
    ctx.redraw(
        Subject(_KIND, schedule.number),
        lambda _: view.card(_, ctx.names, schedule, ctx.tx.today),
    )


async def _post_each(runtime: Runtime, group_id: int, numbers: list[int]) -> None:
    # One transaction each, since two schedules may want their accounts in another order.
    for number in numbers:
        await sweep_group(runtime, group_id, partial(_post_due, number))


async def _post_due(number: int, ctx: GroupContext) -> None:
    tx = ctx.tx
    schedule = await schedules.take_if_running(tx, number)
    if schedule is None:
        return
    try:
        await catch_up(ctx, schedule, tx.today)
    except Refusal as refusal:
        paused = await schedules.change(tx, replace(schedule, paused=True))
        post_card(ctx, paused.schedule, explain(ctx.group_words, refusal, tx.group))
    else:
        # Days come due at midnight.
        ctx.mail.silent = True
