"""/start."""

from bot.conversation.membership import WELCOME, welcome_card
from bot.conversation.routes import routes
from bot.conversation.turn import Occasion, Turn


@routes.command("start")
async def start(turn: Turn) -> None:
    turn.reply(welcome_card(turn.words, turn), subject=WELCOME)


def redraw_welcome(occasion: Occasion) -> None:
    occasion.redraw(WELCOME, lambda _: welcome_card(_, occasion))
