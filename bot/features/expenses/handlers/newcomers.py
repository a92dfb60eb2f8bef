"""Offering a newcomer the recent "everyone" expenses that they missed."""

from bot.chat.contexts import Occasion, Turn
from bot.chat.interruptions import Rejected
from bot.chat.routes import routes
from bot.features.people.views import members as view
from domain.core.model.events import MemberJoined
from domain.core.model.members import Member
from domain.expenses.model.expenses import Expense
from domain.expenses.model.refusals import NothingMissed
from domain.expenses.service import expenses, newcomers
from domain.people.service import members


@routes.announces(MemberJoined, afterwards=True)
async def offer_missed_expenses(occasion: Occasion, events: list[MemberJoined]) -> None:
    for event in events:
        if missed := await newcomers.missed_by(occasion.work, event.member):
            occasion.tell(
                view.offer_to_catch_up(occasion.group_words, occasion.names, event.member, missed)
            )


@routes.tap("share")
async def share_this_one(turn: Turn, number: int) -> None:
    """I'm in, on an expense's card."""
    expense = await expenses.find(turn.work, number)
    if not turn.me.is_active:
        await members.join(turn.work, turn.me)
    if newcomers.has_missed(turn.work.roster, turn.me, expense):
        await newcomers.catch_up(turn.work, turn.act, turn.me, [number])
    elif not turn.work.events:
        raise NothingMissed(turn.me.id)
    turn.toast = view.you_are_in(turn.words)


@routes.tap("catch_up")
async def catch_up(turn: Turn, member_id: int, first: int, last: int) -> None:
    member, missed, mine = await _offer(turn, member_id, first, last)
    await newcomers.catch_up(turn.work, turn.act, member, [expense.number for expense in mine])
    if others := [expense for expense in missed if expense not in mine]:
        turn.show(view.offer_to_catch_up(turn.words, turn.names, member, others))
    else:
        turn.show(view.caught_up(turn.words, turn.names, member, len(mine)))


@routes.tap("no_catch_up")
async def decline(turn: Turn, member_id: int, first: int, last: int) -> None:
    member, _, _ = await _offer(turn, member_id, first, last)
    turn.show(view.not_caught_up(turn.words, turn.names, member))


async def _offer(
    turn: Turn, member_id: int, first: int, last: int
) -> tuple[Member, list[Expense], list[Expense]]:
    """The newcomer, what they still miss of the offer, and the part that the tapper may decide."""
    member = turn.tapped_member(member_id)
    missed = await newcomers.still_missed_by(turn.work, member, first, last)
    if not (missed and member.has_joined):
        raise NothingMissed(member.id)
    mine = [expense for expense in missed if turn.me.id in (member.id, expense.author_id)]
    if not mine:
        raise Rejected(view.catch_up_is_not_yours(turn.words, turn.names, member))
    return member, missed, mine
