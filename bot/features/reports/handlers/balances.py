"""/balance and /why."""

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.features.conversions.rate_service import refresh_rates
from bot.features.payments.handlers.payments import other_party
from bot.features.reports.views import balances as view
from bot.features.reports.views import why as why_view
from bot.language.commands.payment import read_payment
from domain.conversions import service as conversions
from domain.payments.service import balances
from domain.reports import service as reports


async def balance(ctx: MemberContext) -> None:
    await turn_page(ctx, 0)


async def turn_page(ctx: MemberContext, page: int) -> None:
    standing, own = await balances.current(ctx.tx), ctx.group.currency
    foreign = [currency.code for currency in standing.nets if currency != own]
    known = {}
    if own and foreign:
        await refresh_rates(ctx, foreign, own.code)
        known = await conversions.known_rates(ctx.tx, foreign, own.code)
    ctx.show(view.nets(ctx.words, ctx.group, standing, known, page))


async def why(ctx: MemberContext) -> None:
    reading = read_payment(ctx.incoming.typed, ctx.parse_context)
    if reading.everyone:
        raise Rejected(why_view.one_at_a_time(ctx.words))
    member = await other_party(ctx, reading) if reading.person else None
    await turn_why_page(ctx, (member or ctx.me).id, 0)


async def turn_why_page(ctx: MemberContext, member_id: int, page: int) -> None:
    member_id = ctx.tapped_member(member_id).id
    breakdown = await reports.breakdown(ctx.tx, member_id)
    if not breakdown:
        # A refusal is rolled back, so a mistyped @username leaves no member behind.
        raise Rejected(why_view.nothing_recorded(ctx.words, ctx.names(member_id)))
    standing, plan = await balances.show_plan(ctx.tx, ctx.actor)
    ctx.show(why_view.explanation(ctx.words, ctx.group, member_id, breakdown, standing, plan, page))
