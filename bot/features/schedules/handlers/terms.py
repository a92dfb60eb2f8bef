"""From what was typed to a repeating expense's terms, which have no day and belong to no trip."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.features.expenses.handlers.corrections import chosen_terms
from bot.features.expenses.handlers.interpreting import defaults_of
from bot.features.schedules.views import schedules as view
from bot.language.commands.timings import read_timing
from bot.language.corrections.reading import (
    Candidates,
    Correction,
    hinted,
    read_reply,
    without_title,
)
from bot.language.sentence.message import read_expenses
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.typed import ParseContext, Typed
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Terms
from domain.expenses.model.readings import ExpenseReading
from domain.expenses.model.refusals import PartsInOldCurrency
from domain.expenses.service import terms
from domain.people.service import members
from domain.schedules.model.recurrence import Timing
from domain.schedules.model.schedules import Schedule


async def new_terms(ctx: MemberContext, typed: Typed) -> Terms:
    with _at_home(ctx):
        reading = _undated(ctx, *read_expenses(typed, ctx.parse_context))
        await members.enrol(ctx.tx, ctx.me)
        return await terms.of_reading(ctx.tx, ctx.actor, reading, defaults_of(ctx))


async def edited(
    ctx: MemberContext,
    schedule: Schedule,
    typed: Typed,
    read: Callable[[Typed, ParseContext], Candidates],
) -> Schedule:
    """With the days that the text gives, and the terms that `read` finds in the rest of it."""
    timing, rest = read_timing(typed, ctx.parse_context, needs_amount=False)
    if timing.first and rest.text:
        raise Rejected(view.change_counts_from_now(ctx.words))
    if rest.text:
        found = read(rest, replace(ctx.parse_context, currency=schedule.terms.amount.currency))
        if not found.corrections or found.corrections[0].verb:
            raise Rejected(view.how_to_change(ctx.words, schedule.number))
        schedule = schedule.with_terms(await _changed_terms(ctx, schedule.terms, found))
    if timing == Timing():
        return schedule
    ways = {str(each.next_day): each for each in schedule.with_days(timing, ctx.tx.today)}
    if len(ways) == 1:
        return next(iter(ways.values()))
    question = view.ask_next(ctx.words, schedule, [*ways.values()], ctx.tx.today)
    return ways[ctx.choose("next", *question)]


def read_for_preview(old: Terms, typed: Typed, context: ParseContext) -> Candidates:
    """A reply whose result is shown in any case, so a single reading needs no other question."""
    found = read_reply(without_title(typed, old.title, context) or typed, context)
    if not found.corrections:
        found = hinted(typed, context, old.amount, [old.amount])
    return replace(found, is_sure=len(found.corrections) == 1)


def is_only_timing(ctx: MemberContext, typed: Typed) -> bool:
    """As `until june` is."""
    with suppress(Refusal, Ambiguous):
        timing, rest = read_timing(typed, ctx.parse_context, needs_amount=False)
        return timing != Timing() and not rest.text
    return False


async def _changed_terms(ctx: MemberContext, old: Terms, found: Candidates) -> Terms:
    ask = partial(view.ask_which_terms, ctx.words, ctx.names)
    return await chosen_terms(ctx, "correction", old, found, partial(_corrected, ctx, old), ask)


async def _corrected(ctx: MemberContext, old: Terms, correction: Correction) -> Terms:
    # Unlike in a past expense, "everyone" means those of today.
    if _undated(ctx, correction.stated).everyone and not correction.stated.only_excludes:
        old = replace(old, split=replace(old.split, everyone=False))
    try:
        with _at_home(ctx):
            return await terms.corrected(ctx.tx, ctx.actor, old, correction, defaults_of(ctx))
    except PartsInOldCurrency:
        raise Rejected(view.parts_in_old_currency(ctx.words)) from None


def _undated(ctx: MemberContext, reading: ExpenseReading, *more: ExpenseReading) -> ExpenseReading:
    if more or reading.day or reading.period:
        raise Rejected(view.usage(ctx.words))
    return reading


@contextmanager
def _at_home(ctx: MemberContext) -> Iterator[None]:
    """Rent set up during a trip is still for all members, and in the group's currency."""
    tx, trip = ctx.tx, ctx.group.trip
    tx.group = replace(tx.group, trip=None)
    try:
        yield
    finally:
        tx.group = replace(tx.group, trip=trip)
