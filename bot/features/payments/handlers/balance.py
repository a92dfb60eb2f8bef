"""/balance."""

from bot.chat.contexts import MemberContext
from bot.features.conversions.handlers.rates import glance_at_market
from bot.features.payments.views import balances as view
from domain.conversions.service import rates
from domain.payments.service import balances


async def balance(ctx: MemberContext) -> None:
    await turn_page(ctx, 0)


async def turn_page(ctx: MemberContext, page: int) -> None:
    standing, own = await balances.current(ctx.tx), ctx.group.currency
    foreign = [currency.code for currency in standing.nets if currency != own]
    known = {}
    if own and foreign:
        await glance_at_market(ctx, foreign, own.code)
        known = await rates.known(ctx.tx, foreign, own.code)
    ctx.show(view.nets(ctx.words, ctx.group, standing, known, page))
