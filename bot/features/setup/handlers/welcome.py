"""/start and /help."""

from dataclasses import replace
from functools import partial

from bot.chat.contexts import ChatContext, MemberContext
from bot.chat.membership import WELCOME, welcome_card
from bot.delivery import chats
from bot.features.payments.handlers import pay_details
from bot.features.setup.views import help as view


async def start(ctx: MemberContext) -> None:
    bot = ctx.runtime.bot
    # Telegram reports only a change, which may have come before these books began.
    if not (ctx.chat.bot_is_admin or bot.can_read_all_group_messages):
        is_admin = ctx.fetcher.get("own status", partial(bot.is_admin_in, ctx.chat.id))
        await chats.change(ctx.connection, ctx.chat.id, bot_is_admin=is_admin)
        ctx.chat = replace(ctx.chat, bot_is_admin=is_admin)
    ctx.reply(welcome_card(ctx.words, ctx), subject=WELCOME)


async def show_help(ctx: ChatContext) -> None:
    await turn_page(ctx, 0)


async def turn_page(ctx: ChatContext, number: int) -> None:
    ctx.show(view.page(ctx.words, ctx.runtime.routes.help, number))


async def start_in_private(ctx: ChatContext) -> None:
    """A link's payload arrives as what was typed."""
    payload = ctx.incoming.typed.text
    if payload == pay_details.SET_DETAILS:
        await pay_details.show_own(ctx)
    elif payload.startswith(pay_details.SEE_DETAILS):
        await pay_details.show_to_payer(ctx, payload.removeprefix(pay_details.SEE_DETAILS))
    else:
        await welcome_in_private(ctx)


async def welcome_in_private(ctx: ChatContext) -> None:
    ctx.reply(view.private_welcome(ctx.words, ctx.runtime.bot.username))
