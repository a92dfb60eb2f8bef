"""The buttons of a settlement's card. Each carries the version that it was drawn for."""

from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.payment_questions import clarifier, guarded
from domain.model.refusals.payments import NoSuchStep
from domain.model.settlements import Settlement, State
from domain.service import steps
from domain.service.pair import find
from domain.service.payments import Payment
from domain.service.steps import Seen


@routes.tap("pay")
async def mark_paid(turn: Turn, settlement_id: int, version: int) -> None:
    shown = await find(turn.work, settlement_id)
    if (shown.state, shown.version) == (State.MARKED_PAID, version):
        raise NoSuchStep
    await _move_money(turn, Seen(settlement_id, version), _payment(shown), State.MARKED_PAID)


@routes.tap("one_more")
async def one_more_payment(turn: Turn, settlement_id: int, version: int) -> None:
    shown = await find(turn.work, settlement_id)
    if shown.state is not State.MARKED_PAID and shown.version == version:
        raise NoSuchStep
    twice = Payment(shown.payer_id, shown.recipient_id, shown.amount + shown.amount)
    await _move_money(turn, Seen(settlement_id, version), twice, State.MARKED_PAID)


@routes.tap("confirm")
async def confirm(turn: Turn, settlement_id: int, version: int) -> None:
    shown = await find(turn.work, settlement_id)
    await _move_money(turn, Seen(settlement_id, version), _payment(shown), State.CONFIRMED)


@routes.tap("dispute")
async def dispute(turn: Turn, settlement_id: int, version: int) -> None:
    await steps.take(turn.work, turn.act, Seen(settlement_id, version), State.DISPUTED)


@routes.tap("cancel")
async def cancel(turn: Turn, settlement_id: int, version: int) -> None:
    await steps.take(turn.work, turn.act, Seen(settlement_id, version), State.CANCELLED)


@routes.tap("undo")
async def undo(turn: Turn, settlement_id: int, version: int) -> None:
    await steps.undo(turn.work, turn.act, Seen(settlement_id, version))


@routes.tap("late")
async def received_after_all(turn: Turn, settlement_id: int, version: int) -> None:
    shown = await find(turn.work, settlement_id)
    async with guarded(turn, _payment(shown), State.CONFIRMED) as payment:
        await steps.receive_late(
            turn.work,
            turn.act,
            Seen(settlement_id, version),
            clarifier(turn),
            None if payment.amount == shown.amount else payment.amount,
            excess_agreed=payment.excess_agreed,
        )


async def _move_money(turn: Turn, seen: Seen, payment: Payment, to: State) -> None:
    async with guarded(turn, payment, to) as payment:
        await steps.take(
            turn.work, turn.act, seen, to, payment.amount, excess_agreed=payment.excess_agreed
        )


def _payment(settlement: Settlement) -> Payment:
    return Payment(settlement.payer_id, settlement.recipient_id, settlement.amount)
