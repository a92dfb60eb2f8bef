"""Turning the domain's events into messages, inside the transaction that made them."""

from collections import defaultdict

from bot.chat.contexts import GroupContext


async def announce(ctx: GroupContext) -> None:
    await ctx.tx.react()
    by_type = defaultdict(list)
    for event in ctx.tx.events:
        by_type[type(event)].append(event)
    ctx.tx.events.clear()
    for announcer in ctx.runtime.routes.announcers:
        if events := by_type.get(announcer.event_type):
            await announcer.announce(ctx, events)
