"""After a restore: each group is told what is lost, and what waits for someone is drawn again."""

from datetime import timedelta

from bot.chat.contexts import ChatContext, GroupContext
from bot.chat.interruptions import Rejected
from bot.chat.runtime import Runtime
from bot.chat.sweeps import sweep_group
from bot.chat.views.restores import notice, replied_to_outdated
from bot.database import restores
from domain.core.model.events import BooksRestored

# A backup that is restored this soon is a move to another server, and not a recovery.
QUICK_MOVE = timedelta(minutes=1)


async def refuse_reply(ctx: ChatContext) -> None:
    raise Rejected(replied_to_outdated(ctx.words))


async def tell_of_restore(runtime: Runtime) -> None:
    async with runtime.engine.connect() as connection:
        group_ids = await restores.groups_to_tell(connection)
    for group_id in group_ids:
        await sweep_group(runtime, group_id, _tell)


async def _tell(ctx: GroupContext) -> None:
    tx = ctx.tx
    if lost_since := await restores.take_notice(tx.connection, tx.group_id):
        tx.events.append(BooksRestored())
        if tx.now - lost_since > QUICK_MOVE:
            ctx.tell(notice(ctx.group_words, ctx.group, lost_since))
