"""Posting and redrawing the card, calling the organiser, and reminding late payers."""

from dataclasses import replace
from functools import partial

from bot.chat import shared_notices
from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.runtime import Runtime
from bot.chat.sweeps import sweep_groups
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen
from bot.features.collections.views import card as view
from bot.features.collections.views import messages
from bot.features.collections.views.card import CollectionCard, Menu, what_for
from bot.features.expenses.handlers import cards as expense_cards
from bot.features.payments.handlers import reminders
from bot.features.payments.handlers.pay_details import details_url
from bot.language.catalogs import Words
from domain.collections.model.collections import (
    Checklist,
    CollectionAsked,
    CollectionChanged,
    CollectionClosed,
    LinesChanged,
)
from domain.collections.service import checklists, lines
from domain.core.model.actors import Actor
from domain.core.model.events import Event
from domain.expenses.service import expenses
from domain.payments.model.settlements import LateReceipt, Settlement, SettlementChanged, State

COLLECTION = "collection"
_CALL = "collection call"
_DISPUTE = "collection dispute"


def subject_of(checklist: Checklist) -> Subject:
    return Subject(COLLECTION, checklist.collection.id)


def card_of(ctx: GroupContext, checklist: Checklist, words: Words) -> CollectionCard:
    """How to pay is always offered, since organisers often save their details only afterwards."""
    return CollectionCard(words, ctx.names, checklist, details_url(ctx))


def post_again(ctx: MemberContext, checklist: Checklist) -> None:
    ctx.reply(card_of(ctx, checklist, ctx.words).draw(), subject=subject_of(checklist))


def redraw(ctx: GroupContext, checklist: Checklist, menu: Menu = Menu.NONE, page: int = 0) -> None:
    card = replace(card_of(ctx, checklist, ctx.group_words), menu=menu, page=page)
    ctx.redraw(subject_of(checklist), lambda _: replace(card, _=_).draw())


async def post_cards(ctx: GroupContext, events: list[CollectionAsked]) -> None:
    for event in events:
        _post(ctx, await checklists.find(ctx.tx, event.collection_id))


async def post_in_new_chat(ctx: GroupContext, _events: list[Event]) -> None:
    """After an upgrade, the buttons in the old chat no longer work."""
    for checklist in await checklists.unfinished(ctx.tx):
        known = await cards.of_subjects(ctx.tx.connection, ctx.group.id, [subject_of(checklist)])
        if all(card.chat_id != ctx.chat.id for card in known):
            _post(ctx, checklist)


async def redraw_running(ctx: GroupContext, _events: list[Event]) -> None:
    for checklist in await checklists.running(ctx.tx):
        redraw(ctx, checklist)


async def redraw_cards(ctx: GroupContext, events: list[CollectionChanged]) -> None:
    for collection_id in dict.fromkeys(event.collection_id for event in events):
        checklist = await checklists.find(ctx.tx, collection_id)
        redraw(ctx, checklist)
        await _call_organiser(ctx, checklist)
        for number in () if checklist.collection.is_pot else checklist.numbers:
            await expense_cards.redraw(ctx, await expenses.find(ctx.tx, number))


async def tell_of_payments(ctx: GroupContext, events: list[SettlementChanged]) -> None:
    """Only whoever loses is told. A redraw notifies nobody."""
    undone: dict[int, list[Settlement]] = {}
    for event in events:
        before, after = event.before, event.after
        is_disputed = (after.state is State.DISPUTED and before.state is not State.DISPUTED) or (
            after.late_receipt is LateReceipt.DENIED
            and before.late_receipt is not LateReceipt.DENIED
        )
        is_answered = before.state is State.DISPUTED and after.state is not State.DISPUTED
        is_undone = after.reversed != before.reversed
        if not (after.collection_id and (is_disputed or is_answered or is_undone)):
            continue
        checklist = await checklists.find(ctx.tx, after.collection_id)
        dispute = Subject(_DISPUTE, after.id)
        if is_disputed:
            screen = messages.not_arrived(ctx.group_words, ctx.names, checklist, after)
            ctx.tell(screen, subject=dispute, beside=subject_of(checklist))
        elif is_undone:
            undone.setdefault(after.collection_id, []).append(after)
        else:
            ctx.redraw(dispute, partial(messages.dispute_is_over, checklist=checklist))
    for collection_id, payments in undone.items():
        checklist = await checklists.find(ctx.tx, collection_id)
        news = messages.payments_undone(ctx.group_words, ctx.names, checklist, payments)
        ctx.tell(news, beside=subject_of(checklist))


async def tell_of_lines(ctx: GroupContext, events: list[LinesChanged]) -> None:
    words, who = ctx.group_words, ctx.names
    for event in events:
        checklist, asked = await checklists.find(ctx.tx, event.collection_id), dict(event.asked)
        own = asked.pop(event.actor_id, None)
        if asked:
            news = messages.lines_changed(words, who, checklist, asked)
            ctx.tell(news, beside=subject_of(checklist))
        elif own and not own.minor and event.actor_id != checklist.collection.organiser_id:
            await _tell_of_leaving(ctx, checklist, event.actor_id)


async def _tell_of_leaving(ctx: GroupContext, checklist: Checklist, member_id: int) -> None:
    collection, asked_ids = checklist.collection, {line.member_id for line in checklist.lines}

    def draw(member_ids: list[int]) -> Screen:
        still_off = [each for each in member_ids if each == member_id or each not in asked_ids]
        return Screen(messages.left_the_list(ctx.group_words, ctx.names, checklist, still_off))

    topic, calls = f"leavers {collection.id}", [collection.organiser_id]
    await shared_notices.tell(
        ctx, topic, [member_id], draw, calls=calls, beside=subject_of(checklist)
    )


async def tell_of_closing(ctx: GroupContext, events: list[CollectionClosed]) -> None:
    for event in events:
        checklist = await checklists.find(ctx.tx, event.collection_id)
        ctx.tell(messages.closed(ctx.group_words, ctx.names, checklist, event.actor_id))


async def remind_late_payers(runtime: Runtime) -> None:
    await sweep_groups(runtime, lines.groups_to_remind, _remind, exclusive=True)


async def _remind(ctx: GroupContext) -> None:
    await reminders.send(ctx, await lines.take_due_reminders(ctx.tx, Actor.system()))


def _post(ctx: GroupContext, checklist: Checklist) -> None:
    if all(posted.subject != subject_of(checklist) for posted in ctx.mail.posted):
        card = card_of(ctx, checklist, ctx.group_words)
        ctx.tell(card.draw(), subject=subject_of(checklist))


async def _call_organiser(ctx: GroupContext, checklist: Checklist) -> None:
    who, earlier_id = ctx.names, checklist.collection.call_id
    call_id = await lines.note_call(ctx.tx, Actor.system(), checklist)
    if earlier_id and call_id:
        ctx.redraw(Subject(_CALL, call_id), lambda _: view.call(_, who, checklist))
    elif earlier_id:
        ctx.redraw(Subject(_CALL, earlier_id), lambda _: view.call_answered(_, checklist))
    elif call_id:
        screen = view.call(ctx.group_words, who, checklist)
        label = what_for(ctx.group_words, checklist)
        ctx.tell(screen, subject=Subject(_CALL, call_id), beside=subject_of(checklist), label=label)
