"""The card that asks "are you Gus, our guest?", and its buttons."""

from bot.chat.contexts import GroupContext, MemberContext
from bot.delivery.outbound.screen import Screen
from bot.features.merges import views as view
from bot.features.people.views.absences import with_offer
from domain.expenses.service import sharing
from domain.merges.model import MergeProposal, MergeProposed
from domain.merges.service import members as merges
from domain.payments.service import balances


async def announce_proposed(ctx: GroupContext, events: list[MergeProposed]) -> None:
    for event in events:
        ctx.tell(await _card(ctx, event.proposal))


async def agree(ctx: MemberContext, proposal_id: int) -> None:
    proposal = await merges.find(ctx.tx, proposal_id)
    if not (await merges.agree(ctx.tx, ctx.actor, proposal_id)).value:
        return ctx.show(await _card(ctx, await merges.find(ctx.tx, proposal_id)))
    nets = (await balances.current(ctx.tx)).of(proposal.member_id)
    merged = Screen(view.merged(ctx.words, ctx.names, proposal, nets))
    outdated = await sharing.outdated(ctx.tx, proposal.member_id)
    return ctx.show(with_offer(ctx.words, merged, proposal.member_id, outdated))


async def decline(ctx: MemberContext, proposal_id: int) -> None:
    proposal = await merges.decline(ctx.tx, ctx.actor, proposal_id)
    ctx.show(view.declined(ctx.words, ctx.names, proposal, ctx.me.id))


async def _card(ctx: GroupContext, proposal: MergeProposal) -> Screen:
    stakes = await merges.stakes(ctx.tx, proposal)
    return view.card(ctx.group_words, ctx.names, proposal, stakes.guest_nets, len(stakes.doubled))
