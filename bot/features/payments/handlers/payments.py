"""/paid, /received and /request."""

from bot.chat.contexts import Turn
from bot.chat.routes import routes
from bot.features.payments.handlers.cards import show_unconfirmed
from bot.features.payments.handlers.paid_expenses import handed_to_add
from bot.features.payments.handlers.questions import clarifier, guarded
from bot.features.payments.handlers.terms import payment_of
from domain.payments.model.refusals import NothingToPay
from domain.payments.model.settlements import State
from domain.payments.service import payments
from domain.payments.service.matching import Basis
from domain.payments.service.payments import Payment


@routes.command("paid")
async def paid(turn: Turn) -> None:
    if not await handed_to_add(turn):
        await claim_payment(turn, await payment_of(turn, State.MARKED_PAID), Basis.STATED)


async def claim_payment(turn: Turn, payment: Payment, basis: Basis) -> None:
    async with guarded(turn, State.MARKED_PAID, payment.amount) as attempt:
        await payments.claim(
            turn.work, turn.act, attempt.applied_to(payment), clarifier(turn), basis
        )


@routes.command("received")
async def received(turn: Turn) -> None:
    payment = await payment_of(turn, State.CONFIRMED)
    async with guarded(turn, State.CONFIRMED, payment.amount) as attempt:
        await payments.receive(turn.work, turn.act, attempt.applied_to(payment), clarifier(turn))


@routes.command("request")
async def request(turn: Turn) -> None:
    try:
        payment = await payment_of(turn, State.REQUESTED)
    except NothingToPay as refusal:
        if await show_unconfirmed(turn, refusal.payer_id):
            return
        raise
    async with guarded(turn, State.REQUESTED, payment.amount) as attempt:
        await payments.request(turn.work, turn.act, attempt.applied_to(payment))
