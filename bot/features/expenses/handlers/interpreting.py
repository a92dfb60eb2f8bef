"""Reading a message with all that the group makes it mean."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

from bot.chat.contexts import MemberContext
from bot.features.expenses.handlers.debt_commands import LENT, OWE, only_debts
from bot.features.expenses.handlers.targets import replied_expenses
from bot.language.sentence.message import read_message
from bot.language.sentence.readings import Doubt, Interpretation
from bot.language.text.typed import ParseContext, Typed, prefixed
from domain.core.model.periods import Period
from domain.core.model.refusals import MoneyRefusal
from domain.expenses.model.expenses import Expense
from domain.expenses.model.readings import ExpenseReading
from domain.expenses.service.sharing import Presence

# The key in `Said.answers` of the command that a text came with, where another handler takes it.
OPENING = "opening"

_OPENINGS = {OWE: "I owe", LENT: "I lent", "/paid": "I paid"}
_BILLS_COME_WITHIN = timedelta(days=400)


async def interpret(
    ctx: MemberContext, typed: Typed, context: ParseContext | None = None
) -> tuple[Interpretation, Expense | None]:
    """The readings and, if they are money back in reply to a card, that card's expense."""
    context, trip = context or ctx.parse_context, ctx.group.trip
    context = replace(context, stays_home=trip.stays_home if trip else frozenset())
    if len(listed := await replied_expenses(ctx)) == 1:
        (replied,) = listed
        with suppress(MoneyRefusal):
            in_its_currency = replace(context, currency=replied.terms.amount.currency)
            interpretation = await _read(ctx, typed, in_its_currency)
            is_refund = all(
                isinstance(item, ExpenseReading) and item.is_refund
                for item in interpretation.readings[0]
            )
            if is_refund and not replied.terms.split.debt:
                return interpretation, replied
    return await _read(ctx, typed, context), None


async def _read(ctx: MemberContext, typed: Typed, context: ParseContext) -> Interpretation:
    """A command's verb is read as the start of the sentence. English works in every language."""
    command = context.answers.get(OPENING, ctx.incoming.route)
    if not (opening := _OPENINGS.get(command)):
        return await _read_with_absences(ctx, typed, context)
    found = await _read_with_absences(ctx, prefixed(opening, typed), context)
    doubts = (Doubt(each.topic, _as_typed(each.typed, typed)) for each in found.doubts)
    found = replace(found, doubts=tuple(doubts))
    if command in (OWE, LENT):
        return only_debts(ctx, command, found, partial(read_message, typed, context))
    return found


def _as_typed(quote: str, typed: Typed) -> str:
    """Without the words that were put before the text."""
    return quote if quote in typed.text else typed.text


async def _read_with_absences(
    ctx: MemberContext, typed: Typed, context: ParseContext
) -> Interpretation:
    """Few messages name a period, so who was away is looked up only for those that may."""
    read = partial(read_message, typed)
    lately = Period(context.today - _BILLS_COME_WITHIN, context.today + _BILLS_COME_WITHIN)
    interpretation = read(replace(context, absences=(lately,)))
    items = (item for reading in interpretation.readings for item in reading)
    if not any(isinstance(item, ExpenseReading) and item.period for item in items):
        return interpretation
    return read(replace(context, absences=await _uneven_days(ctx, lately)))


async def _uneven_days(ctx: MemberContext, lately: Period) -> tuple[Period, ...]:
    """The days on which someone was away, and all those before the last move in or out."""
    presence = await Presence.load(ctx.tx, lately)
    away = [period for periods in presence.away.values() for period in periods]
    members = (member for member in ctx.tx.roster if member.has_joined)
    gaps = (gap for member in members for gap in presence.residence.gaps(member))
    moves = [
        day for gap in gaps for day in (gap.first, gap.last) if lately.first < day < lately.last
    ]
    return (*away, Period(lately.first, max(moves))) if moves else tuple(away)
