"""`/guest Gus = @gus_k`, and "are you Gus?"."""

from bot.chat.contexts import Occasion, Turn
from bot.chat.interruptions import Rejected
from bot.chat.routes import routes
from bot.chat.views.screen import Screen
from bot.features.merges import views as view
from bot.features.people.views.absences import with_offer
from bot.language.commands.people import read_people
from bot.language.text.typed import Typed
from domain.core.model.members import Member, Person
from domain.core.model.text import folded
from domain.expenses.service import sharing
from domain.merges.model import NamesakeJoined, Proposal
from domain.merges.service import members as merges
from domain.payments.service import balances
from domain.people.service import members


async def propose_merge(turn: Turn, guests_name: Typed, members_name: Typed) -> None:
    guest = guest_called(turn, guests_name)
    member = await members.identify(turn.work, _one_person(turn, members_name))
    turn.reply(await _card(turn, await merges.propose(turn.work, guest, member, on_joining=False)))


@routes.announces(NamesakeJoined, afterwards=True)
async def ask_namesake(occasion: Occasion, events: list[NamesakeJoined]) -> None:
    for event in events:
        for guest in event.guests:
            proposal = await merges.propose(occasion.work, guest, event.member, on_joining=True)
            occasion.tell(await _card(occasion, proposal))


@routes.tap("merge", exclusive=True)
async def agree(turn: Turn, proposal_id: int) -> None:
    proposal = await merges.find(turn.work, proposal_id)
    if waiting := await merges.agree(turn.work, turn.act, proposal, turn.me):
        turn.show(await _card(turn, waiting))
    else:
        nets = (await balances.current(turn.work)).of(proposal.member_id)
        merged = Screen(view.merged(turn.words, turn.names, proposal, nets))
        outdated = await sharing.outdated(turn.work, proposal.member_id)
        turn.show(with_offer(turn.words, merged, proposal.member_id, outdated))


@routes.tap("no_merge", exclusive=True)
async def decline(turn: Turn, proposal_id: int) -> None:
    proposal = await merges.find(turn.work, proposal_id)
    await merges.decline(turn.work, proposal, turn.me)
    turn.show(view.declined(turn.words, turn.names, proposal, turn.me.id))


async def _card(occasion: Occasion, proposal: Proposal) -> Screen:
    stakes = await merges.stakes(occasion.work, proposal)
    return view.card(
        occasion.group_words, occasion.names, proposal, stakes.guest_nets, len(stakes.doubled)
    )


def guest_called(turn: Turn, typed: Typed) -> Member:
    """The member often has the same name, which on this side can only mean the guest."""
    guests = (member for member in turn.work.roster if member.is_guest and member.has_joined)
    exact = next((guest for guest in guests if folded(guest.name) == folded(typed.text)), None)
    guest = exact or _one_person(turn, typed)
    if not isinstance(guest, Member):
        raise Rejected(view.usage(turn.words))
    return guest


def _one_person(turn: Turn, typed: Typed) -> Person:
    people = read_people(typed, turn.context)
    if len(people) != 1:
        raise Rejected(view.usage(turn.words))
    return people[0]
