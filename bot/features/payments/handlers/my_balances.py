"""/balance in a private chat."""

from bot.chat.contexts import ChatContext
from bot.chat.my_groups import groups_of
from bot.features.payments.handlers.pay_details import link_to_details
from bot.features.payments.views.my_balances import Stake, overview
from domain.payments.model.reminders import tasks_of
from domain.payments.service import balances, plans


async def my_balances(ctx: ChatContext) -> None:
    await turn_page(ctx, 0)


async def turn_page(ctx: ChatContext, page: int) -> None:
    stakes = []
    for group_ctx, me in await groups_of(ctx):
        standing = await balances.current(group_ctx.tx)
        nets = standing.of(me.id)
        plan = await plans.current(group_ctx.tx, standing, keep=True) if nets else {}
        tasks = tasks_of(me.id, standing, plan)
        # Someone who has left sees a group only while they have a stake in it.
        if me.is_active or nets or tasks:
            url = await link_to_details(group_ctx, (t.about_id for t in tasks if t.is_to_pay))
            claims = [c for c in (*standing.on_hold, *standing.unconfirmed) if c.payer_id == me.id]
            stakes.append(Stake(group_ctx.group, group_ctx.chat.title, nets, claims, tasks, url))
    ctx.show(overview(ctx.words, stakes, page))
