"""Telling the group when its last debt is gone."""

from bot.chat.contexts import Occasion
from bot.chat.routes import routes
from bot.features.payments.views.plan import everyone_is_quits
from domain.core.model.events import SettlementChanged
from domain.payments.model.settlements import State
from domain.payments.model.write_offs import DebtForgiven
from domain.payments.service import balances


@routes.announces(SettlementChanged, afterwards=True)
async def after_payments(occasion: Occasion, events: list[SettlementChanged]) -> None:
    if any(map(_clears_both, events)):
        await _tell_if_quits(occasion)


@routes.announces(DebtForgiven, afterwards=True)
async def after_write_offs(occasion: Occasion, _events: list[DebtForgiven]) -> None:
    await _tell_if_quits(occasion)


def _clears_both(change: SettlementChanged) -> bool:
    is_posted = change.after.state is State.CONFIRMED and change.before.state is not State.CONFIRMED
    return is_posted and not change.payer_net.minor and not change.recipient_net.minor


async def _tell_if_quits(occasion: Occasion) -> None:
    if await balances.is_all_quits(occasion.work):
        occasion.tell(everyone_is_quits(occasion.group_words))
