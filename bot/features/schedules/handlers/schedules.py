"""/repeat, and the buttons of a repeating expense."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Prompt, Rejected
from bot.delivery.outbound.screen import lines
from bot.features.expenses.handlers.awaiting_currency import keep_until_currency
from bot.features.expenses.handlers.card_replies import may_be_correction
from bot.features.schedules.handlers.cards import catch_up, post_card, tell_news
from bot.features.schedules.handlers.terms import (
    edited,
    is_only_timing,
    new_terms,
    read_for_preview,
)
from bot.features.schedules.views import schedules as view
from bot.features.schedules.views.schedules import Change
from bot.features.setup.handlers.undo import log_schedule
from bot.language.commands.repeats import (
    SWITCHES,
    RepeatOrder,
    RepeatVerb,
    read_order,
    says_when_or_who,
)
from bot.language.commands.requests import says
from bot.language.commands.timings import read_timing
from bot.language.corrections.hints import Hint
from bot.language.corrections.reading import read_edit
from bot.language.text.typed import Typed
from bot.language.text.unreadable import NoCurrency
from domain.core.model.members import Member
from domain.expenses.model.splits import Portion
from domain.expenses.service import sharing
from domain.people.model.refusals import NotIn
from domain.schedules import service as schedules
from domain.schedules import store as stored
from domain.schedules.model.recurrence import Frequency
from domain.schedules.model.refusals import ScheduleChanged, ScheduleHasEnded
from domain.schedules.model.schedules import Schedule


async def repeat(ctx: MemberContext) -> None:
    typed, unended = ctx.incoming.typed, await stored.unended(ctx.tx)
    order = read_order(
        typed, ctx.parse_context, {each.number: each.terms.title for each in unended}
    )
    has_amount = any(character.isdecimal() for character in typed.text)
    if order and order.verb is RepeatVerb.NEW:
        typed = order.rest
    elif order and (number := _number_meant(ctx, order, unended, may_be_new=has_amount)):
        return await _obey(ctx, order, number)
    return await (_create(ctx, typed) if has_amount else list_schedules(ctx, 0))


async def list_schedules(ctx: MemberContext, page: int) -> None:
    unended = await stored.unended(ctx.tx)
    ctx.show(view.overview(ctx.words, ctx.names, unended, ctx.tx.today, page))


async def show(ctx: MemberContext, number: int) -> None:
    post_card(ctx, await schedules.take(ctx.tx, number))


async def edit(ctx: MemberContext, number: int, version: int) -> None:
    await _edit(ctx, await _take(ctx, number, version), ctx.incoming.typed)


async def switch(ctx: MemberContext, number: int, version: int, verb: str) -> None:
    await _switch(ctx, await _take(ctx, number, version), verb)


async def reply_to_card(ctx: MemberContext, number: int) -> None:
    """It may be about an expense that was already added, so the result is always shown first."""
    typed, words = ctx.incoming.typed, ctx.words
    # `Done` is no order to stop, nor `tomorrow` a new date.
    if says(typed, words.language, Hint.PLEASANTRY, Hint.OTHER_TIME):
        return None
    verb, terms = _switch_in(ctx, typed), (await schedules.take(ctx.tx, number)).terms
    if not (verb or may_be_correction(ctx, [terms.amount]) or is_only_timing(ctx, typed)):
        return None
    schedule = await _take(ctx, number)
    outcome: tuple[Schedule, Change] | None
    if verb is None:
        read = partial(read_for_preview, terms)
        outcome = await edited(ctx, schedule, typed, read), Change.EDITED
    elif not (outcome := _switched(ctx, schedule, verb)):
        return post_card(ctx, schedule)
    if outcome[0] == schedule:
        raise Rejected(view.how_to_change(words, number))
    question = view.ask_if_from_now_on(words, ctx.names, outcome[0], ctx.tx.today)
    ctx.choose(f"change:{schedule.version}", *question)
    return await _change(ctx, *outcome)


async def replace_leaver(
    ctx: MemberContext, number: int, leaver_id: int, successor_id: int
) -> None:
    """Bound to the leaver and not to a version, so that it outlives a change of the amount."""
    successor = None if successor_id == view.NOBODY else _active(ctx, successor_id).id
    schedule = await _take_held_up(ctx, number, leaver_id, also=successor)
    if successor is None and not schedule.can_do_without(leaver_id):
        raise DeadButton
    await _change(ctx, schedule.replacing(leaver_id, successor), Change.EDITED)


async def keep_leaver(ctx: MemberContext, number: int, leaver_id: int) -> None:
    schedule = await _take_held_up(ctx, number, leaver_id)
    others = tuple(each for each in schedule.leaver_ids if each != leaver_id)
    await _change(ctx, replace(schedule, leaver_ids=others), Change.RESUMED)


async def add_newcomer(ctx: MemberContext, number: int, member_id: int) -> None:
    newcomer = _active(ctx, member_id)
    schedule = await _take(ctx, number, also=newcomer.id)
    if not schedule.might_want(newcomer.id):
        raise ScheduleChanged(number)
    portion = await sharing.weighed(ctx.tx, [Portion(newcomer.id)], None)
    terms = schedule.terms.with_sharers(*schedule.terms.split.sharers, *portion)
    await _change(ctx, schedule.with_terms(terms), Change.EDITED)


def _number_meant(
    ctx: MemberContext, order: RepeatOrder, unended: Sequence[Schedule], *, may_be_new: bool
) -> int | None:
    """None if it is no order after all, as in `off peak gym 30 monthly`."""
    if len(order.numbers) == 1:
        return order.numbers[0]
    if not unended or (order.verb is RepeatVerb.SHOW and not order.numbers):
        return None
    named = [each for each in unended if each.number in order.numbers]
    question = view.ask_which(ctx.words, named or unended, may_be_new and not named)
    answer = ctx.choose("which", *question)
    return None if answer == view.NEW else int(answer)


async def _obey(ctx: MemberContext, order: RepeatOrder, number: int) -> None:
    if order.verb is RepeatVerb.SHOW:
        return await show(ctx, number)
    schedule = await _take(ctx, number)
    if order.verb is RepeatVerb.EDIT:
        return await _edit(ctx, schedule, order.rest)
    # `stop 1 in june` and `remove 1 @cleo` must not end it now.
    if order.rest.text and (order.numbers or says_when_or_who(order.rest, ctx.parse_context)):
        raise Rejected(view.order_says_more(ctx.words, number, order.rest.text))
    return await _switch(ctx, schedule, order.verb)


async def _create(ctx: MemberContext, typed: Typed) -> None:
    timing, rest = read_timing(typed, ctx.parse_context, needs_amount=True)
    try:
        terms = await new_terms(ctx, rest)
    except NoCurrency:
        return await keep_until_currency(ctx)
    if twin := await schedules.twin_of(ctx.tx, ctx.actor, terms):
        question = view.ask_if_second(ctx.words, ctx.names, twin, terms, ctx.tx.today)
        if ctx.choose("twin", *question) != view.NEW:
            schedule = await _take(ctx, twin.number)
            return await _change(ctx, schedule.with_terms(terms), Change.EDITED)
    if timing.frequency is None:
        frequency = Frequency(ctx.choose("often", *view.ask_frequency(ctx.words)))
        timing = replace(timing, frequency=frequency)
    recurrence = timing.recurrence(ctx.parse_context.today)
    start = recurrence.first
    if not twin and (added := await schedules.already_added(ctx.tx, ctx.actor, recurrence, terms)):
        after = recurrence.period_of(added.terms.day).last + timedelta(1)
        days = [day for day in (recurrence.on_or_after(after), recurrence.first) if day]
        question = view.ask_start(ctx.words, ctx.names, added, days, ctx.tx.today)
        start = date.fromisoformat(ctx.choose("start", *question))
    if caught_up := await schedules.create(ctx.tx, ctx.actor, recurrence, terms, start):
        news = view.caught_up(ctx.words, caught_up.posted, ctx.tx.today)
        post_card(ctx, caught_up.schedule, news)
        await log_schedule(ctx, caught_up)
    return None


async def _edit(ctx: MemberContext, schedule: Schedule, typed: Typed) -> None:
    if not typed.text and not (typed := Typed(ctx.incoming.answers.get("change", ""))).text:
        raise Prompt(view.ask_change(ctx.words), "change" if ctx.incoming.typed.text else "")
    # `edit 1 stop` is an order, and never a new title.
    if verb := _switch_in(ctx, typed):
        return await _switch(ctx, schedule, verb)
    return await _change(ctx, await edited(ctx, schedule, typed, read_edit), Change.EDITED)


def _switch_in(ctx: MemberContext, typed: Typed) -> RepeatVerb | None:
    order = read_order(typed, ctx.parse_context, {})
    is_whole = order and order.verb in SWITCHES and not (order.numbers or order.rest.text)
    return order.verb if order and is_whole else None


async def _switch(ctx: MemberContext, schedule: Schedule, verb: str) -> None:
    if outcome := _switched(ctx, schedule, verb):
        await _change(ctx, *outcome)
    else:
        post_card(ctx, schedule)


def _switched(ctx: MemberContext, schedule: Schedule, verb: str) -> tuple[Schedule, Change] | None:
    """None if it is that way already."""
    if verb == RepeatVerb.STOP:
        return replace(schedule, next_day=None), Change.STOPPED
    if verb == RepeatVerb.PAUSE and not schedule.paused:
        return replace(schedule, paused=True), Change.PAUSED
    if verb == RepeatVerb.RESUME and schedule.paused:
        return schedule.resumed(ctx.tx.today), Change.RESUMED
    if verb == RepeatVerb.SKIP and not schedule.paused:
        return schedule.skipping(), Change.SKIPPED
    return None


async def _change(ctx: MemberContext, changed: Schedule, change: Change) -> None:
    caught_up, words = await schedules.change(ctx.tx, changed), ctx.group_words
    news = lines(
        view.changed(words, ctx.names, change, ctx.me.id, changed),
        view.caught_up(words, caught_up.posted, ctx.tx.today),
    )
    tell_news(ctx, caught_up.schedule, news)


async def _take(
    ctx: MemberContext, number: int, version: int | None = None, also: int | None = None
) -> Schedule:
    """With the days posted that were due when this was said, which a change must not reach.

    `also` is a newcomer, who may put themselves in.
    """
    schedule = await schedules.take(ctx.tx, number, version)
    owners = (schedule.author_id, *schedule.people, also)
    if ctx.me.id not in owners and not ctx.is_admin():
        raise Rejected(view.not_yours(ctx.words))
    schedule = await catch_up(ctx, schedule, min(ctx.parse_context.today, ctx.tx.today))
    if schedule.next_day is None:
        raise ScheduleHasEnded(number)
    return schedule


async def _take_held_up(
    ctx: MemberContext, number: int, leaver_id: int, also: int | None = None
) -> Schedule:
    schedule = await _take(ctx, number, also=also)
    if leaver_id not in schedule.leaver_ids:
        raise ScheduleChanged(number)
    return schedule


def _active(ctx: MemberContext, member_id: int) -> Member:
    member = ctx.tapped_member(member_id)
    if not member.is_active:
        raise NotIn(member.id)
    return member
