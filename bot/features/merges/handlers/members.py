"""`/guest Gus = @gus_k`, and "are you Gus?"."""

from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import Rejected
from bot.delivery.outbound.screen import Screen
from bot.features.merges import views as view
from bot.features.people.views.absences import with_offer
from bot.language.commands.people import read_people
from bot.language.text.typed import Typed
from domain.core.model.members import Member, Person
from domain.core.model.text import folded
from domain.expenses.service import sharing
from domain.merges.model import Proposal
from domain.merges.service import members as merges
from domain.payments.service import balances
from domain.people.model.members import NamesakeJoined
from domain.people.service import members


async def propose_merge(ctx: MemberContext, guests_name: Typed, members_name: Typed) -> None:
    guest = guest_called(ctx, guests_name)
    member = await members.identify(ctx.tx, _one_person(ctx, members_name))
    ctx.reply(await _card(ctx, await merges.propose(ctx.tx, guest, member, on_joining=False)))


async def ask_namesake(ctx: GroupContext, events: list[NamesakeJoined]) -> None:
    for event in events:
        for guest in event.guests:
            proposal = await merges.propose(ctx.tx, guest, event.member, on_joining=True)
            ctx.tell(await _card(ctx, proposal))


async def agree(ctx: MemberContext, proposal_id: int) -> None:
    proposal = await merges.find(ctx.tx, proposal_id)
    if waiting := await merges.agree(ctx.tx, ctx.actor, proposal, ctx.me):
        ctx.show(await _card(ctx, waiting))
    else:
        nets = (await balances.current(ctx.tx)).of(proposal.member_id)
        merged = Screen(view.merged(ctx.words, ctx.names, proposal, nets))
        outdated = await sharing.outdated(ctx.tx, proposal.member_id)
        ctx.show(with_offer(ctx.words, merged, proposal.member_id, outdated))


async def decline(ctx: MemberContext, proposal_id: int) -> None:
    proposal = await merges.find(ctx.tx, proposal_id)
    await merges.decline(ctx.tx, proposal, ctx.me)
    ctx.show(view.declined(ctx.words, ctx.names, proposal, ctx.me.id))


async def _card(ctx: GroupContext, proposal: Proposal) -> Screen:
    stakes = await merges.stakes(ctx.tx, proposal)
    return view.card(ctx.group_words, ctx.names, proposal, stakes.guest_nets, len(stakes.doubled))


def guest_called(ctx: MemberContext, typed: Typed) -> Member:
    """The member often has the same name, which on this side can only mean the guest."""
    guests = (member for member in ctx.tx.roster if member.is_guest and member.has_joined)
    exact = next((guest for guest in guests if folded(guest.name) == folded(typed.text)), None)
    guest = exact or _one_person(ctx, typed)
    if not isinstance(guest, Member):
        raise Rejected(view.usage(ctx.words))
    return guest


def _one_person(ctx: MemberContext, typed: Typed) -> Person:
    people = read_people(typed, ctx.parse_context)
    if len(people) != 1:
        raise Rejected(view.usage(ctx.words))
    return people[0]
