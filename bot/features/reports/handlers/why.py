"""/why."""

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.features.payments.handlers.terms import other_party
from bot.features.reports.views import why as view
from bot.language.commands.payment import read_payment
from domain.payments.service import balances, plans


async def why(ctx: MemberContext) -> None:
    reading = read_payment(ctx.incoming.typed, ctx.parse_context)
    if reading.everyone:
        raise Rejected(view.one_at_a_time(ctx.words))
    member = await other_party(ctx, reading) if reading.person else None
    await turn_page(ctx, (member or ctx.me).id, 0)


async def turn_page(ctx: MemberContext, member_id: int, page: int) -> None:
    member_id = ctx.tapped_member(member_id).id
    breakdown = await balances.breakdown(ctx.tx, member_id)
    if not breakdown:
        # A refusal is rolled back, so a mistyped @username leaves no member behind.
        raise Rejected(view.nothing_recorded(ctx.words, ctx.names(member_id)))
    standing = await balances.current(ctx.tx)
    plan = await plans.current(ctx.tx, standing, keep=True)
    ctx.show(view.explanation(ctx.words, ctx.group, member_id, breakdown, standing, plan, page))
