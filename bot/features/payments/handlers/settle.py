"""/settle, and I paid on a debt that has no card yet."""

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen
from bot.features.payments.handlers.pay_details import link_to_details
from bot.features.payments.handlers.questions import clarifier, guarded
from bot.features.payments.views import plan as view
from bot.features.payments.views.refusals import no_longer_due
from domain.payments.model.refusals import NoLongerDue
from domain.payments.model.settlements import State
from domain.payments.service import balances, plans
from domain.payments.service.payments import Payment

PLAN = "plan"


async def settle(ctx: MemberContext) -> None:
    # Each plan is a card of its own, so quick taps share a redraw and older plans need none.
    ctx.reply(await _screen(ctx, 0), subject=Subject(PLAN, ctx.incoming.message_id))


async def turn_page(ctx: MemberContext, page: int) -> None:
    screen = await _screen(ctx, page)
    card = await cards.at_message(ctx.connection, ctx.incoming.chat_id, ctx.incoming.message_id)
    if card and card[1].kind == PLAN:
        ctx.redraw(card[1], lambda _: screen)
    else:
        ctx.show(screen)


async def show_mine(ctx: MemberContext) -> None:
    current, plan = await balances.show_plan(ctx.tx, ctx.actor)
    ctx.toast, ctx.pop_up = view.mine(ctx.words, ctx.names, current, plan, ctx.me.id), True


async def pay_line(
    ctx: MemberContext, payer_id: int, recipient_id: int, code: str, minor: int, page: int
) -> None:
    line = _tapped_payment(ctx, payer_id, recipient_id, code, minor)
    try:
        async with guarded(ctx, State.MARKED_PAID) as attempt:
            await plans.pay_line(ctx.tx, ctx.actor, line, attempt, clarify=clarifier(ctx))
    except NoLongerDue:  # Caught, so that the outdated plan is redrawn.
        ctx.toast, ctx.pop_up = no_longer_due(ctx.words), True
    await turn_page(ctx, page)


async def pay_debt(
    ctx: MemberContext, payer_id: int, recipient_id: int, code: str, minor: int
) -> None:
    debt = _tapped_payment(ctx, payer_id, recipient_id, code, minor)
    async with guarded(ctx, State.MARKED_PAID) as attempt:
        await plans.pay_debt(ctx.tx, ctx.actor, debt, attempt, clarify=clarifier(ctx))


async def _screen(ctx: MemberContext, page: int) -> Screen:
    current, plan = await balances.show_plan(ctx.tx, ctx.actor)
    url = await link_to_details(ctx, {line.recipient for each in plan.values() for line in each})
    return view.plan(ctx.words, ctx.group, current, plan, page, url)


def _tapped_payment(
    ctx: MemberContext, payer_id: int, recipient_id: int, code: str, minor: int
) -> Payment:
    payer, recipient = ctx.tapped_member(payer_id), ctx.tapped_member(recipient_id)
    if code not in ctx.tx.currencies:
        raise DeadButton
    return Payment(payer.id, recipient.id, ctx.tx.money(minor, code))
