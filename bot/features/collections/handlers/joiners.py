"""Someone who joins the group late gets a line, and is told so."""

from bot.chat.contexts import GroupContext, MemberContext
from bot.delivery.outbound.screen import lines as joined
from bot.features.collections.views import messages as view
from domain.collections.service import collections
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
        # In private, the group hears only of lines that are not the speaker's own.
        is_aside = all(event.member.id == ctx.me.id for event in events)
        ctx.reply(joined(*news), is_aside=is_aside, is_remark=True)


def _is_on_purpose(ctx: MemberContext, member: Member) -> bool:
    """By /join, a tap or an expense of their own, unlike being named in someone else's."""
    subjects = *(posted.subject for posted in ctx.mail.posted), *ctx.mail.redraws
    is_own_expense = member.id == ctx.me.id and any(s and s.kind == "expense" for s in subjects)
    return is_own_expense or ctx.incoming.route in _JOINING_ROUTES
