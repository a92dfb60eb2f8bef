"""From what was typed to a repeating expense's terms, which have no day and belong to no trip."""

from collections.abc import Callable
from contextlib import suppress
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
    hinted,
    read_reply,
    without_title,
)
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.typed import ParseContext, Typed
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Terms
from domain.schedules.model.recurrence import Timing
from domain.schedules.model.schedules import Schedule
from domain.schedules.service import terms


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
        old, ask = schedule.terms, partial(view.ask_which_terms, ctx.words, ctx.names)
        apply = partial(terms.corrected, ctx.tx, ctx.actor, old, defaults=defaults_of(ctx))
        schedule = schedule.with_terms(
            await chosen_terms(ctx, "correction", old, found, apply, ask)
        )
    if timing == Timing():
        return schedule
    ways = {str(each.next_day): each for each in schedule.with_days(timing, ctx.tx.today)}
    if len(ways) == 1:
        return next(iter(ways.values()))
    question = view.ask_next(ctx.words, schedule, [*ways.values()], ctx.tx.today)
    return ways[ctx.choose("next", *question)]


def read_for_preview(old: Terms, typed: Typed, context: ParseContext) -> Candidates:
    """A reply's result is always shown first, so a single reading counts as sure."""
    found = read_reply(without_title(typed, old.title, context) or typed, context)
    if not found.corrections:
        found = hinted(typed, context, old.amount, [old.amount])
    return replace(found, is_sure=len(found.corrections) == 1)


def is_only_timing(ctx: MemberContext, typed: Typed) -> bool:
    """Whether it only changes the days, as `until june` does."""
    with suppress(Refusal, Ambiguous):
        timing, rest = read_timing(typed, ctx.parse_context, needs_amount=False)
        return timing != Timing() and not rest.text
    return False
