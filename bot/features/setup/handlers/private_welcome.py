"""/start in a private chat, and whatever is said there that no handler wants."""

from bot.chat.contexts import ChatContext
from bot.features.payments.handlers import pay_details
from bot.features.setup.views import private_welcome


async def start_in_private(ctx: ChatContext) -> None:
    """A link's payload arrives as what was typed."""
    payload = ctx.incoming.typed.text
    if payload == pay_details.SET_DETAILS:
        await pay_details.show_own(ctx)
    elif payload.startswith(pay_details.SEE_DETAILS):
        await pay_details.show_to_payer(ctx, payload.removeprefix(pay_details.SEE_DETAILS))
    else:
        await welcome(ctx)


async def welcome(ctx: ChatContext) -> None:
    ctx.reply(private_welcome.card(ctx.words, ctx.runtime.bot.username))
