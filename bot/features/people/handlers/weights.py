"""/weight."""

from fractions import Fraction

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Prompt, Rejected
from bot.features.people.handlers import undo_setup
from bot.features.people.handlers.members import MOST_AT_ONCE, show_members
from bot.features.people.views import members as view
from bot.features.people.views.members import too_many_at_once
from bot.language.commands.instructions import Verb, asks_to_see, tidied
from bot.language.commands.weights import Weight, read_weights
from bot.language.text.typed import Typed
from bot.language.text.vocabulary import is_just
from domain.core.model.members import Person
from domain.people.model.members import weights_for_parts
from domain.people.model.refusals import BadWeight
from domain.people.service import membership


async def set_weights(ctx: MemberContext) -> None:
    before = await undo_setup.begin(ctx)
    typed = tidied(ctx.incoming.typed, ctx.parse_context)
    if asks_to_see(typed, ctx.parse_context):
        return await show_members(ctx, 0)
    if is_just(typed.text, ctx.parse_context, Verb.UNDO):
        return await undo_setup.undo_latest(ctx, lambda change: change.weighed_ids)

    stated = _read(ctx, typed)
    if len(stated) > MOST_AT_ONCE and set(stated) != set(ctx.tx.roster.active):
        raise Rejected(too_many_at_once(ctx.words, MOST_AT_ONCE))
    named = await membership.identify(ctx.tx, ctx.actor, *stated)
    by_id = {member.id: each for member, each in zip(named, stated.values(), strict=True)}
    weighed = await membership.set_weights(ctx.tx, ctx.actor, _as_weights(ctx, by_id))
    has_percent = any(each.is_percent for each in stated.values())
    text = view.weights_set(ctx.words, ctx.group, weighed, with_parts=has_percent)
    return await undo_setup.reply_with_undo(ctx, before, text)


def _read(ctx: MemberContext, typed: Typed) -> dict[Person, Weight]:
    reading = read_weights(typed, ctx.parse_context)
    if reading.weights:
        return reading.weights
    if not reading.waiting:
        raise Prompt(view.ask_who_and_weight(ctx.words))
    if "weight" not in ctx.incoming.answers:
        raise Prompt(view.ask_weight(ctx.words), "weight")
    whole = Typed(f"{typed.text} {ctx.incoming.answers['weight']}", typed.picks)
    if stated := read_weights(whole, ctx.parse_context).weights:
        return stated
    raise BadWeight


def _as_weights(ctx: MemberContext, stated: dict[int, Weight]) -> dict[int, Fraction]:
    """Between two people, `60%` is of every expense. Among more, it may mean a weight of 0.6."""
    of_a_person = {who: each.value for who, each in stated.items()}
    if not all(each.is_percent for each in stated.values()):
        return of_a_person
    active = ctx.tx.roster.active
    of_expenses = weights_for_parts(of_a_person, active)
    # Half of every expense is what one of two has anyway.
    changes_anything = of_expenses != {who: ctx.tx.roster[who].weight for who in stated}
    if of_expenses and (sum(of_a_person.values()) == 1 or (len(active) == 2 and changes_anything)):
        return of_expenses
    if not all(0 < part < 1 for part in of_a_person.values()):
        return of_a_person
    question = view.ask_percent_of_what(
        ctx.words, ctx.names, of_a_person, may_be_of_expenses=bool(of_expenses)
    )
    return of_expenses if ctx.choose("percent", *question) == view.OF_EXPENSES else of_a_person
