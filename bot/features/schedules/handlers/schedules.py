"""/repeat, and the buttons of a repeating expense."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Prompt, Rejected
from bot.features.expenses.handlers.card_replies import may_be_correction
from bot.features.expenses.handlers.corrections import chosen_terms
from bot.features.expenses.handlers.interpreting import defaults_of
from bot.features.people.handlers.settings import keep_until_currency
from bot.features.schedules.handlers import due_dates
from bot.features.schedules.handlers.cards import KIND, post_card, redraw_tapped_offer
from bot.features.schedules.views import questions
from bot.features.schedules.views import schedules as view
from bot.language.commands.repeats import (
    SWITCHES,
    RepeatOrder,
    RepeatVerb,
    read_order,
    says_when_or_who,
    without_varies,
)
from bot.language.commands.timings import read_timing
from bot.language.corrections.hints import Hint
from bot.language.corrections.reading import (
    Candidates,
    hinted,
    read_edit,
    read_reply,
    without_title,
)
from bot.language.sentence.message import WhichReading, read_correction, read_expenses
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import NoAmount, NoCurrency
from domain.core.model.money import Money
from domain.core.model.refusals import AmountIsZero, Refusal
from domain.expenses.model.expenses import Terms
from domain.expenses.model.readings import ExpenseReading
from domain.schedules import service as schedules
from domain.schedules.model.recurrence import Frequency, Timing
from domain.schedules.model.schedules import Schedule, ScheduleAction, check


async def repeat(ctx: MemberContext) -> None:
    typed, unended = ctx.incoming.typed, await schedules.unended(ctx.tx)
    order = read_order(
        typed, ctx.parse_context, {each.number: each.terms.title for each in unended}
    )
    has_figure = any(character.isdecimal() for character in typed.text)
    if order and order.verb is RepeatVerb.NEW:
        typed = order.rest
    elif order and (number := _number_meant(ctx, order, unended, may_be_new=has_figure)):
        return await _carry_out(ctx, order, number)
    is_new = has_figure or _is_varying_bill(ctx, typed)
    return await (_create(ctx, typed) if is_new else list_schedules(ctx, 0))


async def list_schedules(ctx: MemberContext, page: int) -> None:
    unended = await schedules.unended(ctx.tx)
    ctx.show(view.overview(ctx.words, ctx.names, unended, ctx.tx.today, page))


async def show(ctx: MemberContext, number: int) -> None:
    post_card(ctx, await schedules.find(ctx.tx, number))


async def edit(ctx: MemberContext, number: int, version: int) -> None:
    await _edit(ctx, await _begin_edit(ctx, number, version), ctx.incoming.typed)


async def switch(ctx: MemberContext, number: int, version: int, verb: str) -> None:
    if verb not in (*SWITCHES, ScheduleAction.WITHDRAW):
        raise DeadButton
    action, said_on = ScheduleAction(verb), ctx.parse_context.today
    if not await schedules.switch(ctx.tx, ctx.actor, number, action, said_on, version):
        await show(ctx, number)


async def reply_to_card(ctx: MemberContext, number: int) -> None:
    """The reply may be meant for an expense that was already added, so it always asks first."""
    typed, words = ctx.incoming.typed, ctx.words
    # Small talk such as `done` or `tomorrow` must not stop it or move its day.
    if ctx.says(Hint.PLEASANTRY, Hint.OTHER_TIME):
        await due_dates.takes_reply(ctx, None, is_order=False)
        return None
    verb, varies = _switch_in(ctx, typed), without_varies(typed, ctx.parse_context)[0]
    is_order = bool(verb or varies or _is_only_timing(ctx, typed))
    unended = {each.number: each for each in await schedules.unended(ctx.tx)}
    if (numbers := await ctx.replied_subjects(KIND))[1:]:
        shown = [await schedules.find(ctx.tx, each) for each in numbers]
        amounts = [each.terms.amount for each in shown]
        if not (is_order or may_be_correction(ctx, amounts)):
            return None
        number = int(ctx.choose("which", *questions.ask_which(words, shown, may_be_new=False)))
    if await due_dates.takes_reply(ctx, unended.get(number), is_order=is_order):
        return None
    old = (await schedules.find(ctx.tx, number)).terms
    if not (is_order or may_be_correction(ctx, [old.amount])):
        return None
    schedule = await _begin_edit(ctx, number)
    if verb:
        changed = schedule.switched(ScheduleAction(verb), ctx.tx.today)
    else:
        changed = await _edited(ctx, schedule, typed, partial(_read_for_preview, old))
    if changed != schedule:
        question = questions.ask_if_from_now_on(words, ctx.names, changed, ctx.tx.today)
        ctx.choose(f"change:{schedule.version}", *question)
    elif not verb:
        raise Rejected(questions.how_to_change(words, number))
    return await (switch(ctx, number, schedule.version, verb) if verb else _save(ctx, changed))


async def replace_leaver(
    ctx: MemberContext, number: int, leaver_id: int, successor_id: int
) -> None:
    successor = None if successor_id == view.NOBODY else ctx.tapped_member(successor_id).id
    await schedules.replace_leaver(ctx.tx, ctx.actor, number, leaver_id, successor)
    await redraw_tapped_offer(ctx)


async def keep_leaver(ctx: MemberContext, number: int, leaver_id: int) -> None:
    await schedules.keep_leaver(ctx.tx, ctx.actor, number, leaver_id)


async def add_newcomer(ctx: MemberContext, number: int, member_id: int) -> None:
    await schedules.add_newcomer(ctx.tx, ctx.actor, number, ctx.tapped_member(member_id).id)
    await redraw_tapped_offer(ctx)


def _number_meant(
    ctx: MemberContext, order: RepeatOrder, unended: Sequence[Schedule], *, may_be_new: bool
) -> int | None:
    """None if the text is a new schedule and not an order, as in `off peak gym 30 monthly`."""
    if len(order.numbers) == 1:
        return order.numbers[0]
    if not unended or (order.verb is RepeatVerb.SHOW and not order.numbers):
        return None
    named = [each for each in unended if each.number in order.numbers]
    question = questions.ask_which(ctx.words, named or unended, may_be_new and not named)
    answer = ctx.choose("which", *question)
    return None if answer == questions.NEW else int(answer)


async def _carry_out(ctx: MemberContext, order: RepeatOrder, number: int) -> None:
    if order.verb is RepeatVerb.SHOW:
        return await show(ctx, number)
    schedule = await _begin_edit(ctx, number)
    if order.verb is RepeatVerb.EDIT:
        return await _edit(ctx, schedule, order.rest)
    # `stop 1 in june` and `remove 1 @cleo` must not end it now.
    if order.rest.text and (order.numbers or says_when_or_who(order.rest, ctx.parse_context)):
        raise Rejected(questions.order_says_more(ctx.words, number, order.rest.text))
    return await switch(ctx, number, schedule.version, order.verb)


async def _create(ctx: MemberContext, typed: Typed) -> None:
    timing, rest = _read_new_timing(ctx, typed)
    try:
        readings = _read_new(ctx, rest)
    except NoCurrency:
        return await keep_until_currency(ctx)
    stated = await schedules.new_terms(ctx.tx, ctx.actor, readings, defaults_of(ctx))
    if duplicate := await schedules.find_duplicate(ctx.tx, ctx.actor, stated):
        question = questions.ask_if_second(ctx.words, ctx.names, duplicate, stated, ctx.tx.today)
        if ctx.choose("twin", *question) != questions.NEW:
            schedule = await _begin_edit(ctx, duplicate.number)
            return await _save(ctx, schedule.with_terms(stated))
    if timing.frequency is None:
        frequency = Frequency(ctx.choose("often", *questions.ask_frequency(ctx.words)))
        timing = replace(timing, frequency=frequency)
    recurrence = timing.recurrence(ctx.parse_context.today)
    start = recurrence.first
    if not duplicate and (
        added := await schedules.already_added(ctx.tx, ctx.actor, recurrence, stated)
    ):
        days = [day for day in (recurrence.after_period_of(added.terms.day), start) if day]
        question = questions.ask_start(ctx.words, ctx.names, added, days, ctx.tx.today)
        start = date.fromisoformat(ctx.choose("start", *question))
    return await schedules.create(ctx.tx, ctx.actor, recurrence, stated, start)


def _is_varying_bill(ctx: MemberContext, typed: Typed) -> bool:
    """With no amount, a title needs its days or a word such as `varies`."""
    varies, typed = without_varies(typed, ctx.parse_context)
    timing, rest = read_timing(typed, ctx.parse_context, needs_amount=False)
    return bool(rest.text) and (varies or timing != Timing())


def _read_new_timing(ctx: MemberContext, typed: Typed) -> tuple[Timing, Typed]:
    """The only number of `todo dia 5 luz` may be its day or its amount."""
    as_day = read_timing(typed, ctx.parse_context, needs_amount=False)
    if not (day := as_day[0].month_day) or without_varies(typed, ctx.parse_context)[0]:
        return as_day
    as_amount = read_timing(typed, ctx.parse_context, needs_amount=True)
    if as_amount == as_day:
        return as_day
    answer = ctx.choose("number", *questions.ask_day_or_amount(ctx.words, day))
    return as_day if answer == questions.DAY else as_amount


def _read_new(ctx: MemberContext, typed: Typed) -> list[ExpenseReading]:
    """In the group's own currency, even during a trip."""
    context = replace(ctx.parse_context, currency=ctx.group.currency)
    varies, rest = without_varies(typed, context)
    if any(map(str.isdecimal, typed.text)) and not varies and not _has_no_amount(typed, context):
        with suppress(NoAmount):
            stated = read_expenses(typed, context)
            if not all(each.amount and each.amount.minor for each in stated):
                raise AmountIsZero
            return stated
    if not rest.text:
        raise NoAmount
    if context.currency is None:
        raise NoCurrency
    reading = read_correction(rest, context)
    if reading.amount and varies:
        raise Rejected(questions.amount_or_varies(ctx.words))
    return [replace(reading, amount=reading.amount or Money(0, context.currency))]


