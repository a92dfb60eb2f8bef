"""Turning the domain's events into messages, inside the transaction that made them."""

from collections import defaultdict

from bot.chat.contexts import Occasion
from bot.chat.routes import routes


async def announce(occasion: Occasion) -> None:
    by_type = defaultdict(list)
    for event in occasion.work.events:
        by_type[type(event)].append(event)
    occasion.work.events.clear()
    for announcer in routes.announcers:
        if events := by_type.get(announcer.event_type):
            await announcer.announce(occasion, events)
