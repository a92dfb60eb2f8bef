"""Not me, and the one question to the payer about all who have said so of an expense."""

from collections.abc import Sequence

from bot.chat import shared_notices
from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import DeadButton, Rejected
from bot.delivery.outbound.screen import Screen
from bot.features.expenses.views import objections as view
from domain.expenses.model.expenses import Expense
from domain.expenses.model.refusals import NoObjection
from domain.expenses.service import expenses, sharers


async def not_me(ctx: MemberContext, number: int) -> None:
    expense = await expenses.find(ctx.tx, number)
    left = await sharers.opt_out(ctx.tx, ctx.actor, number)
    ctx.toast = (
        view.you_are_out(ctx.words, expense) if left.value else view.payer_is_asked(ctx.words)
    )
    if not (left.value or left.replayed):
        await ask_payer(ctx, expense)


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


async def ask_payer(ctx: GroupContext, expense: Expense) -> None:
    """A new question takes the place of the last, since it names everyone who is waiting."""
    member_ids, topic = await sharers.objectors(ctx.tx, expense), _topic(expense)
    earlier = await shared_notices.latest(ctx, topic)
    question = view.ask_payer(ctx.group_words, ctx.names, expense, member_ids)
    payer_ids = [*expense.division.paid]
    is_new = await shared_notices.tell(ctx, topic, member_ids, lambda _: question, calls=payer_ids)
    if is_new and earlier:
        ctx.redraw(earlier.subject, view.asked_below)


async def answer_one(ctx: MemberContext, number: int, member_id: int, agrees: int) -> None:
    if member_id not in ctx.tx.roster:
        raise DeadButton
    await _answer(ctx, await expenses.find(ctx.tx, number), [member_id], bool(agrees))


async def answer_all(ctx: MemberContext, number: int, seen: str, agrees: int) -> None:
    """It counts only for the very people whom the tapper saw."""
    expense = await expenses.find(ctx.tx, number)
    if not (member_ids := await sharers.objectors(ctx.tx, expense)):
        raise NoObjection
    if view.digest(member_ids) == seen:
        await _answer(ctx, expense, member_ids, bool(agrees))
    else:
        await _redraw(ctx, expense, view.ask_payer(ctx.words, ctx.names, expense, member_ids))
        ctx.toast, ctx.pop_up = view.objectors_changed(ctx.words), True


async def list_apart(ctx: MemberContext, number: int) -> None:
    expense = await expenses.find(ctx.tx, number)
    if not (member_ids := await sharers.objectors(ctx.tx, expense)):
        raise NoObjection
    await _redraw(ctx, expense, view.ask_apart(ctx.words, ctx.names, expense, member_ids))


async def _answer(
    ctx: MemberContext, expense: Expense, member_ids: Sequence[int], agrees: bool
) -> None:
    first_id, *others = member_ids
    outcome = await sharers.answer_objection(
        ctx.tx, ctx.actor, expense.number, first_id, agrees, others=others
    )
    if outcome.replayed:
        return
    facts = (ctx.names, expense, member_ids, ctx.me.id)
    ctx.toast = view.answered(ctx.words, *facts, agrees)
    if not agrees:
        ctx.tell(view.still_yours(ctx.group_words, *facts))

    expense = await expenses.find(ctx.tx, expense.number)
    if waiting := await sharers.objectors(ctx.tx, expense):
        await _redraw(ctx, expense, view.ask_apart(ctx.words, ctx.names, expense, waiting))
    else:
        await _redraw(ctx, expense, Screen(ctx.toast, removes=True))


async def _redraw(ctx: MemberContext, expense: Expense, screen: Screen) -> None:
    """The tapped message may be from release 0.1.0, or from before an upgrade to a supergroup."""
    question = await shared_notices.latest(ctx, _topic(expense))
    if question is None:
        ctx.show(screen)
        return
    ctx.redraw(question.subject, lambda _: screen)
    if await shared_notices.tapped(ctx, question.topic) != question:
        ctx.show(view.asked_below(ctx.words))


def _topic(expense: Expense) -> str:
    return f"objections {expense.number}"
