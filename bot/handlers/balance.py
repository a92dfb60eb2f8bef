"""/balance."""

from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.rates import glance_at_market, known_rates
from bot.views import balances as view
from domain.service import balances


@routes.command("balance")
async def balance(turn: Turn) -> None:
    await turn_page(turn, 0)


@routes.tap("balance")
async def turn_page(turn: Turn, page: int) -> None:
    standing, own = await balances.current(turn.work), turn.group.currency
    foreign = [currency.code for currency in standing.nets if currency != own]
    rates = {}
    if own and foreign:
        await glance_at_market(turn, foreign, own.code)
        rates = await known_rates(turn, foreign, own.code)
    turn.show(view.nets(turn.words, turn.group, standing, rates, page))
