"""/balance in a private chat."""

from bot.chat.contexts import ChatContext
from bot.chat.my_groups import groups_of
from bot.features.payments.handlers.pay_details import link_to_details
from bot.features.payments.views.my_balances import GroupSummary, overview
from domain.core.model.actors import Actor
from domain.payments.service import reminders


async def my_balances(ctx: ChatContext) -> None:
    await turn_page(ctx, 0)


async def turn_page(ctx: ChatContext, page: int) -> None:
    summaries = []
    for group_ctx, me in await groups_of(ctx):
        current, tasks = await reminders.own_tasks(group_ctx.tx, Actor(me.id, ctx.incoming.key))
        nets = current.of(me.id)
        # Someone who has left sees a group only while they have a net or a task in it.
        if me.is_active or nets or tasks:
            url = await link_to_details(group_ctx, (t.about_id for t in tasks if t.is_to_pay))
            claims = [c for c in (*current.on_hold, *current.unconfirmed) if c.payer_id == me.id]
            summaries.append(
                GroupSummary(group_ctx.group, group_ctx.chat.title, nets, claims, tasks, url)
            )
    ctx.show(overview(ctx.words, summaries, page))