def _has_no_amount(typed: Typed, context: ParseContext) -> bool:
    """Whether its figures are surely parts, as in `gas for @ana x2 @ben` or `wifi 50/50`."""
    try:
        readings = [read_correction(typed, replace(context, answers={}))]
    except WhichReading as question:
        readings = [each for option in question.readings for each in option]
    except (Refusal, Ambiguous):
        return False
    has_sums = any(
        reading.amount
        or reading.per_head
        or any(each.exact_minor for each in (*reading.payers, *reading.sharers))
        for reading in readings
    )
    first = readings[0]
    has_other_figure = first.day or first.period or any(map(str.isdecimal, first.title))
    return not has_sums and bool(first.sharers or not has_other_figure)


async def _edit(ctx: MemberContext, schedule: Schedule, typed: Typed) -> None:
    if not typed.text and not (typed := Typed(ctx.incoming.answers.get("change", ""))).text:
        raise Prompt(questions.ask_change(ctx.words), "change" if ctx.incoming.typed.text else "")
    # `edit 1 stop` is an order, and never a new title.
    if verb := _switch_in(ctx, typed):
        return await switch(ctx, schedule.number, schedule.version, verb)
    return await _save(ctx, await _edited(ctx, schedule, typed, read_edit))


def _switch_in(ctx: MemberContext, typed: Typed) -> RepeatVerb | None:
    order = read_order(typed, ctx.parse_context, {})
    is_whole = order and order.verb in SWITCHES and not (order.numbers or order.rest.text)
    return order.verb if order and is_whole else None


