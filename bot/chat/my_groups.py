"""A private chat's way into the speaker's groups, and into no others."""

from bot.chat.contexts import Exchange, Occasion
from bot.chat.entering import open_group
from bot.delivery import chats
from domain.core.model.members import Member
from domain.people.store import memberships


async def groups_of(exchange: Exchange, only: str | None = None) -> list[tuple[Occasion, Member]]:
    """For reading. Their locks are taken in the order of their ids, so none can deadlock.

    `only` is a group's id, as untrusted text.
    """
    connection, user_id = exchange.connection, exchange.speaker.user_id
    mine = []
    for group_id in await memberships.group_ids(connection, user_id):
        chat = await chats.of_group(connection, group_id) if only in (None, str(group_id)) else None
        if chat and chat.is_allowed(exchange.runtime.settings.allowed_chats):
            occasion = await open_group(exchange.runtime, connection, chat)
            if me := occasion.work.roster.with_user_id(user_id):
                mine.append((occasion, me))
    return mine
