"""What is left to pay: /settle in a group, a user's overview in private, and all quits."""

from collections.abc import Sequence

from bot.chat.contexts import ChatContext, GroupContext, MemberContext
from bot.chat.groups import groups_of
from bot.chat.interruptions import DeadButton
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen
from bot.features.payments.handlers.buttons import clarifier, guarded
from bot.features.payments.handlers.pay_details import link_to_details
from bot.features.payments.views import plan as view
from bot.features.payments.views.my_balances import GroupSummary, overview
from bot.features.payments.views.refusals import no_longer_due
from bot.language.catalogs import Words
from domain.core.model.actors import Actor
from domain.core.model.events import Event
from domain.payments.model.balances import Balances
from domain.payments.model.plan import Plan
from domain.payments.model.refusals import NoLongerDue
from domain.payments.model.settlements import SettlementChanged, State
from domain.payments.service import balances, plans, reminders
from domain.payments.service.payments import Payment

PLAN = "plan"


async def settle(ctx: MemberContext) -> None:
    current, plan = await balances.show_plan(ctx.tx, ctx.actor)
    if not ctx.sees_all:
        ctx.reply(view.mine(ctx.words, ctx.names, current, plan, ctx.me.id))
        return
    screen = await plan_screen(ctx, ctx.words, current, plan)
    # As a card, it is redrawn once for several quick taps. Its id leaves older plans untouched.
    ctx.reply(screen, subject=Subject(PLAN, ctx.incoming.message_id))


async def turn_page(ctx: MemberContext, page: int) -> None:
    screen = await _screen(ctx, page)
    card = await cards.at_message(ctx.connection, ctx.incoming.chat_id, ctx.incoming.message_id)
    if card and card[1].kind == PLAN:
        ctx.redraw(card[1], lambda _: screen)
    else:
        ctx.show(screen)


async def show_mine(ctx: MemberContext) -> None:
    current, plan = await balances.show_plan(ctx.tx, ctx.actor)
    ctx.toast, ctx.pop_up = view.mine(ctx.words, ctx.names, current, plan, ctx.me.id), True


async def pay_line(
    ctx: MemberContext, payer_id: int, recipient_id: int, code: str, minor: int, page: int
) -> None:
    line = _tapped_payment(ctx, payer_id, recipient_id, code, minor)
    try:
        async with guarded(ctx, State.MARKED_PAID) as attempt:
            await plans.pay_line(ctx.tx, ctx.actor, line, attempt, clarify=clarifier(ctx))
    except NoLongerDue:  # Caught, so that the outdated plan is redrawn.
        ctx.toast, ctx.pop_up = no_longer_due(ctx.words), True
    await turn_page(ctx, page)


async def pay_debt(
    ctx: MemberContext, payer_id: int, recipient_id: int, code: str, minor: int
) -> None:
    debt = _tapped_payment(ctx, payer_id, recipient_id, code, minor)
    async with guarded(ctx, State.MARKED_PAID) as attempt:
        await plans.pay_debt(ctx.tx, ctx.actor, debt, attempt, clarify=clarifier(ctx))


async def after_payments(ctx: GroupContext, events: list[SettlementChanged]) -> None:
    if any(event.clears_both for event in events):
        await tell_if_quits(ctx)


async def tell_if_quits(ctx: GroupContext, _events: Sequence[Event] = ()) -> None:
    if await balances.is_all_quits(ctx.tx):
        ctx.tell(view.everyone_is_quits(ctx.group_words), is_remark=True)


async def my_balances(ctx: ChatContext) -> None:
    await turn_my_page(ctx, 0)


async def turn_my_page(ctx: ChatContext, page: int) -> None:
    summaries = []
    for group_ctx, me in await groups_of(ctx):
        current, tasks = await reminders.own_tasks(group_ctx.tx, Actor(me.id, ctx.incoming.key))
        nets = current.of(me.id)
        # Someone who has left sees a group only while they have a net or a task in it.
        if me.is_active or nets or tasks:
            url = await link_to_details(group_ctx, (t.about_id for t in tasks if t.is_to_pay))
            claims = [
                c
                for c in (*current.claims, *current.line_claims)
                if current.roster.share_wallet(me.id, c.payer_id)
            ]
            group, title = group_ctx.group, group_ctx.chat.title
            summaries.append(GroupSummary(group, title, nets, claims, tasks, url, me.is_insider))
    ctx.show(overview(ctx.words, summaries, page))


async def _screen(ctx: MemberContext, page: int) -> Screen:
    return await plan_screen(ctx, ctx.words, *await balances.show_plan(ctx.tx, ctx.actor), page)


async def plan_screen(
    ctx: GroupContext, words: Words, current: Balances, plan: Plan, page: int = 0
) -> Screen:
    url = await link_to_details(ctx, {line.recipient for each in plan.values() for line in each})
    return view.plan(words, ctx.group, current, plan, page, url)


def _tapped_payment(
    ctx: MemberContext, payer_id: int, recipient_id: int, code: str, minor: int
) -> Payment:
    payer, recipient = ctx.tapped_member(payer_id), ctx.tapped_member(recipient_id)
    if code not in ctx.tx.currencies:
        raise DeadButton
    return Payment(payer.id, recipient.id, ctx.tx.money(minor, code))
