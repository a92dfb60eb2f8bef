"""Which chat gets the messages of a handler that ran in private.

Handlers are written for the group's chat, where a reply also tells the group, and a post to the
group also answers the speaker. In private these are two chats, so some messages go to both.
"""

from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.views import private as view
from bot.delivery.outbound import cards, sections
from bot.delivery.outbound.cards import DRAFT, Subject
from bot.delivery.outbound.mail import Posted
from bot.delivery.outbound.screen import Screen


class GroupLanguageNeeded(Exception):
    """A reply must go to the group too, and it was worded in another language."""


async def share(ctx: MemberContext, since: int) -> None:
    """`since` is the place in the mail of the handler's first message."""
    mail = ctx.mail
    posts = mail.posted[since:]
    told = [each for each in posts if each.to.chat_id == ctx.chat.id]
    replies = [each for each in posts if each.to.chat_id == ctx.here.id]
    shown = [each for each in told if each.subject]
    if shown and not ctx.tx.changed_by:
        # Nothing has changed, so these cards were only asked for.
        mail.posted[since:] = [_to_speaker(ctx, each) if each in shown else each for each in posts]
        return

    tapped = await _tapped_subject(ctx)
    if ctx.me.id in ctx.tx.changed_by:
        news = [each for each in replies if not (each.is_aside or _is_question(each.subject))]
        await _tell_group(ctx, news, told, None if _is_question(tapped) else tapped)
    is_answered = replies or ctx.toast or (tapped in mail.redraws and not _is_question(tapped))
    if ctx.sees_all and not is_answered and not ctx.incoming.is_edit:
        mail.posted += [_to_speaker(ctx, each) for each in shown or told[:1]]


async def _tell_group(
    ctx: MemberContext, replies: list[Posted], told: list[Posted], tapped: Subject | None
) -> None:
    """Repeat in the group the replies that tell of a change, unless it has their cards."""
    subjects = {each.subject for each in replies if each.subject} | ({tapped} if tapped else set())
    known = await cards.of_subjects(ctx.connection, ctx.group.id, subjects) if subjects else []
    in_group = {card.subject for card in known if card.chat_id < 0}
    in_group |= {each.subject for each in told if each.subject}
    is_told = bool(told) or any(each.edits is None for each in replies)
    for reply in replies:
        redraws_card = reply.edits is not None and tapped in in_group
        if reply.subject in in_group or (reply.edits and is_told and not redraws_card):
            continue
        if ctx.words.language != ctx.group.language:
            raise GroupLanguageNeeded
        if tapped and redraws_card:
            ctx.mail.posted.remove(reply)
            _redraw(ctx, tapped, reply.screen)
        else:
            screen = view.done_in_private(ctx.words, ctx.names(ctx.me.id), reply.screen)
            ctx.mail.posted.append(replace(reply, screen=screen, to=ctx.group_address, edits=None))


def _redraw(ctx: MemberContext, subject: Subject, screen: Screen) -> None:
    ctx.redraw(subject, lambda _: screen)


def _to_speaker(ctx: MemberContext, posted: Posted) -> Posted:
    return replace(posted, to=ctx.reply_address, beside=None)


def _is_question(subject: Subject | None) -> bool:
    return subject is not None and subject.kind == DRAFT


async def _tapped_subject(ctx: MemberContext) -> Subject | None:
    if ctx.tapped_message_id is None:
        return None
    place = ctx.connection, ctx.here.id, ctx.tapped_message_id
    card = await cards.at_message(*place)
    if card is None or card[0] != ctx.group.id:
        return None
    if whole := await sections.card_at(*place):
        return await sections.subject_tapped(ctx.connection, whole, ctx.button_data)
    return card[1]
