"""A private chat's way into the speaker's groups, and into no others."""

from bot.chat.contexts import ChatContext, GroupContext
from bot.chat.entering import open_group
from bot.delivery import chats
from domain.core.model.members import Member
from domain.people.service import membership


async def groups_of(ctx: ChatContext, only: str | None = None) -> list[tuple[GroupContext, Member]]:
    """For reading. Their locks are taken in the order of their ids, so none can deadlock.

    `only` is a group's id, as untrusted text.
    """
    connection, user_id = ctx.connection, ctx.speaker.user_id
    mine = []
    for group_id in await membership.group_ids(connection, user_id):
        chat = await chats.of_group(connection, group_id) if only in (None, str(group_id)) else None
        if chat and chat.is_allowed(ctx.runtime.settings.allowed_chats):
            group_ctx = await open_group(ctx.runtime, connection, chat)
            if me := group_ctx.tx.roster.with_user_id(user_id):
                mine.append((group_ctx, me))
    return mine
