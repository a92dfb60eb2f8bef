"""/start in a private chat, and whatever is said there that no handler wants."""

from bot.chat.contexts import Exchange
from bot.chat.routes import routes
from bot.features.payments.handlers import pay_details
from bot.features.setup.views import private_welcome


@routes.command("start", private=True)
async def start_in_private(exchange: Exchange) -> None:
    """A link's payload arrives as what was typed."""
    payload = exchange.said.typed.text
    if payload == pay_details.SET_DETAILS:
        await pay_details.show_own(exchange)
    elif payload.startswith(pay_details.SEE_DETAILS):
        await pay_details.show_to_payer(exchange, payload.removeprefix(pay_details.SEE_DETAILS))
    else:
        await welcome(exchange)


@routes.other("anything else", private=True)
async def welcome(exchange: Exchange) -> None:
    exchange.reply(private_welcome.card(exchange.words, exchange.runtime.bot.username))
