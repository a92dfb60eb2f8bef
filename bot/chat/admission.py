"""Which chat an update belongs to, and whether the bot serves that chat at all."""

import telegram

from bot.chat import registration, upgrading
from bot.chat.contexts import UpdateContext
from bot.chat.views import error_messages
from bot.delivery import chats
from bot.delivery.chats import Chat
from bot.delivery.outbound import outbox
from bot.delivery.outbound.messages import OutboxMessage
from bot.language.catalogs import words_in
from bot.language.text.vocabulary import ENGLISH


async def admit(ctx: UpdateContext, seen: telegram.Chat, user_id: int | None) -> Chat | None:
    """The chat, started if it is new. None for a stranger's, of which nothing is stored."""
    connection = ctx.connection
    # The claim has read the chat already, which saves a round trip.
    chat = ctx.claimed.chat
    if not chat or chat.id != seen.id or chat.upgraded_to:
        chat = await chats.find(connection, seen.id)
    is_new_supergroup = chat is None and seen.type == seen.SUPERGROUP
    if is_new_supergroup and (old_id := await upgrading.earlier_id(ctx, seen, user_id)):
        await upgrading.follow(ctx, old_id, seen)
        chat = await chats.find(connection, seen.id)

    if chat and chat.group_id:
        return chat if is_allowed(ctx, chat) else None
    allowed = ctx.runtime.settings.allowed_chats
    is_stranger = bool(allowed) and seen.id not in allowed
    if is_stranger and seen.type == seen.PRIVATE:
        is_stranger = not await chats.is_known_in(connection, seen.id, allowed)
    return None if is_stranger else chat or await registration.register_chat(connection, seen)


def is_allowed(ctx: UpdateContext, chat: Chat) -> bool:
    return chat.is_allowed(ctx.runtime.settings.allowed_chats)


async def turn_away(ctx: UpdateContext, chat_id: int) -> None:
    """At most one such message waits for a chat, so that strangers cannot fill the outbox."""
    _ = words_in(ENGLISH)
    if not await outbox.backlog(ctx.connection, chat_id, chat_id):
        text = (
            error_messages.not_allowed_here(_, chat_id)
            if chat_id < 0
            else error_messages.not_allowed_in_private(_)
        )
        await outbox.queue(
            ctx.connection, chat_id, OutboxMessage(text), cause=outbox.Cause(chat_id)
        )
