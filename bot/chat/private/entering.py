"""Opening a group for something that a member has said or tapped in private."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from bot.chat import message_log, registration
from bot.chat.contexts import ChatContext, GroupContext, MemberContext
from bot.chat.groups import announce, run_in_group
from bot.chat.private import access, sharing
from bot.delivery.chats import Chat
from domain.core.service.runner import savepoint

Value = TypeVar("Value")
Handle = Callable[[MemberContext], Awaitable[Value]]


async def enter(private_ctx: ChatContext, chat: Chat, handle: Handle[Value]) -> Value:
    """Call `handle` in the group of `chat`, which must know the speaker, and queue what it says."""
    runtime, connection = private_ctx.runtime, private_ctx.connection
    roll_back = await savepoint(connection, "outside_the_group")
    try:
        return await run_in_group(runtime, connection, chat, partial(_run, private_ctx, handle))
    except sharing.GroupLanguageNeeded:
        await roll_back()
    work = partial(_run, private_ctx, handle, in_group_language=True)
    return await run_in_group(runtime, connection, chat, work)


async def _run(
    private_ctx: ChatContext,
    handle: Handle[Value],
    group_ctx: GroupContext,
    *,
    in_group_language: bool = False,
) -> Value:
    me = await registration.register_speaker(group_ctx, private_ctx.speaker)
    ctx = MemberContext(**vars(private_ctx) | vars(group_ctx))
    ctx.incoming, ctx.in_group_language = ctx.incoming.by_member(me.id), in_group_language
    await access.check_with_telegram(ctx)
    # That they have left is news for the group, and no answer to what they said.
    await announce(group_ctx)
    ctx.tx.changed_by.clear()

    since = len(ctx.mail.posted)
    value = await handle(ctx)
    await announce(ctx)
    await sharing.share(ctx, since)
    if ctx.incoming.is_message:
        await message_log.record_group(ctx.connection, ctx.incoming, ctx.group.id)
    return value
