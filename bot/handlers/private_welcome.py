"""/start in a private chat, and whatever is said there that no handler wants."""

from bot.conversation.routes import routes
from bot.conversation.turn import Exchange
from bot.views import private_welcome


@routes.command("start", private=True)
@routes.other("anything else", private=True)
async def start_in_private(exchange: Exchange) -> None:
    exchange.reply(private_welcome.card(exchange.words, exchange.runtime.bot.username))
