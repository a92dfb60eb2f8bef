"""/weight."""

from fractions import Fraction

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Prompt, Rejected
from bot.features.people.handlers import undo_setup
from bot.features.people.handlers.members import MOST_AT_ONCE, show_members
from bot.features.people.views import weights as view
from bot.features.people.views.members import too_many_at_once
from bot.language.commands.instructions import Verb, asks_to_see, tidied
from bot.language.commands.weights import Weight, read_weights
from bot.language.text.typed import Typed
from bot.language.text.vocabulary import is_just
from domain.core.model.members import Person
from domain.people.model.members import is_ratio, weights_for_parts
from domain.people.model.refusals import BadWeight
from domain.people.service import membership


async def set_weights(ctx: MemberContext) -> None:
    before = await undo_setup.begin(ctx)
    typed = tidied(ctx.incoming.typed, ctx.parse_context)
    if asks_to_see(typed, ctx.parse_context):
        return await show_members(ctx, 0)
    if is_just(typed.text, ctx.parse_context, Verb.UNDO):
        return await undo_setup.undo_latest(ctx, lambda change: change.weighed_ids)

    stated = _read_weights(ctx, typed)
    if len(stated) > MOST_AT_ONCE and set(stated) != set(ctx.tx.roster.active):
        raise Rejected(too_many_at_once(ctx.words, MOST_AT_ONCE))
    named = await membership.identify(ctx.tx, ctx.actor, *stated)
    values = {member.id: each.value for member, each in zip(named, stated.values(), strict=True)}
    are_percents = all(each.is_percent for each in stated.values())
    are_fractions = all(each.is_fraction for each in stated.values())
    if is_ratio(values) and (are_percents or (are_fractions and _means_a_ratio(ctx, values))):
        weighed = await membership.set_ratio(ctx.tx, ctx.actor, values)
    else:
        weights = _meant_by_percents(ctx, values) if are_percents else values
        weighed = await membership.set_weights(ctx.tx, ctx.actor, weights)
    text = view.weights_set(ctx.words, ctx.group, weighed)
    return await undo_setup.reply_with_undo(ctx, before, text)


def _read_weights(ctx: MemberContext, typed: Typed) -> dict[Person, Weight]:
    reading = read_weights(typed, ctx.parse_context)
    if reading.weights:
        return reading.weights
    if not reading.waiting:
        raise Prompt(view.ask_who_and_weight(ctx.words, ctx.group))
    if "weight" not in ctx.incoming.answers:
        raise Prompt(view.ask_weight(ctx.words), "weight")
    whole = Typed(f"{typed.text} {ctx.incoming.answers['weight']}", typed.picks)
    if stated := read_weights(whole, ctx.parse_context).weights:
        return stated
    raise BadWeight


def _means_a_ratio(ctx: MemberContext, parts: dict[int, Fraction]) -> bool:
    """Of fractions that add up to one. `Kit 1/2 Mia 1/2` are two who each count as a half."""
    if len(set(parts.values())) == 1:
        return False
    if ctx.me.id in parts:
        return True
    question = view.ask_fraction_of_what(ctx.words, ctx.names, parts)
    return ctx.choose("fraction", *question) == view.OF_THEIR_PART


def _meant_by_percents(ctx: MemberContext, parts: dict[int, Fraction]) -> dict[int, Fraction]:
    """Between two people, `60%` is of every expense. Among more, it may mean a weight of 0.6."""
    active = ctx.tx.roster.active
    of_expenses = weights_for_parts(parts, active)
    # Half of every expense is what one of two has anyway.
    changes_anything = of_expenses != {who: ctx.tx.roster[who].weight for who in parts}
    if of_expenses and len(active) == 2 and changes_anything:
        return of_expenses
    if not all(0 < part < 1 for part in parts.values()):
        return parts
    question = view.ask_percent_of_what(
        ctx.words, ctx.names, parts, may_be_of_expenses=bool(of_expenses)
    )
    return of_expenses if ctx.choose("percent", *question) == view.OF_EXPENSES else parts
