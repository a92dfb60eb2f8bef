"""/settle."""

from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.views import plan as view
from domain.service import balances, plans


@routes.command("settle")
async def settle(turn: Turn) -> None:
    await turn_page(turn, 0)


@routes.tap("settle")
async def turn_page(turn: Turn, page: int) -> None:
    standing = await balances.current(turn.work)
    plan = await plans.current(turn.work, standing, keep=True)
    turn.show(view.plan(turn.words, turn.group, standing, plan, page))
