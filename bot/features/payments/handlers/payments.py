"""/paid, /received and /request."""

from bot.chat.contexts import MemberContext
from bot.features.payments.handlers.cards import show_unconfirmed
from bot.features.payments.handlers.paid_expenses import handed_to_add
from bot.features.payments.handlers.questions import clarifier, guarded
from bot.features.payments.handlers.terms import payment_of
from domain.payments.model.refusals import NothingToPay
from domain.payments.model.settlements import State
from domain.payments.service import payments
from domain.payments.service.matching import Basis
from domain.payments.service.payments import Payment


async def paid(ctx: MemberContext) -> None:
    if not await handed_to_add(ctx):
        await claim_payment(ctx, await payment_of(ctx, State.MARKED_PAID), Basis.STATED)


async def claim_payment(ctx: MemberContext, payment: Payment, basis: Basis) -> None:
    async with guarded(ctx, State.MARKED_PAID, payment.amount) as attempt:
        await payments.claim(ctx.tx, ctx.actor, attempt.applied_to(payment), clarifier(ctx), basis)


async def received(ctx: MemberContext) -> None:
    payment = await payment_of(ctx, State.CONFIRMED)
    async with guarded(ctx, State.CONFIRMED, payment.amount) as attempt:
        await payments.receive(ctx.tx, ctx.actor, attempt.applied_to(payment), clarifier(ctx))


async def request(ctx: MemberContext) -> None:
    try:
        payment = await payment_of(ctx, State.REQUESTED)
    except NothingToPay as refusal:
        if await show_unconfirmed(ctx, refusal.payer_id):
            return
        raise
    async with guarded(ctx, State.REQUESTED, payment.amount) as attempt:
        await payments.request(ctx.tx, ctx.actor, attempt.applied_to(payment))
