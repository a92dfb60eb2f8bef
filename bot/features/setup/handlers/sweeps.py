"""The sweeps that delete old rows, and that tell a group of lost messages or a restore."""

from datetime import timedelta

from bot.chat import drafts, recent_changes
from bot.chat.contexts import GroupContext
from bot.chat.runtime import Runtime
from bot.chat.sweeps import sweep_groups
from bot.chat.views import error_messages
from bot.chat.views.outdated import restore_notice
from bot.database import restores
from bot.delivery import chats
from bot.delivery.inbound import inbox
from bot.delivery.outbound import pacing
from domain.core.model.events import BooksRestored

# A backup that is restored this soon is a move to another server, and not a recovery.
QUICK_MOVE = timedelta(minutes=1)


async def forget_old_rows(runtime: Runtime) -> None:
    """It may have to wait for rows that an erasure is deleting."""
    for forget_old in (
        inbox.forget_old,
        drafts.forget_old,
        recent_changes.forget_old,
        pacing.forget_old,
    ):
        async with runtime.engine.begin() as connection:
            await forget_old(connection)


async def tell_of_lost_messages(runtime: Runtime) -> None:
    """Once the bot may speak in the chat again."""
    await sweep_groups(runtime, chats.groups_with_lost_messages, _tell_of_lost_messages)


async def _tell_of_lost_messages(ctx: GroupContext) -> None:
    if await chats.clear_lost_messages(ctx.tx.connection, ctx.group.id):
        ctx.tell(error_messages.messages_were_lost(ctx.group_words))


async def tell_of_restore(runtime: Runtime) -> None:
    await sweep_groups(runtime, restores.groups_to_tell, _tell_of_restore)


async def _tell_of_restore(ctx: GroupContext) -> None:
    tx = ctx.tx
    if lost_since := await restores.take_notice(tx.connection, tx.group_id):
        tx.events.append(BooksRestored())
        if tx.now - lost_since > QUICK_MOVE:
            ctx.tell(restore_notice(ctx.group_words, ctx.group, lost_since))
