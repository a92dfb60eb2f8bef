"""Who may use a group from the private chat, where the other members do not see it."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from telegram.error import Forbidden, TelegramError

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.chat.membership import note_leaving
from bot.chat.routes import Route
from bot.chat.views import error_messages
from bot.chat.views import private as view
from bot.delivery.client import Client
from domain.core.model.members import Standing

CHECK_SECONDS = 3


@dataclass(slots=True)
class _Presence:
    user_has_left: bool = False
    bot_can_post: bool = True


async def check_with_telegram(ctx: MemberContext) -> None:
    """Telegram does not report every removal. If it gives no answer, what is stored holds."""
    if not ctx.me.is_active:
        return
    ask = partial(_ask, ctx.runtime.bot, ctx.chat.id, ctx.speaker.user_id)
    presence = ctx.fetcher.get(f"presence in {ctx.chat.id}", ask)
    if presence.user_has_left:
        await note_leaving(ctx, ctx.speaker.user_id)
    if not presence.bot_can_post:
        ctx.chat = replace(ctx.chat, reachable=False)


def require_to_run(ctx: MemberContext, route: Route) -> None:
    if not ctx.is_private or route.anywhere or route.also_private:
        return
    if route.group_only:
        raise Rejected(error_messages.only_in_a_group(ctx.words, route.command))
    if not route.shows_own_part:
        require_to_see_all(ctx)
    # Refused now, so that nobody answers questions first.
    if route.name.startswith("/") and ctx.runtime.routes.changes_something(ctx.incoming):
        _require_open_chat(ctx)


def require_to_keep_changes(ctx: MemberContext, route: Route) -> None:
    """The group must be told of a change. A payment's buttons rely on reminders as well."""
    if ctx.is_private and ctx.me.id in ctx.tx.changed_by and not route.anywhere:
        _require_open_chat(ctx)


def require_to_see_all(ctx: MemberContext) -> None:
    if not ctx.sees_all:
        has_left = ctx.me.standing is Standing.LEFT
        raise Rejected((view.you_have_left if has_left else view.speak_there_first)(ctx.words))


def _require_open_chat(ctx: MemberContext) -> None:
    if not ctx.chat.reachable:
        raise Rejected(view.cannot_post_there(ctx.words))


async def _ask(bot: Client, chat_id: int, user_id: int) -> _Presence:
    presence = _Presence()

    async def about_user() -> None:
        with suppress(TelegramError):
            presence.user_has_left = await bot.has_left(chat_id, user_id)

    async def about_bot() -> None:
        try:
            presence.bot_can_post = not await bot.is_muted_in(chat_id)
        except TelegramError as error:
            presence.bot_can_post = not isinstance(error, Forbidden)

    with suppress(TimeoutError):
        async with asyncio.timeout(CHECK_SECONDS):
            await asyncio.gather(about_user(), about_bot())
    return presence
