"""From what was typed to a repeating expense's terms, which have no day and belong to no trip."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from bot.chat.contexts import Turn
from bot.chat.interruptions import Rejected
from bot.features.expenses.handlers.correction_terms import applied, with_roles
from bot.features.expenses.handlers.terms import only_excludes, terms_of
from bot.features.schedules.views import schedules as view
from bot.language.commands.expense import read_expenses
from bot.language.commands.timings import read_timing
from bot.language.corrections.reading import Candidates, Correction, hinted, read_reply
from bot.language.corrections.titles import without_title
from bot.language.sentence.readings import ExpenseReading
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.typed import Context, Typed
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Terms
from domain.expenses.model.refusals import PartsInOldCurrency
from domain.people.service import members
from domain.schedules.model.recurrence import Timing
from domain.schedules.model.schedules import Schedule


async def new_terms(turn: Turn, typed: Typed) -> Terms:
    with _at_home(turn):
        reading = _undated(turn, *read_expenses(typed, turn.context))
        await members.enrol(turn.work, turn.me)
        return await terms_of(turn, reading)


async def edited(
    turn: Turn, schedule: Schedule, typed: Typed, read: Callable[[Typed, Context], Candidates]
) -> Schedule:
    """With the days that the text gives, and the terms that `read` finds in the rest of it."""
    timing, rest = read_timing(typed, turn.context, needs_amount=False)
    if timing.first and rest.text:
        raise Rejected(view.change_counts_from_now(turn.words))
    if rest.text:
        found = read(rest, replace(turn.context, currency=schedule.terms.amount.currency))
        if not found.corrections or found.corrections[0].verb:
            raise Rejected(view.how_to_change(turn.words, schedule.number))
        schedule = schedule.with_terms(await _changed_terms(turn, schedule.terms, found))
    if timing == Timing():
        return schedule
    ways = {str(each.next_day): each for each in schedule.with_days(timing, turn.work.today)}
    if len(ways) == 1:
        return next(iter(ways.values()))
    question = view.ask_next(turn.words, schedule, [*ways.values()], turn.work.today)
    return ways[turn.choose("next", *question)]


def read_for_preview(old: Terms, typed: Typed, context: Context) -> Candidates:
    """A reply whose result is shown in any case, so a single reading needs no other question."""
    found = read_reply(without_title(typed, old.title, context) or typed, context)
    if not found.corrections:
        found = hinted(typed, context, old.amount, [old.amount])
    return replace(found, is_sure=len(found.corrections) == 1)


def is_only_timing(turn: Turn, typed: Typed) -> bool:
    """As `until june` is."""
    with suppress(Refusal, Ambiguous):
        timing, rest = read_timing(typed, turn.context, needs_amount=False)
        return timing != Timing() and not rest.text
    return False


async def _changed_terms(turn: Turn, old: Terms, found: Candidates) -> Terms:
    """What a correction makes of them. One that is not sure is shown first."""
    found = with_roles(turn, old, found)
    answer = "0" if found.is_sure else turn.said.answers.get("correction")
    if answer is None or int(answer) >= len(found.corrections):
        # Asking rolls back whatever these have written, such as a new guest.
        ways = [await _corrected(turn, old, each) for each in found.corrections]
        answer = turn.choose("correction", *view.ask_which_terms(turn.words, turn.names, ways))
    return await _corrected(turn, old, found.corrections[int(answer)])


async def _corrected(turn: Turn, old: Terms, correction: Correction) -> Terms:
    # Unlike in a past expense, "everyone" means those of today.
    if _undated(turn, correction.stated).everyone and not only_excludes(correction.stated):
        old = replace(old, split=replace(old.split, everyone=False))
    try:
        with _at_home(turn):
            return await applied(turn, old, correction)
    except PartsInOldCurrency:
        raise Rejected(view.parts_in_old_currency(turn.words)) from None


def _undated(turn: Turn, reading: ExpenseReading, *more: ExpenseReading) -> ExpenseReading:
    if more or reading.day or reading.period:
        raise Rejected(view.usage(turn.words))
    return reading


@contextmanager
def _at_home(turn: Turn) -> Iterator[None]:
    """Rent set up during a trip is still for all members, and in the group's currency."""
    work, trip = turn.work, turn.group.trip
    work.group = replace(work.group, trip=None)
    try:
        yield
    finally:
        work.group = replace(work.group, trip=trip)
