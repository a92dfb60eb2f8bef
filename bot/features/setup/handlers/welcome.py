"""/start."""

from dataclasses import replace
from functools import partial

from bot.chat.contexts import Occasion, Turn
from bot.chat.membership import WELCOME, welcome_card
from bot.chat.routes import routes
from bot.delivery import chats


@routes.command("start")
async def start(turn: Turn) -> None:
    bot = turn.runtime.bot
    # Telegram reports only a change, which may have come before these books began.
    if not (turn.chat.bot_is_admin or bot.can_read_all_group_messages):
        is_admin = turn.outside.get("own status", partial(bot.is_admin_in, turn.chat.id))
        await chats.change(turn.connection, turn.chat.id, bot_is_admin=is_admin)
        turn.chat = replace(turn.chat, bot_is_admin=is_admin)
    turn.reply(welcome_card(turn.words, turn), subject=WELCOME)


def redraw_welcome(occasion: Occasion) -> None:
    occasion.redraw(WELCOME, lambda _: welcome_card(_, occasion))
