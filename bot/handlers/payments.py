"""/paid, /received and /request."""

from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.payment_questions import clarifier, guarded
from bot.handlers.payment_terms import payment_of
from domain.model.settlements import State
from domain.service import payments


@routes.command("paid")
async def paid(turn: Turn) -> None:
    payment = await payment_of(turn, State.MARKED_PAID)
    async with guarded(turn, State.MARKED_PAID, payment.amount) as terms:
        await payments.claim(turn.work, turn.act, terms.applied_to(payment), clarifier(turn))


@routes.command("received")
async def received(turn: Turn) -> None:
    payment = await payment_of(turn, State.CONFIRMED)
    async with guarded(turn, State.CONFIRMED, payment.amount) as terms:
        await payments.receive(turn.work, turn.act, terms.applied_to(payment), clarifier(turn))


@routes.command("request")
async def request(turn: Turn) -> None:
    payment = await payment_of(turn, State.REQUESTED)
    async with guarded(turn, State.REQUESTED, payment.amount) as terms:
        await payments.request(turn.work, turn.act, terms.applied_to(payment))
