"""Telling the group when its last debt is gone."""

from bot.chat.contexts import GroupContext
from bot.features.payments.views.plan import everyone_is_quits
from domain.payments.model.settlements import SettlementChanged
from domain.payments.model.write_offs import DebtForgiven
from domain.payments.service import balances


async def after_payments(ctx: GroupContext, events: list[SettlementChanged]) -> None:
    if any(event.clears_both for event in events):
        await _tell_if_quits(ctx)


async def after_write_offs(ctx: GroupContext, _events: list[DebtForgiven]) -> None:
    await _tell_if_quits(ctx)


async def _tell_if_quits(ctx: GroupContext) -> None:
    if await balances.is_all_quits(ctx.tx):
        ctx.tell(everyone_is_quits(ctx.group_words))
