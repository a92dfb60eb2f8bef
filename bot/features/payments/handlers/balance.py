"""/balance."""

from bot.chat.contexts import Turn
from bot.chat.routes import routes
from bot.features.conversions.handlers.rates import glance_at_market
from bot.features.payments.views import balances as view
from domain.conversions.service import rates
from domain.payments.service import balances


@routes.command("balance")
async def balance(turn: Turn) -> None:
    await turn_page(turn, 0)


@routes.tap("balance")
async def turn_page(turn: Turn, page: int) -> None:
    standing, own = await balances.current(turn.work), turn.group.currency
    foreign = [currency.code for currency in standing.nets if currency != own]
    known = {}
    if own and foreign:
        await glance_at_market(turn, foreign, own.code)
        known = await rates.known(turn.work, foreign, own.code)
    turn.show(view.nets(turn.words, turn.group, standing, known, page))
