"""Someone who joins the group late gets a line, and one message at most."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bot.chat.contexts import GroupContext, MemberContext
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen
from bot.delivery.outbound.screen import lines as joined
from bot.features.collections.views import messages as view
from bot.features.expenses.handlers.sharers import is_offer_to_catch_up
from domain.collections.service import checklists, collections, lines
from domain.core.model.events import MemberJoined
from domain.core.model.members import Member

_JOINING_ROUTES = ("/join", "join")


async def add_lines(ctx: GroupContext, events: list[MemberJoined]) -> None:
    """They are told in the answer to their joining, so that it takes no message of its own."""
    if not (isinstance(ctx, MemberContext) and ctx.group.has_collections):
        return
    news = []
    for member in (event.member for event in events if _is_on_purpose(ctx, event.member)):
        for checklist in await collections.add_missed_lines(ctx.tx, ctx.actor, member.id):
            asked = {member.id: checklist.collection.each}
            news.append(
                view.has_a_line(ctx.words, ctx.names, checklist)
                if member.id == ctx.me.id
                else view.lines_changed(ctx.words, ctx.names, checklist, asked)
            )
    if news and ctx.tapped_message_id:
        ctx.toast, ctx.pop_up = joined(ctx.toast, *news), True
    elif news and ctx.mail.posted:
        _extend_posted(ctx, lambda answer: replace(answer, text=joined(answer.text, *news)))


async def answer_once(ctx: GroupContext, _events: list[MemberJoined]) -> None:
    """While a list is under way, an offer to the joiner is part of the answer to their joining."""
    if not (isinstance(ctx, MemberContext) and ctx.group.has_collections) or ctx.is_private:
        return
    posted, unfinished = ctx.mail.posted, await checklists.unfinished(ctx.tx)
    if not (posted and unfinished):
        return
    for checklist in unfinished:
        await lines.note_joiner(ctx.tx, ctx.actor, checklist)
    catch_up = next((each for each in posted if is_offer_to_catch_up(each.screen)), None)
    # A draft that is saved turns into its expense's card.
    saved = next(filter(_is_expense, ctx.mail.redraws), None)
    if catch_up and _is_expense(posted[0].subject):
        posted.remove(catch_up)
        _extend_posted(ctx, partial(_with_offer, catch_up.screen))
    elif catch_up and saved and ctx.tapped_message_id and ctx.incoming.is_message:
        posted.remove(catch_up)
        draw = ctx.mail.redraws[saved]
        ctx.mail.redraws[saved] = lambda _: _with_offer(catch_up.screen, draw(_))


def _is_on_purpose(ctx: MemberContext, member: Member) -> bool:
    """By /join, a tap or an expense of their own, unlike being named in someone else's."""
    subjects = *(posted.subject for posted in ctx.mail.posted), *ctx.mail.redraws
    is_own_expense = member.id == ctx.me.id and any(map(_is_expense, subjects))
    return is_own_expense or ctx.incoming.route in _JOINING_ROUTES


def _is_expense(subject: Subject | None) -> bool:
    return subject is not None and subject.kind == "expense"


def _with_offer(offer: Screen, answer: Screen) -> Screen:
    text = joined(answer.text, offer.text)
    return replace(answer, text=text, buttons=[*answer.buttons, *offer.buttons])


def _extend_posted(ctx: MemberContext, extend: Callable[[Screen], Screen]) -> None:
    """The answer then goes out whole, since its brief form would leave the addition out."""
    answer = ctx.mail.posted[0]
    ctx.mail.posted[0] = replace(answer, screen=extend(answer.screen), joins=False)
