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
    async with guarded(turn, payment, State.MARKED_PAID) as payment:
        await payments.claim(turn.work, turn.act, payment, clarifier(turn))


@routes.command("received")
async def received(turn: Turn) -> None:
    payment = await payment_of(turn, State.CONFIRMED)
    async with guarded(turn, payment, State.CONFIRMED) as payment:
        await payments.receive(turn.work, turn.act, payment, clarifier(turn))


@routes.command("request")
async def request(turn: Turn) -> None:
    payment = await payment_of(turn, State.REQUESTED)
    async with guarded(turn, payment, State.REQUESTED) as payment:
        await payments.request(turn.work, turn.act, payment)
