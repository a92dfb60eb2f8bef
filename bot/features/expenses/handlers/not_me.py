"""Not me, and the payer's answer where it needs one."""

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Rejected
from bot.features.expenses.views import not_me as view
from domain.expenses.service import expenses, objections


async def not_me(ctx: MemberContext, number: int) -> None:
    expense = await expenses.find(ctx.tx, number)
    left = await objections.opt_out(ctx.tx, ctx.actor, number)
    ctx.toast = (
        view.you_are_out(ctx.words, expense) if left.value else view.payer_is_asked(ctx.words)
    )
    if not (left.value or left.replayed):
        ctx.tell(view.ask_payer(ctx.group_words, ctx.names, expense, ctx.me.id))


async def not_my_debt(ctx: MemberContext, first_number: int) -> None:
    """On a card of several. With two debts of theirs, a double tap must not void both."""
    theirs = [
        expense.number
        for expense in await expenses.find_batch(ctx.tx, first_number)
        if expense.terms.split.debt and ctx.tx.roster.is_among(ctx.me.id, expense.division.shares)
    ]
    if len(theirs) != 1:
        raise Rejected(view.open_its_card(ctx.words))
    await not_me(ctx, theirs[0])


async def answer(ctx: MemberContext, number: int, member_id: int, agrees: int) -> None:
    if member_id not in ctx.tx.roster:
        raise DeadButton
    expense = await expenses.find(ctx.tx, number)
    if (await objections.answer(ctx.tx, ctx.actor, number, member_id, bool(agrees))).replayed:
        return
    facts = (ctx.words, ctx.names, expense, member_id, ctx.me.id)
    if agrees:
        ctx.show(view.agreed(*facts))
    else:
        ctx.show(view.declined(*facts))
        ctx.tell(view.still_yours(*facts))
