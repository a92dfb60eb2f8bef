"""Offering a newcomer the recent "everyone" expenses that they missed."""

from bot.chat.contexts import GroupContext, MemberContext
from bot.features.expenses.views import newcomers as view
from bot.features.people.views import members as member_view
from domain.core.model.events import MemberJoined
from domain.expenses.service import newcomers


async def offer_missed_expenses(ctx: GroupContext, events: list[MemberJoined]) -> None:
    for event in events:
        if missed := await newcomers.missed_by(ctx.tx, event.member):
            ctx.tell(view.offer_to_catch_up(ctx.group_words, ctx.names, event.member, missed))


async def opt_in(ctx: MemberContext, number: int) -> None:
    await newcomers.opt_in(ctx.tx, ctx.actor, number)
    ctx.toast = member_view.you_are_in(ctx.words)


async def catch_up(ctx: MemberContext, member_id: int, first: int, last: int) -> None:
    member = ctx.tapped_member(member_id)
    added_to = (await newcomers.catch_up(ctx.tx, ctx.actor, member.id, first, last)).value
    if others := await newcomers.still_missed_by(ctx.tx, member, first, last):
        ctx.show(view.offer_to_catch_up(ctx.words, ctx.names, member, others))
    else:
        ctx.show(view.caught_up(ctx.words, ctx.names, member, len(added_to)))


async def decline(ctx: MemberContext, member_id: int, first: int, last: int) -> None:
    member = ctx.tapped_member(member_id)
    await newcomers.find_offer(ctx.tx, ctx.actor, member, first, last)
    ctx.show(view.not_caught_up(ctx.words, ctx.names, member))
