"""/history."""

from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.views import history as view
from domain.model import limits
from domain.store import expenses

PAGE = 10


@routes.command("history")
async def history(turn: Turn) -> None:
    await older(turn, limits.EXPENSES + 1)


@routes.tap("history")
async def older(turn: Turn, before_number: int) -> None:
    found = await expenses.latest(turn.work, PAGE, max(0, min(before_number, limits.EXPENSES + 1)))
    turn.show(view.page(turn.words, turn.names, found, turn.work.today))
