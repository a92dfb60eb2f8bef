"""/start, and the answer to a forwarded command."""

from bot.conversation.interruptions import Rejected
from bot.conversation.membership import WELCOME
from bot.conversation.routes import routes
from bot.conversation.turn import Exchange, Occasion, Turn
from bot.views import general, welcome


@routes.command("start")
async def start(turn: Turn) -> None:
    turn.reply(welcome.card(turn.words, turn.group), subject=WELCOME)


@routes.other("a forward")
@routes.other("a forward", private=True)
async def refuse_forward(exchange: Exchange) -> None:
    raise Rejected(general.forwarded(exchange.words))


def redraw_welcome(occasion: Occasion) -> None:
    occasion.redraw(WELCOME, lambda _: welcome.card(_, occasion.group))
