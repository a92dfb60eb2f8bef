"""Posting the days that come due, and telling the group how its repeating expenses stand."""

from collections.abc import Sequence
from functools import partial

from markupsafe import Markup

from bot.chat import shared_notices
from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.headcount import after_counting
from bot.chat.runtime import Runtime
from bot.chat.sweeps import sweep_group
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen, lines
from bot.features.expenses.handlers.sharers import has_tapped_to_join
from bot.features.schedules.views import schedules as view
from domain.core.model.actors import Actor
from domain.core.model.events import MemberJoined
from domain.schedules import service as schedules
from domain.schedules.model.schedules import (
    Schedule,
    ScheduleAction,
    ScheduleCreated,
    ScheduleEvent,
    ScheduleFailed,
    ScheduleHeldUp,
    ScheduleRevised,
)

KIND = "schedule"
# The subject kinds of one date: its expense, and the question for its amount.
EXPENSE, AMOUNT = "expense", "amount"
_OFFER = "schedules for newcomers"


async def post_due_schedules(runtime: Runtime) -> None:
    async with runtime.reading() as connection:
        due = await schedules.due(connection)
    for group_id, numbers in due.items():
        await after_counting(runtime, group_id, partial(_post_each, runtime, group_id, numbers))


async def announce(ctx: GroupContext, events: list[ScheduleEvent]) -> None:
    words = ctx.group_words
    for event in events:
        schedule, caught_up = event.schedule, view.caught_up(words, event.posted, ctx.tx.today)
        match event:
            case ScheduleCreated():
                post_card(ctx, schedule, caught_up)
            case ScheduleFailed():
                post_card(ctx, schedule, ctx.runtime.explain(words, event.refusal, ctx.group))
            case ScheduleRevised(action=ScheduleAction.WITHDRAW):
                redraw(ctx, schedule)
                ctx.tell(view.changed(words, ctx.names, event))
            case ScheduleRevised():
                tell = post_card if len(event.posted) == 1 else _update
                tell(ctx, schedule, lines(view.changed(words, ctx.names, event), caught_up))
            case _:
                _update(ctx, schedule, caught_up)


async def ask_who_shares_now(ctx: GroupContext, events: list[ScheduleHeldUp]) -> None:
    for schedule in {event.schedule.number: event.schedule for event in events}.values():
        post_card(
            ctx, schedule, view.call_payers(ctx.group_words, ctx.names, schedule), is_remark=True
        )


async def offer_schedules(ctx: GroupContext, events: list[MemberJoined]) -> None:
    """Those who tap I'm in within an hour share one offer."""
    unended, newcomers = await schedules.unended(ctx.tx), [event.member for event in events]
    member_ids = [each.id for each in newcomers]
    if _missed(unended, member_ids):
        draw, may_join = partial(_offer, ctx, unended), has_tapped_to_join(ctx, newcomers)
        await shared_notices.tell(ctx, _OFFER, member_ids, draw, may_join=may_join, is_remark=True)


async def redraw_tapped_offer(ctx: MemberContext) -> None:
    if offer := await shared_notices.tapped(ctx, _OFFER):
        screen = _offer(ctx, await schedules.unended(ctx.tx), offer.member_ids)
        ctx.redraw(offer.subject, lambda _: screen)


def _offer(ctx: GroupContext, unended: Sequence[Schedule], member_ids: list[int]) -> Screen:
    active_ids = [each for each in member_ids if ctx.tx.roster[each].is_active]
    if missed := _missed(unended, active_ids):
        return view.offer_to_newcomers(ctx.group_words, ctx.names, missed)
    return view.offer_is_used(ctx.group_words)


def _missed(unended: Sequence[Schedule], member_ids: list[int]) -> list[tuple[int, Schedule]]:
    return [(who, each) for who in member_ids for each in unended if each.could_include(who)]


def post_card(
    ctx: GroupContext, schedule: Schedule, news: Markup | None = None, *, is_remark: bool = False
) -> None:
    redraw(ctx, schedule)
    card = view.card(ctx.group_words, ctx.names, schedule, ctx.tx.today, news)
    label = view.label_of(ctx.group_words, schedule)
    ctx.tell(card, subject=Subject(KIND, schedule.number), is_remark=is_remark, label=label)


def is_card_posted(ctx: GroupContext) -> bool:
    return any(each.subject and each.subject.kind == KIND for each in ctx.mail.posted)


def redraw(ctx: GroupContext, schedule: Schedule) -> None:
    subject, today = Subject(KIND, schedule.number), ctx.tx.today
    ctx.redraw(subject, lambda _: view.card(_, ctx.names, schedule, today))


def _update(ctx: GroupContext, schedule: Schedule, news: Markup | None) -> None:
    """Redraw its cards. News gets a message of its own, since a redraw notifies nobody."""
    subject, today = Subject(KIND, schedule.number), ctx.tx.today
    redraw(ctx, schedule)
    if news:
        ctx.tell(view.standing(ctx.group_words, ctx.names, schedule, today, news), beside=subject)


async def _post_each(runtime: Runtime, group_id: int, numbers: list[int]) -> None:
    # One transaction each, since two schedules may lock their accounts in different orders.
    for number in numbers:
        await sweep_group(runtime, group_id, partial(_post_due, number))


async def _post_due(number: int, ctx: GroupContext) -> None:
    # Days come due at midnight, so only a failure may wake anyone.
    ctx.mail.silent = await schedules.post_due(ctx.tx, Actor.system(), number)
