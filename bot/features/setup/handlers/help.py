"""/help."""

from bot.chat.contexts import ChatContext
from bot.chat.routes import routes
from bot.features.setup.views import help as view


@routes.command("help")
@routes.command("help", private=True)
async def show_help(ctx: ChatContext) -> None:
    await turn_page(ctx, 0)


@routes.tap("help")
@routes.tap("help", private=True)
async def turn_page(ctx: ChatContext, number: int) -> None:
    ctx.show(view.page(ctx.words, number))
