"""Not me and the payer's answer to it, and adding a newcomer to the expenses that they missed."""

from markupsafe import Markup

from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import DeadButton, Rejected
from bot.delivery.outbound.cards import all_at_message
from bot.delivery.outbound.screen import Screen
from bot.features.expenses.handlers import cards
from bot.features.expenses.views import sharers as view
from bot.features.people.views import members as member_view
from domain.core.model.events import MemberJoined
from domain.core.model.members import Member
from domain.expenses.service import expenses, sharers


async def not_me(ctx: MemberContext, number: int) -> None:
    expense = await expenses.find(ctx.tx, number)
    left = await sharers.opt_out(ctx.tx, ctx.actor, number)
    ctx.toast = (
        view.you_are_out(ctx.words, expense) if left.value else view.payer_is_asked(ctx.words)
    )
    if not (left.value or left.replayed):
        ctx.tell(view.ask_payer(ctx.group_words, ctx.names, expense, ctx.me.id))


async def not_my_debt(ctx: MemberContext, first_number: int) -> None:
    """On a batch's card. It acts only on a sole debt of theirs, or a double tap would void two."""
    theirs = [
        expense.number
        for expense in await expenses.find_batch(ctx.tx, first_number)
        if expense.terms.split.debt and ctx.tx.roster.is_among(ctx.me.id, expense.division.shares)
    ]
    if len(theirs) != 1:
        raise Rejected(view.open_its_card(ctx.words))
    await not_me(ctx, theirs[0])


async def answer_objection(ctx: MemberContext, number: int, member_id: int, agrees: int) -> None:
    if member_id not in ctx.tx.roster:
        raise DeadButton
    expense = await expenses.find(ctx.tx, number)
    if (
        await sharers.answer_objection(ctx.tx, ctx.actor, number, member_id, bool(agrees))
    ).replayed:
        return
    facts = (ctx.words, ctx.names, expense, member_id, ctx.me.id)
    ctx.show(view.answered(*facts, bool(agrees)))
    if not agrees:
        ctx.tell(view.still_yours(*facts))


async def offer_missed_expenses(ctx: GroupContext, events: list[MemberJoined]) -> None:
    for newcomers, missed in await sharers.missed_by(ctx.tx, [event.member for event in events]):
        ctx.tell(view.offer_to_catch_up(ctx.group_words, ctx.names, newcomers, missed))


def is_offer_to_catch_up(screen: Screen) -> bool:
    actions = (str(button.callback_data) for row in screen.buttons for button in row)
    return any(action.startswith("catch_up") for action in actions)


async def opt_in(ctx: MemberContext, number: int) -> None:
    await sharers.opt_in(ctx.tx, ctx.actor, number)
    ctx.toast = member_view.you_are_in(ctx.words)


async def catch_up(ctx: MemberContext, member_id: int, first: int, last: int) -> None:
    member = ctx.tapped_member(member_id)
    await catch_up_all(ctx, member.id, member.id, first, last)


async def decline_catch_up(ctx: MemberContext, member_id: int, first: int, last: int) -> None:
    await decline_for_all(ctx, member_id, member_id, first, last)


async def catch_up_all(
    ctx: MemberContext, first_id: int, last_id: int, first: int, last: int
) -> None:
    newcomers = _tapped_newcomers(ctx, first_id, last_id)
    added_to = await sharers.catch_up(ctx.tx, ctx.actor, first_id, first, last, last_id=last_id)
    offer = None
    if others := await sharers.still_missed_by(ctx.tx, newcomers, first, last):
        offer = view.offer_to_catch_up(ctx.words, ctx.names, newcomers, others)
    outcome = view.caught_up(ctx.words, ctx.names, newcomers, len(added_to.value))
    await _show_outcome(ctx, outcome, offer)


async def decline_for_all(
    ctx: MemberContext, first_id: int, last_id: int, first: int, last: int
) -> None:
    newcomers = _tapped_newcomers(ctx, first_id, last_id)
    await sharers.find_offer(ctx.tx, ctx.actor, (first_id, last_id), first, last)
    await _show_outcome(ctx, view.not_caught_up(ctx.words, ctx.names, newcomers))


async def _show_outcome(ctx: MemberContext, outcome: Markup, rest: Screen | None = None) -> None:
    """`rest` is what is still on offer. An offer under an expense's card must not replace that."""
    shown = await all_at_message(ctx.connection, ctx.here.id, ctx.tapped_message_id or 0)
    if not (numbers := [subject.id for _, subject in shown if subject.kind == "expense"]):
        ctx.show(rest or outcome)
        return
    ctx.toast = outcome
    if rest is None:
        await cards.redraw(ctx, await expenses.find(ctx.tx, numbers[0]))


def _tapped_newcomers(ctx: MemberContext, first_id: int, last_id: int) -> list[Member]:
    if first_id not in ctx.tx.roster:
        raise DeadButton
    return sharers.newcomers_of(ctx.tx, first_id, last_id)
