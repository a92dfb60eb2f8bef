"""/erase, the button that stops it, and the sweep that carries it out."""

from dataclasses import replace
from functools import partial

from bot.chat.contexts import Occasion, Turn
from bot.chat.routes import routes
from bot.chat.runtime import Runtime
from bot.chat.sweeps import sweep_group
from bot.chat.views.screen import Screen
from bot.delivery import chats
from bot.delivery.erasure import erase_group
from bot.delivery.inbound import heartbeat, inbox
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import NO_GROUP, Subject
from bot.delivery.outbound.mail import Address, Mail, Posted
from bot.features.erasure.views import erasure as view
from bot.features.files.handlers.export import send_file
from bot.language.catalogs import words_in
from bot.language.commands.requests import says
from bot.language.text.phrases import Talk
from bot.language.text.vocabulary import Term
from domain.core.model.events import ExpensesRecorded
from domain.erasure.model.erasure import ErasureRequest, ErasureStopped, stakeholders
from domain.erasure.service import erasure
from domain.erasure.store import erasure as requests
from domain.payments.service import balances
from domain.schedules import store as schedules

_STOP = ("erasure.stop", Term.UNDO, Term.NO)


@routes.command("erase", exclusive=True)
async def ask_to_erase(turn: Turn) -> None:
    work = turn.work
    if says(turn.said.typed, turn.words.language, *_STOP):
        return await erasure.stop(work, turn.me, None, turn.is_admin)
    if waiting := await erasure.waiting(work):
        return turn.reply(view.card(turn.words, turn.group, waiting), subject=_subject(waiting))
    erasure.require_may_request(is_admin=turn.is_admin())
    at_stake = stakeholders(await balances.current(work))
    repeats = bool(await schedules.unended(work))
    turn.choose(
        "erase", *view.ask_to_erase(turn.words, turn.names, at_stake, has_schedules=repeats)
    )
    await send_file(turn, "json")
    return await _give_notice(turn, await erasure.request(work, turn.me, is_admin=turn.is_admin()))


@routes.tap("keep_books", anywhere=True)
async def keep_books(turn: Turn, request_id: int) -> None:
    await erasure.stop(turn.work, turn.me, request_id, turn.is_admin)


@routes.reply_to("erasure")
async def answer_reply(turn: Turn, request_id: int) -> None:
    """Silence after an objection would look like agreement."""
    typed, language = turn.said.typed, turn.words.language
    if says(typed, language, *_STOP):
        await keep_books(turn, request_id)
    elif not says(typed, language, Talk.THANKS) and (waiting := await erasure.waiting(turn.work)):
        turn.reply(view.still_on(turn.words, waiting), subject=_subject(waiting))


@routes.announces(ExpensesRecorded, afterwards=True)
async def stop_at_once(occasion: Occasion, events: list[ExpensesRecorded]) -> None:
    """The sweep notices every other kind of entry."""
    await erasure.waiting(occasion.work)
    stops = [event for event in occasion.work.events if isinstance(event, ErasureStopped)]
    for event in stops:
        occasion.work.events.remove(event)
    await say_stopped(occasion, stops)


@routes.announces(ErasureStopped, afterwards=True)
async def say_stopped(occasion: Occasion, events: list[ErasureStopped]) -> None:
    for event in events:
        occasion.redraw(_subject(event.request), partial(view.kept, title=occasion.chat.title))
        occasion.tell(view.stopped(occasion.group_words, occasion.names, event))


@routes.sweep
async def review_erasures(runtime: Runtime) -> None:
    async with runtime.engine.connect() as connection:
        group_ids = await requests.waiting_groups(connection)
    for group_id in group_ids:
        await sweep_group(runtime, group_id, _review)


@routes.slow_sweep
async def erase_due_groups(runtime: Runtime) -> None:
    async with runtime.engine.connect() as connection:
        group_ids = await requests.due_groups(connection)
    for group_id in group_ids:
        await sweep_group(runtime, group_id, _erase, exclusive=True)


async def _review(occasion: Occasion) -> None:
    work = occasion.work
    if (request := await erasure.waiting(work)) and await erasure.take_reminder(work, request):
        await _give_notice(occasion, replace(request, reminded=True))


async def _erase(occasion: Occasion) -> None:
    work, chat = occasion.work, occasion.chat
    request = await erasure.waiting(work)
    if request is None or request.due_at > work.now:
        return
    # While the bot does not hear Telegram, nobody can stop it.
    if not await heartbeat.is_recent(work.connection, work.timings.hold):
        return
    # An update that is still waiting may be the one that stops it.
    if not await inbox.has_backlog(work.connection, chat.id, 2**63 - 1):
        shown = await cards.of_subjects(work.connection, work.group_id, [_subject(request)])
        await erase_group(work.connection, work.group_id)
        occasion.mail = Mail(NO_GROUP)
        for card in (card for card in shown if card.message_id):
            words = words_in(card.language or occasion.group.language)
            where = Address(card.chat_id, card.thread_id)
            occasion.mail.posted.append(Posted(view.erased(words), where, edits=card.message_id))
        occasion.tell(view.farewell(occasion.group_words))


async def _give_notice(occasion: Occasion, request: ErasureRequest) -> None:
    """Everyone at stake is written to. Whoever may not get it is named in the group."""
    group, words, subject = occasion.group, occasion.group_words, _subject(request)
    standing = await balances.current(occasion.work)
    unreached = []
    for member_id in stakeholders(standing):
        user_id = group.roster[member_id].user_id
        private = await chats.find(occasion.work.connection, user_id) if user_id else None
        fallback = None
        if private and private.reachable:
            call = view.unreached(words, occasion.names.mention(member_id))
            fallback = Posted(Screen(call), occasion.group_address)
        elif member_id != request.requested_by:
            unreached.append(member_id)
        if user_id:
            theirs = words_in(private.language) if private and private.language else words
            notice = view.notice(
                theirs, group, occasion.chat.title, request, standing.of(member_id)
            )
            occasion.mail.posted.append(
                Posted(notice, Address(user_id), subject, otherwise=fallback)
            )
    occasion.tell(view.card(words, group, request, unreached), subject=subject)


def _subject(request: ErasureRequest) -> Subject:
    return Subject("erasure", request.id)
