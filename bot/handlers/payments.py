"""/paid, /received and /request."""

from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.payment_questions import clarifier, guarded
from bot.handlers.payment_terms import payment_of
from domain.model.doubts import Clarify
from domain.model.settlements import State
from domain.service import payments
from domain.service.payments import Payment


@routes.command("paid")
async def paid(turn: Turn) -> None:
    await claim_payment(turn, await payment_of(turn, State.MARKED_PAID), clarifier(turn))


async def claim_payment(turn: Turn, payment: Payment, clarify: Clarify) -> None:
    async with guarded(turn, State.MARKED_PAID, payment.amount) as attempt:
        await payments.claim(turn.work, turn.act, attempt.applied_to(payment), clarify)


@routes.command("received")
async def received(turn: Turn) -> None:
    payment = await payment_of(turn, State.CONFIRMED)
    async with guarded(turn, State.CONFIRMED, payment.amount) as attempt:
        await payments.receive(turn.work, turn.act, attempt.applied_to(payment), clarifier(turn))


@routes.command("request")
async def request(turn: Turn) -> None:
    payment = await payment_of(turn, State.REQUESTED)
    async with guarded(turn, State.REQUESTED, payment.amount) as attempt:
        await payments.request(turn.work, turn.act, attempt.applied_to(payment))
