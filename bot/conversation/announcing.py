"""Turning the domain's events into messages, inside the transaction that made them."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog

from bot.conversation.entering import open_group
from bot.conversation.routes import routes
from bot.conversation.runtime import Runtime
from bot.conversation.turn import Occasion
from bot.delivery import chats

log = structlog.get_logger()


async def announce(occasion: Occasion) -> None:
    by_type = defaultdict(list)
    for event in occasion.work.events:
        by_type[type(event)].append(event)
    occasion.work.events.clear()
    for announcer in routes.announcers:
        if events := by_type.get(announcer.event_type):
            await announcer.announce(occasion, events)


@asynccontextmanager
async def occasion_in(
    runtime: Runtime, group_id: int, *, exclusive: bool = False
) -> AsyncIterator[Occasion]:
    """A transaction of a sweep. A failure is logged, so that one group holds up no other."""
    async with runtime.engine.begin() as connection:
        # A group may have been adopted since the sweep found it. Nothing in it is due by now.
        chat = await chats.of_group(connection, group_id) or await chats.of_adopted(
            connection, group_id
        )
        assert chat is not None, "every group has a chat"
        occasion = await open_group(runtime, connection, chat, exclusive=exclusive)
        try:
            yield occasion
            await announce(occasion)
            if not chat.is_allowed(runtime.settings.allowed_chats):
                occasion.mail.posted.clear()
            await occasion.mail.flush(connection, occasion.group_words)
        except Exception:
            log.exception("a sweep failed in one group", group_id=group_id)
            await connection.rollback()
    runtime.outbox_bell.ring()
