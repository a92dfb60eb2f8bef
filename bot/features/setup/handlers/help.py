"""/help."""

from bot.chat.contexts import Exchange
from bot.chat.routes import routes
from bot.features.setup.views import help as view


@routes.command("help")
@routes.command("help", private=True)
async def show_help(exchange: Exchange) -> None:
    await turn_page(exchange, 0)


@routes.tap("help")
@routes.tap("help", private=True)
async def turn_page(exchange: Exchange, number: int) -> None:
    exchange.show(view.page(exchange.words, number))
