"""/balance."""

from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.views import balances as view
from domain.service import balances


@routes.command("balance")
async def balance(turn: Turn) -> None:
    await turn_page(turn, 0)


@routes.tap("balance")
async def turn_page(turn: Turn, page: int) -> None:
    turn.show(view.nets(turn.words, turn.group, await balances.current(turn.work), page))
