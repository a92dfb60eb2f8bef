"""The sweep that tells a group, once the bot may speak there again, that messages were lost."""

from bot.conversation.routes import routes
from bot.conversation.runtime import Runtime
from bot.conversation.sweeping import sweep_group
from bot.conversation.turn import Occasion
from bot.delivery import lost_messages
from bot.views import mishaps


@routes.sweep
async def tell_of_lost_messages(runtime: Runtime) -> None:
    async with runtime.engine.connect() as connection:
        group_ids = await lost_messages.groups_to_tell(connection)
    for group_id in group_ids:
        await sweep_group(runtime, group_id, _tell)


async def _tell(occasion: Occasion) -> None:
    if await lost_messages.take(occasion.work.connection, occasion.group.id):
        occasion.tell(mishaps.messages_were_lost(occasion.group_words))
