"""What an edited message does. It is the same for every command.

Telegram also delivers an emoji reaction as an edit, at any age, so an edit that leaves the text as
it was does nothing. Any other is applied, or answered with what to do.
"""

import json
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from sqlalchemy.ext.asyncio import AsyncConnection
from telegram import Bot, Message, Update

from bot.chat import drafts, message_log, questions
from bot.chat.contexts import ChatContext, UpdateContext
from bot.chat.incoming import Incoming, from_message
from bot.chat.routing import EDIT_NOT_APPLIED, MISSPELT_COMMAND, Routed
from bot.chat.running import run
from bot.chat.views import outdated as view
from bot.database import restores
from bot.delivery import chats

UNSEEN_EDIT = "an edit of an unseen message"
WITHDRAWN = "an edit into chatter"

# Chatter that becomes a command does so soon. A later edit of a message that is not in the log may
# be a reaction to a command that was lost, as in a restore, and has been sent again since.
UNSEEN_FOR = timedelta(hours=1)


async def route(
    ctx: UpdateContext, message: Message, incoming: Incoming, routed: Routed | None
) -> Routed | None:
    """Where an edit goes, given where a new message with its text would. None if nowhere."""
    logged = await message_log.find(ctx.connection, incoming.chat_id, incoming.message_id)
    if logged is None:
        return routed and await _route_unseen(ctx, message, incoming, routed)
    if logged.is_repeated_by(incoming):
        return None
    if not logged.effect:
        if not (routed or incoming.speaker):
            return None
        routed = routed or Routed(replace(incoming, route=WITHDRAWN))
        return replace(routed, group_id=logged.chosen_group or routed.group_id)

    routed = routed or Routed(incoming)
    is_same_command = routed.incoming.route in {logged.route, logged.effect} - {MISSPELT_COMMAND}
    if is_same_command and ctx.runtime.routes.takes_edits(logged.effect):
        followed = replace(routed.incoming, route=logged.effect, arguments=())
    else:
        followed = replace(incoming, route=EDIT_NOT_APPLIED, arguments=(logged.effect,))
    return Routed(followed, logged.chosen_group or routed.group_id)


async def run_edit(ctx: ChatContext) -> bool:
    """Run it, and close what was asked about the earlier text: an answer would run that text."""
    connection, group_id, incoming = ctx.connection, ctx.mail.group_id, ctx.incoming
    earlier = await drafts.of_message(connection, group_id, incoming)
    went_through = await run(ctx)
    for draft in await drafts.of_message(connection, group_id, incoming) if earlier else ():
        if draft in earlier:
            await questions.close(ctx, draft, view.settled_by_edit(ctx.words))
    return went_through


async def log_parked(connection: AsyncConnection, payload: str, bot: Bot) -> None:
    """Its own transaction was rolled back, and a reaction must not run it after all."""
    # Its sender is told even if the update is one that cannot be parsed.
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        update = Update.de_json(json.loads(payload), bot)
        if message := update.effective_message:
            incoming = from_message(message, update.update_id if update.edited_message else None)
            await message_log.record(connection, incoming, incoming.route)


async def _route_unseen(
    ctx: UpdateContext, message: Message, incoming: Incoming, routed: Routed
) -> Routed | None:
    """The log has no earlier text, so this may or may not be a change."""
    chat = await chats.find(ctx.connection, incoming.chat_id)
    if chat is None:
        return None
    # Telegram's dates are whole seconds.
    predates_log = message.date < chat.logged_since.replace(microsecond=0)
    is_soon = (message.edit_date or message.date) - message.date <= UNSEEN_FOR
    if is_soon and not predates_log and not await restores.any_since(ctx.connection, message.date):
        return routed

    routes, command = ctx.runtime.routes, routed.incoming.route
    may_have_run = routes.cannot_run_again(routed.incoming) and not routes.takes_edits(command)
    await message_log.record(ctx.connection, incoming, command, command if may_have_run else None)
    if predates_log or not command.startswith("/"):
        return None
    return Routed(replace(incoming, route=UNSEEN_EDIT))
