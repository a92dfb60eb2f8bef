"""/start."""

from dataclasses import replace
from functools import partial

from bot.chat.contexts import MemberContext
from bot.chat.membership import WELCOME, welcome_card
from bot.delivery import chats


async def start(ctx: MemberContext) -> None:
    bot = ctx.runtime.bot
    # Telegram reports only a change, which may have come before these books began.
    if not (ctx.chat.bot_is_admin or bot.can_read_all_group_messages):
        is_admin = ctx.outside.get("own status", partial(bot.is_admin_in, ctx.chat.id))
        await chats.change(ctx.connection, ctx.chat.id, bot_is_admin=is_admin)
        ctx.chat = replace(ctx.chat, bot_is_admin=is_admin)
    ctx.reply(welcome_card(ctx.words, ctx), subject=WELCOME)
