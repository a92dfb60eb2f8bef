"""/paid, /received and /request."""

from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.paid_expenses import handed_to_add
from bot.handlers.payment_questions import clarifier, guarded
from bot.handlers.payment_terms import payment_of
from bot.handlers.settlement_cards import show_unconfirmed
from domain.model.refusals.payments import NothingToPay
from domain.model.settlements import State
from domain.service import payments
from domain.service.matching import Basis
from domain.service.payments import Payment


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
