"""Telling the group when its last debt is gone."""

from bot.chat.contexts import GroupContext
from bot.features.payments.views.plan import everyone_is_quits
from domain.payments.model.settlements import SettlementChanged, State
from domain.payments.model.write_offs import DebtForgiven
from domain.payments.service import balances


async def after_payments(ctx: GroupContext, events: list[SettlementChanged]) -> None:
    if any(map(_clears_both, events)):
        await _tell_if_quits(ctx)


async def after_write_offs(ctx: GroupContext, _events: list[DebtForgiven]) -> None:
    await _tell_if_quits(ctx)


def _clears_both(change: SettlementChanged) -> bool:
    is_posted = change.after.state is State.CONFIRMED and change.before.state is not State.CONFIRMED
    return is_posted and not change.payer_net.minor and not change.recipient_net.minor


async def _tell_if_quits(ctx: GroupContext) -> None:
    if await balances.is_all_quits(ctx.tx):
        ctx.tell(everyone_is_quits(ctx.group_words))
