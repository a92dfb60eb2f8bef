"""Running work in a group, and turning its events into messages in the same transaction."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.chat import hints
from bot.chat.contexts import ChatContext, GroupContext
from bot.chat.runtime import Runtime
from bot.chat.views.private import heading
from bot.delivery import chats
from bot.delivery.chats import Chat
from bot.delivery.outbound.mail import Mail
from domain.core.model.members import Member
from domain.core.service.runner import GroupUnavailable
from domain.core.service.transaction import GroupTransaction
from domain.people.service import membership

Value = TypeVar("Value")


async def run_in_group(
    runtime: Runtime,
    connection: AsyncConnection,
    where: Chat | int,
    work: Callable[[GroupContext], Awaitable[Value]],
    *,
    exclusive: bool = False,
    wait: bool = True,
) -> Value:
    """Run `work` through the runner, and queue its messages and those of its events.

    `where` is the group's chat, or else the group's id, whose chat is then read under the lock.
    """
    ctx: GroupContext

    async def start(tx: GroupTransaction) -> Value:
        nonlocal ctx
        chat = where if isinstance(where, Chat) else await _chat_of(connection, where)
        kinds = runtime.routes.replied_kinds
        mail = Mail(tx.group_id, heading=heading(chat.title), replied_kinds=kinds)
        ctx = GroupContext(runtime=runtime, mail=mail, tx=tx, chat=chat)
        return await work(ctx)

    async def finish(_: GroupTransaction) -> None:
        await announce(ctx)
        if not ctx.chat.is_allowed(runtime.settings.allowed_chats):
            ctx.mail.posted.clear()
        ctx.mail.outsiders = {m.user_id for m in ctx.tx.roster if m.user_id and not m.is_insider}
        await hints.add_new(connection, ctx.mail)
        await ctx.mail.flush(connection, ctx.group_words)

    group_id = where.group_id if isinstance(where, Chat) else where
    assert group_id is not None
    return await runtime.runner.run(
        connection, group_id, start, finish, exclusive=exclusive, wait=wait
    )


async def announce(ctx: GroupContext) -> None:
    """Hand the events so far to the announcers, and then any that those emit."""
    tx = ctx.tx
    while tx.events:
        await tx.react()
        events, tx.events = tx.events, []
        for announcer in ctx.runtime.routes.announcers:
            if of_its_type := [event for event in events if type(event) is announcer.event_type]:
                await announcer.announce(ctx, of_its_type)


async def _chat_of(connection: AsyncConnection, group_id: int) -> Chat:
    # The group may have been adopted by an older one since the caller found it.
    chat = await chats.of_group(connection, group_id) or await chats.of_adopted(
        connection, group_id
    )
    if chat is None:
        raise GroupUnavailable
    return chat


async def groups_of(ctx: ChatContext, only: str | None = None) -> list[tuple[GroupContext, Member]]:
    """The speaker's groups, for reading. They are locked in order of id, to avoid deadlocks.

    `only` is a group's id, as untrusted text.
    """
    connection, user_id = ctx.connection, ctx.speaker.user_id
    mine = []
    for group_id in await membership.group_ids(connection, user_id):
        chat = await chats.of_group(connection, group_id) if only in (None, str(group_id)) else None
        if chat and chat.is_allowed(ctx.runtime.settings.allowed_chats):
            tx = await ctx.runtime.runner.open(connection, group_id)
            if me := tx.roster.with_user_id(user_id):
                group_ctx = GroupContext(runtime=ctx.runtime, mail=Mail(group_id), tx=tx, chat=chat)
                mine.append((group_ctx, me))
    return mine
