"""/erase, the button that stops it, and the sweep that carries it out."""

from functools import partial

from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.runtime import Runtime
from bot.chat.sweeps import sweep_groups
from bot.delivery import chats
from bot.delivery.inbound import heartbeat, inbox
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import NO_GROUP, Subject
from bot.delivery.outbound.mail import Address, Mail, Posted
from bot.delivery.outbound.screen import Screen
from bot.features.erasure.purging import erase_group
from bot.features.erasure.views import erasure as view
from bot.features.files.handlers.export import send_file
from bot.language.catalogs import words_in
from bot.language.text.vocabulary import Talk, Term
from domain.core.model.actors import Actor
from domain.erasure.model.erasure import (
    ErasurePending,
    ErasureRequest,
    ErasureStopped,
    stakeholders,
)
from domain.erasure.service import erasure
from domain.payments.service import balances

_STOP = ("erasure.stop", Term.UNDO, Term.NO)


async def ask_to_erase(ctx: MemberContext) -> None:
    tx = ctx.tx
    if ctx.says(*_STOP):
        return await erasure.stop(tx, ctx.actor)
    if waiting := await erasure.waiting(tx, ctx.actor):
        return ctx.reply(view.card(ctx.words, ctx.group, waiting), subject=_subject(waiting))
    erasure.require_may_request(ctx.actor)
    member_ids, _, repeats = await erasure.at_stake(tx)
    ctx.choose("erase", *view.ask_to_erase(ctx.words, ctx.names, member_ids, has_schedules=repeats))
    await send_file(ctx, "json")
    return await erasure.request(tx, ctx.actor)


async def keep_books(ctx: MemberContext, request_id: int) -> None:
    await erasure.stop(ctx.tx, ctx.actor, request_id)


async def answer_reply(ctx: MemberContext, request_id: int) -> None:
    """An objection that is not understood gets an answer, so that nobody thinks it has worked."""
    if ctx.says(*_STOP):
        await keep_books(ctx, request_id)
    elif not ctx.says(Talk.THANKS) and (waiting := await erasure.waiting(ctx.tx, ctx.actor)):
        ctx.reply(view.still_on(ctx.words, waiting), subject=_subject(waiting))


async def announce_pending(ctx: GroupContext, events: list[ErasurePending]) -> None:
    for event in events:
        await _give_notice(ctx, event.request)


async def announce_stopped(ctx: GroupContext, events: list[ErasureStopped]) -> None:
    for event in events:
        everyone = (member.id for member in ctx.tx.roster)
        ctx.redraw(_subject(event.request), partial(view.kept, title=ctx.chat.title), everyone)
        ctx.tell(view.stopped(ctx.group_words, ctx.names, event))


async def review_erasures(runtime: Runtime) -> None:
    await sweep_groups(
        runtime, erasure.groups_waiting, lambda ctx: erasure.review(ctx.tx, Actor.system())
    )


async def erase_due_groups(runtime: Runtime) -> None:
    due = partial(erasure.groups_waiting, only_due=True)
    await sweep_groups(runtime, due, _erase, exclusive=True)


async def _erase(ctx: GroupContext) -> None:
    tx, chat = ctx.tx, ctx.chat
    # While the bot gets no updates from Telegram, nobody can stop it. Check this before reading the
    # deadline, since the heartbeat that ends an outage also postpones it.
    if not await heartbeat.is_recent(tx.connection, tx.timings.hold):
        return
    request = await erasure.waiting(tx, Actor.system())
    if request is None or request.due_at > tx.now:
        return
    # An update that is still waiting may be the one that stops it.
    if not await inbox.has_backlog(tx.connection, chat.id, 2**63 - 1):
        shown = await cards.of_subjects(tx.connection, tx.group_id, [_subject(request)])
        await erase_group(tx, Actor.system())
        ctx.mail = Mail(NO_GROUP)
        for card in (card for card in shown if card.message_id):
            words = words_in(card.language or ctx.group.language)
            where = Address(card.chat_id, card.thread_id)
            ctx.mail.posted.append(Posted(view.erased(words), where, edits=card.message_id))
        ctx.tell(view.farewell(ctx.group_words))


async def _give_notice(ctx: GroupContext, request: ErasureRequest) -> None:
    """Write to each stakeholder in private. Name in the group those who may not get it."""
    group, words, subject = ctx.group, ctx.group_words, _subject(request)
    standing = await balances.current(ctx.tx)
    unreached = []
    for member_id in stakeholders(standing):
        user_id = group.roster[member_id].user_id
        private = await chats.find(ctx.tx.connection, user_id) if user_id else None
        fallback = None
        if private and private.reachable:
            call = view.unreached(words, ctx.names.mention(member_id))
            fallback = Posted(Screen(call), ctx.group_address)
        elif member_id != request.requested_by:
            unreached.append(member_id)
        if user_id:
            theirs = words_in(private.language) if private and private.language else words
            notice = view.notice(theirs, group, ctx.chat.title, request, standing.of(member_id))
            ctx.mail.posted.append(Posted(notice, Address(user_id), subject, otherwise=fallback))
    ctx.tell(view.card(words, group, request, unreached), subject=subject)


def _subject(request: ErasureRequest) -> Subject:
    return Subject("erasure", request.id)
