"""The group's silent message about expenses that were added in private."""

from collections.abc import Sequence

from bot.chat.contexts import GroupContext, MemberContext
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.features.expenses.views import lists
from bot.features.expenses.views.card import keeper_to_call
from domain.expenses.model.expenses import Expense
from domain.expenses.service import digests
from domain.expenses.service.digests import Digest

KIND = "digest"


async def list_in_group(ctx: MemberContext, added: Sequence[Expense]) -> None:
    joined = await digests.still_open(ctx.tx)
    # A redraw would not notify the pot's keeper.
    calls_keeper = any(keeper_to_call(expense, ctx.me.id) for expense in added)
    if joined and (calls_keeper or not await _is_in_this_chat(ctx, joined)):
        joined = []
    for digest in await digests.extend(ctx.tx, ctx.actor, joined, added):
        if digest[0] in joined:
            _redraw(ctx, digest)
        else:
            screen = lists.digest(ctx.group_words, ctx.names, digest)
            ctx.tell(screen, subject=_subject_of(digest))


async def redraw_lines(ctx: GroupContext, changed: Sequence[Expense]) -> None:
    for digest in await digests.holding(ctx.tx, changed):
        _redraw(ctx, digest)


async def _is_in_this_chat(ctx: MemberContext, digest: Digest) -> bool:
    """After an upgrade to a supergroup, it may be in the old one."""
    known = await cards.of_subjects(ctx.connection, ctx.group.id, [_subject_of(digest)])
    return any(card.chat_id == ctx.chat.id for card in known)


def _redraw(ctx: GroupContext, digest: Digest) -> None:
    ctx.redraw(_subject_of(digest), lambda _: lists.digest(_, ctx.names, digest))


def _subject_of(digest: Digest) -> Subject:
    return Subject(KIND, digest[0].number)
