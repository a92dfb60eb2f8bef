"""/help."""

from bot.chat.contexts import ChatContext
from bot.features.setup.views import help as view


async def show_help(ctx: ChatContext) -> None:
    await turn_page(ctx, 0)


async def turn_page(ctx: ChatContext, number: int) -> None:
    ctx.show(view.page(ctx.words, number))
