"""The sweep that forgets old updates, drafts, and sends that count towards no limit any more."""

from bot.chat import drafts, recent_changes
from bot.chat.runtime import Runtime
from bot.delivery.inbound import inbox
from bot.delivery.outbound import pacing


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
