"""Offering a newcomer the recent "everyone" expenses that they missed."""

from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import Rejected
from bot.features.expenses.views import newcomers as view
from bot.features.people.views import members as member_view
from domain.core.model.events import MemberJoined
from domain.core.model.members import Member
from domain.expenses.model.expenses import Expense
from domain.expenses.model.refusals import NothingMissed
from domain.expenses.service import expenses, newcomers
from domain.people.service import members


async def offer_missed_expenses(ctx: GroupContext, events: list[MemberJoined]) -> None:
    for event in events:
        if missed := await newcomers.missed_by(ctx.tx, event.member):
            ctx.tell(view.offer_to_catch_up(ctx.group_words, ctx.names, event.member, missed))


async def share_this_one(ctx: MemberContext, number: int) -> None:
    """I'm in, on an expense's card."""
    expense = await expenses.find(ctx.tx, number)
    if not ctx.me.is_active:
        await members.join(ctx.tx, ctx.me)
    if newcomers.has_missed(ctx.tx.roster, ctx.me, expense):
        await newcomers.catch_up(ctx.tx, ctx.actor, ctx.me, [number])
    elif not ctx.tx.events:
        raise NothingMissed(ctx.me.id)
    ctx.toast = member_view.you_are_in(ctx.words)


async def catch_up(ctx: MemberContext, member_id: int, first: int, last: int) -> None:
    member, missed, mine = await _offer(ctx, member_id, first, last)
    await newcomers.catch_up(ctx.tx, ctx.actor, member, [expense.number for expense in mine])
    if others := [expense for expense in missed if expense not in mine]:
        ctx.show(view.offer_to_catch_up(ctx.words, ctx.names, member, others))
    else:
        ctx.show(view.caught_up(ctx.words, ctx.names, member, len(mine)))


async def decline(ctx: MemberContext, member_id: int, first: int, last: int) -> None:
    member, _, _ = await _offer(ctx, member_id, first, last)
    ctx.show(view.not_caught_up(ctx.words, ctx.names, member))


async def _offer(
    ctx: MemberContext, member_id: int, first: int, last: int
) -> tuple[Member, list[Expense], list[Expense]]:
    """The newcomer, what they still miss of the offer, and the part that the tapper may decide."""
    member = ctx.tapped_member(member_id)
    missed = await newcomers.still_missed_by(ctx.tx, member, first, last)
    if not (missed and member.has_joined):
        raise NothingMissed(member.id)
    mine = [expense for expense in missed if ctx.me.id in (member.id, expense.author_id)]
    if not mine:
        raise Rejected(view.catch_up_is_not_yours(ctx.words, ctx.names, member))
    return member, missed, mine
