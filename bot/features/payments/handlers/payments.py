"""/paid, /received and /request."""

from bot.chat.contexts import MemberContext
from bot.features.payments.handlers.cards import show_unconfirmed
from bot.features.payments.handlers.paid_expenses import handed_to_add
from bot.features.payments.handlers.questions import clarifier, guarded
from bot.features.payments.handlers.terms import payment_of
from domain.payments.model.defaults import Purpose
from domain.payments.model.refusals import NothingToPay
from domain.payments.model.settlements import State
from domain.payments.service import payments


async def paid(ctx: MemberContext) -> None:
    if await handed_to_add(ctx):
        return
    payment = await payment_of(ctx, Purpose.PAY)
    async with guarded(ctx, State.MARKED_PAID) as attempt:
        await payments.claim(ctx.tx, ctx.actor, attempt.applied_to(payment), clarify=clarifier(ctx))


async def received(ctx: MemberContext) -> None:
    payment = await payment_of(ctx, Purpose.RECEIVE)
    async with guarded(ctx, State.CONFIRMED) as attempt:
        await payments.receive(
            ctx.tx, ctx.actor, attempt.applied_to(payment), clarify=clarifier(ctx)
        )


async def request(ctx: MemberContext) -> None:
    try:
        payment = await payment_of(ctx, Purpose.REQUEST)
    except NothingToPay as refusal:
        if await show_unconfirmed(ctx, refusal.payer_id):
            return
        raise
    async with guarded(ctx, State.REQUESTED) as attempt:
        await payments.request(ctx.tx, ctx.actor, attempt.applied_to(payment))
