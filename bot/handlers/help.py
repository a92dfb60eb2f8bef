"""/help."""

from bot.conversation.routes import routes
from bot.conversation.turn import Exchange
from bot.views.help import by_example


@routes.command("help")
@routes.command("help", private=True)
async def show_help(exchange: Exchange) -> None:
    exchange.reply(by_example(exchange.words))
