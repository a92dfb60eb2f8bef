"""The sweep that tells a group, once the bot may speak there again, that messages were lost."""

from bot.chat.contexts import GroupContext
from bot.chat.runtime import Runtime
from bot.chat.sweeps import sweep_group
from bot.chat.views import error_messages
from bot.delivery.outbound import lost_messages


async def tell_of_lost_messages(runtime: Runtime) -> None:
    async with runtime.engine.connect() as connection:
        group_ids = await lost_messages.groups_to_tell(connection)
    for group_id in group_ids:
        await sweep_group(runtime, group_id, _tell)


async def _tell(ctx: GroupContext) -> None:
    if await lost_messages.take(ctx.tx.connection, ctx.group.id):
        ctx.tell(error_messages.messages_were_lost(ctx.group_words))