async def _begin_edit(ctx: MemberContext, number: int, version: int | None = None) -> Schedule:
    return await schedules.begin_edit(ctx.tx, ctx.actor, number, ctx.parse_context.today, version)


async def _save(ctx: MemberContext, changed: Schedule) -> None:
    await schedules.edit(ctx.tx, ctx.actor, changed, ctx.parse_context.today)


async def _edited(
    ctx: MemberContext,
    schedule: Schedule,
    typed: Typed,
    read: Callable[[Typed, ParseContext], Candidates],
) -> Schedule:
    """With the days that the text gives, and the terms that `read` finds in the rest of it."""
    varies, typed = without_varies(typed, ctx.parse_context)
    timing, rest = read_timing(typed, ctx.parse_context, needs_amount=False)
    if timing.first and rest.text:
        raise Rejected(questions.change_counts_from_now(ctx.words))
    if rest.text:
        found = read(rest, replace(ctx.parse_context, currency=schedule.terms.amount.currency))
        if not found.corrections or found.corrections[0].verb:
            raise Rejected(questions.how_to_change(ctx.words, schedule.number))
        old, ask = schedule.terms, partial(questions.ask_which_change, ctx.words, ctx.names)
        apply = partial(
            schedules.corrected_terms, ctx.tx, ctx.actor, old, defaults=defaults_of(ctx)
        )
        schedule = schedule.with_terms(
            await chosen_terms(ctx, "correction", old, found, apply, ask, check)
        )
    if varies:
        unpriced = replace(schedule.terms, amount=replace(schedule.terms.amount, minor=0))
        schedule = schedule.with_terms(unpriced)
    if timing == Timing():
        return schedule
    ways = {str(each.next_day): each for each in schedule.with_days(timing, ctx.tx.today)}
    if len(ways) == 1:
        return next(iter(ways.values()))
    question = questions.ask_next(ctx.words, schedule, [*ways.values()], ctx.tx.today)
    return ways[ctx.choose("next", *question)]


def _read_for_preview(old: Terms, typed: Typed, context: ParseContext) -> Candidates:
    """A reply's result is always shown first, so a single reading counts as sure."""
    found = read_reply(without_title(typed, old.title, context) or typed, context)
    if not found.corrections:
        found = hinted(typed, context, old.amount, [old.amount])
    return replace(found, is_sure=len(found.corrections) == 1)


def _is_only_timing(ctx: MemberContext, typed: Typed) -> bool:
    """Whether it only changes the days, as `until june` does."""
    with suppress(Refusal, Ambiguous):
        timing, rest = read_timing(typed, ctx.parse_context, needs_amount=False)
        return timing != Timing() and not rest.text
    return False
