"""Adding a newcomer to the expenses that they missed."""

from collections.abc import Sequence
from functools import partial
from typing import TypeGuard

from markupsafe import Markup

from bot.chat import shared_notices
from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import DeadButton
from bot.chat.shared_notices import Notice
from bot.delivery.outbound.screen import Screen, lines
from bot.features.expenses.views import sharers as view
from bot.features.people.views import members as member_view
from domain.core.model.events import MemberJoined
from domain.core.model.members import Member
from domain.expenses.model.expenses import Expense
from domain.expenses.service import sharers

_OFFER = "catch up"


async def offer_missed_expenses(ctx: GroupContext, events: list[MemberJoined]) -> None:
    newcomers, missed = await sharers.missed_by(ctx.tx, [event.member for event in events])
    if not newcomers:
        return
    if has_tapped_to_join(ctx, newcomers):
        await _offer_to_tapper(ctx, missed)
        return
    ids = [each.id for each in newcomers]
    offer = view.offer_to_catch_up(ctx.group_words, ctx.names, newcomers, missed)
    topic = _topic_of_all(ids[0], ids[-1])
    await shared_notices.tell(ctx, topic, ids, lambda _: offer, may_join=False, is_remark=True)


def _topic_of_all(first_id: int, last_id: int) -> str:
    """A button has room for only two ids, by which its notice is found."""
    return f"{_OFFER}:{first_id}:{last_id}"


def has_tapped_to_join(ctx: GroupContext, newcomers: Sequence[Member]) -> TypeGuard[MemberContext]:
    """As by I'm in, which a whole group taps within minutes."""
    if not isinstance(ctx, MemberContext) or ctx.incoming.is_message:
        return False
    return [each.id for each in newcomers] == [ctx.me.id]


async def _offer_to_tapper(ctx: MemberContext, missed: Sequence[Expense]) -> None:
    topic = f"{_OFFER} {missed[0].number} {missed[-1].number}"
    draw = partial(view.offer_to_each, ctx.group_words, ctx.names, missed=missed)
    if not await shared_notices.tell(ctx, topic, [ctx.me.id], draw, is_remark=True):
        ctx.toast, ctx.pop_up = lines(ctx.toast, view.see_the_offer(ctx.words)), True


async def opt_in(ctx: MemberContext, number: int) -> None:
    await sharers.opt_in(ctx.tx, ctx.actor, number)
    ctx.toast = member_view.you_are_in(ctx.words)


async def catch_up(ctx: MemberContext, member_id: int, first: int, last: int) -> None:
    await catch_up_all(ctx, member_id, member_id, first, last)


async def decline_catch_up(ctx: MemberContext, member_id: int, first: int, last: int) -> None:
    await decline_for_all(ctx, member_id, member_id, first, last)


async def catch_up_tapper(ctx: MemberContext, first: int, last: int) -> None:
    await catch_up(ctx, ctx.me.id, first, last)


async def decline_for_tapper(ctx: MemberContext, first: int, last: int) -> None:
    await decline_catch_up(ctx, ctx.me.id, first, last)


async def catch_up_all(
    ctx: MemberContext, first_id: int, last_id: int, first: int, last: int
) -> None:
    member_ids = await _offered_ids(ctx, first_id, last_id)
    newcomers = sharers.newcomers_of(ctx.tx, member_ids)
    added_to = await sharers.catch_up(ctx.tx, ctx.actor, member_ids, first, last)
    offer = None
    if others := await sharers.still_missed_by(ctx.tx, newcomers, first, last):
        offer = view.offer_to_catch_up(ctx.words, ctx.names, newcomers, others)
    outcome = view.caught_up(ctx.words, ctx.names, newcomers, len(added_to.value))
    await _show_outcome(ctx, newcomers, outcome, offer)


async def decline_for_all(
    ctx: MemberContext, first_id: int, last_id: int, first: int, last: int
) -> None:
    member_ids = await _offered_ids(ctx, first_id, last_id)
    newcomers = sharers.newcomers_of(ctx.tx, member_ids)
    await sharers.find_offer(ctx.tx, ctx.actor, member_ids, first, last)
    await _show_outcome(ctx, newcomers, view.not_caught_up(ctx.words, ctx.names, newcomers))


async def _show_outcome(
    ctx: MemberContext, newcomers: Sequence[Member], outcome: Markup, rest: Screen | None = None
) -> None:
    """`rest` is what is still on offer."""
    if notice := await shared_notices.tapped(ctx, _OFFER):
        ctx.toast = outcome
        await _close_for(ctx, notice, newcomers, rest or Screen(outcome, removes=True))
    else:
        ctx.show(rest or outcome)


async def _close_for(
    ctx: MemberContext, offer: Notice, answered: Sequence[Member], closing: Screen
) -> None:
    """A shared offer stays for those who have yet to answer it."""
    _, *numbers = offer.topic.removeprefix(_OFFER).split(" ")
    roster, answered_ids = ctx.tx.roster, {each.id for each in answered}
    waiting = [each for each in map(roster.successor, offer.member_ids) if each.is_active]
    ids = [each.id for each in waiting if each.id not in answered_ids]
    if ids and numbers:
        missed = await sharers.still_missed_by(ctx.tx, [roster[i] for i in ids], *map(int, numbers))
        closing = view.offer_to_each(ctx.words, ctx.names, ids, missed) if missed else closing
    await shared_notices.redraw(ctx, offer, ids if numbers else offer.member_ids, closing)


async def _offered_ids(ctx: MemberContext, first_id: int, last_id: int) -> list[int]:
    if first_id == last_id:
        return [ctx.tapped_member(first_id).id]
    if not (ids := await shared_notices.members_of(ctx, _topic_of_all(first_id, last_id))):
        raise DeadButton
    return ids
