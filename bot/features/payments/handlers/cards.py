"""Posting and redrawing settlements' cards, and the sweeps that expire them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from markupsafe import Markup

from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import DeadButton
from bot.chat.runtime import Runtime
from bot.chat.sweeps import sweep_group, sweep_groups
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen, in_rows
from bot.features.payments.handlers.pay_details import link_to_details
from bot.features.payments.views import notices
from bot.features.payments.views.card import SettlementCard
from domain.core.model.actors import Actor
from domain.core.model.events import BooksRestored, Event
from domain.payments.model.settlements import (
    LateReceipt,
    PaymentRepeated,
    Settlement,
    SettlementChanged,
    SettlementRestated,
    State,
)
from domain.payments.service import balances, deadlines, expired_claims, steps

SETTLEMENT = "settlement"
# The subject kind of a notice that asks whether money arrived. A reply to it is one to the card.
ASKING = "asking"
# One action posts no more cards of payments than this.
_MOST_CARDS = 5
# A claim that comes to one of these has that notice deleted.
_ANSWERED = (State.CONFIRMED, State.DISPUTED, State.CANCELLED)


def subject_of(settlement: Settlement) -> Subject:
    return Subject(SETTLEMENT, settlement.id)


async def post_again(ctx: GroupContext, settlement: Settlement) -> None:
    card = replace(await _card(ctx, settlement), again=True)
    ctx.tell(card.draw(), subject=subject_of(settlement))


def tell_as_list(ctx: GroupContext, unfinished: Sequence[Settlement]) -> bool:
    """Each gets a button that opens its card. False if they are few enough to post singly."""
    if len(unfinished) <= _MOST_CARDS:
        return False
    for listed in in_rows(unfinished, notices.MOST_LISTED):
        ctx.tell(notices.still_open(ctx.group_words, ctx.names, listed), subject=cards.SEVERAL)
    return True


async def show_unconfirmed(ctx: MemberContext, payer_id: int) -> bool:
    """Show the payer's expired claim to a recipient who asks for money. False if none."""
    claims = (await balances.current(ctx.tx)).unconfirmed_between(payer_id, ctx.me.id)
    if claims:
        await post_again(ctx, claims[0])
    return bool(claims)


async def draw_cards(ctx: GroupContext, events: list[SettlementChanged]) -> None:
    # Several steps in one transaction are announced as one change.
    changes: dict[int, SettlementChanged] = {}
    # The payment of a line shows on its collection's card, and has none of its own.
    for event in (each for each in events if not each.after.collection_id):
        first = changes.get(event.after.id, event)
        changes[event.after.id] = replace(event, before=first.before)
    # An import or an adoption may bring one for each member.
    new = (each.after for each in changes.values() if each.before.state is State.NEW)
    brought = {each.id: each for each in new if each.state is not State.CONFIRMED}
    listed = brought if tell_as_list(ctx, [*brought.values()]) else {}
    for change in (each for each in changes.values() if each.after.id not in listed):
        await _draw(ctx, change)
        if change.before.state is not State.NEW and not change.cause:
            await _notify(ctx, change.before, change.after)


async def show_again(ctx: GroupContext, events: list[SettlementRestated]) -> None:
    restated = [each.settlement for each in events if not each.settlement.collection_id]
    if restated[1:]:
        ctx.tell(notices.claims_waiting(ctx.group_words, ctx.names, restated))
    elif restated:
        await post_again(ctx, restated[0])


async def tell_it_counts_once(ctx: GroupContext, events: list[PaymentRepeated]) -> None:
    for event in events:
        news = notices.counted_once(ctx.group_words, ctx.names, event)
        card = Subject(SETTLEMENT, event.settlement_id) if event.settlement_id else None
        ctx.tell(news, beside=card)


async def redraw_unfinished(ctx: GroupContext, events: list[BooksRestored]) -> None:
    for settlement in (await balances.current(ctx.tx)).unfinished:
        _redraw(ctx, await _card(ctx, settlement))


async def redraw_claims_to_guests(ctx: GroupContext, _events: list[Event]) -> None:
    """Whether anyone can answer a wallet's claim depends on who is in the group."""
    roster = ctx.tx.roster
    for claim in (await balances.current(ctx.tx)).claims if roster.wallets else ():
        if roster.successor(claim.recipient_id).is_guest:
            _redraw(ctx, await _card(ctx, claim))


async def review_settlements(runtime: Runtime) -> None:
    async with runtime.reading() as connection:
        found = await deadlines.find_due(connection)
    # One transaction each: holding two pairs' accounts at once could deadlock.
    for (group_id, settlement_id), debt_check_ids in found.items():
        await sweep_group(runtime, group_id, partial(_review, settlement_id, debt_check_ids))


async def _review(settlement_id: int, debt_check_ids: list[int], ctx: GroupContext) -> None:
    await deadlines.review(ctx.tx, Actor.system(), settlement_id, debt_check_ids)


async def tell_what_expired(runtime: Runtime) -> None:
    await sweep_groups(runtime, deadlines.groups_with_notices, _send_due_notices)


async def _send_due_notices(ctx: GroupContext) -> None:
    """A message can reply to one card only, so each of several claims gets a button instead."""
    claims = await deadlines.take_due_notices(ctx.tx, Actor.system())
    if claims[1:]:
        ctx.tell(notices.claims_expired(ctx.group_words, ctx.names, claims))
    elif claims:
        news = notices.claim_expired(ctx.group_words, ctx.names, claims[0])
        ctx.tell(news, beside=subject_of(claims[0]))


async def open_card(ctx: MemberContext, settlement_id: int) -> None:
    settlement = await steps.find(ctx.tx, settlement_id)
    if settlement.collection_id:
        raise DeadButton
    await post_again(ctx, settlement)


async def _card(ctx: GroupContext, settlement: Settlement) -> SettlementCard:
    is_unpaid = settlement.state in (State.REQUESTED, State.DISPUTED)
    url = await link_to_details(ctx, [settlement.recipient_id] if is_unpaid else [])
    related = await expired_claims.related_to(ctx.tx, settlement)
    return SettlementCard(ctx.group_words, ctx.group, settlement, related, pay_url=url)


async def _draw(ctx: GroupContext, change: SettlementChanged) -> None:
    subject = subject_of(change.after)
    card = await _card(ctx, change.after)
    card = replace(card, nets=(change.payer_net, change.recipient_net), cause=change.cause)
    if change.before.state is State.NEW:
        ctx.tell(card.draw(), subject=subject)
    else:
        _redraw(ctx, card)
    if change.before.state is State.MARKED_PAID and change.after.state in _ANSWERED:
        outcome = Screen(_outcome(card), removes=True)
        ctx.redraw(Subject(ASKING, change.after.id), lambda _: outcome)
    if isinstance(ctx, MemberContext):
        await _show_outcome(ctx, replace(card, _=ctx.words))


def _redraw(ctx: GroupContext, card: SettlementCard) -> None:
    parties = card.settlement.payer_id, card.settlement.recipient_id
    ctx.redraw(subject_of(card.settlement), lambda _: replace(card, _=_).draw(), parties)


def _outcome(card: SettlementCard) -> Markup:
    """A toast has no strikethrough, so a struck line would read as still true."""
    return next(line for line in card.draw().text.splitlines() if "<s>" not in line)


async def _show_outcome(ctx: MemberContext, card: SettlementCard) -> None:
    """Tell the tapper the result, since the card may be out of sight or in another chat."""
    if ctx.tapped_message_id and not ctx.pop_up:
        ctx.toast = _outcome(card)
    # The card of the payment or the write-off that caused it is the answer.
    is_side_effect = card.cause or card.settlement.late_receipt is LateReceipt.USED
    if ctx.is_private and not is_side_effect:
        subject = subject_of(card.settlement)
        known = await cards.of_subjects(ctx.connection, ctx.group.id, [subject])
        if all(each.chat_id != ctx.here.id for each in known):
            ctx.reply(card.draw(), subject=subject, is_aside=True)


async def _notify(ctx: GroupContext, before: Settlement, after: Settlement) -> None:
    has_expired = (before.state, after.state) == (State.MARKED_PAID, State.EXPIRED)
    # The write that found it overdue may also have answered it.
    if has_expired and after.late_receipt is LateReceipt.AWAITED:
        return await deadlines.queue_notice(ctx.tx, Actor.system(), after)
    words = ctx.group_words
    news = notices.notice(words, ctx.names, before, after)
    is_answer = isinstance(ctx, MemberContext) and ctx.incoming.route.startswith("/")
    if news is None and is_answer and after.state is State.CONFIRMED:
        news = notices.counted_once(words, ctx.names, after)
    asking = Subject(ASKING, after.id) if after.state is State.MARKED_PAID else None
    return ctx.tell(news, subject=asking, beside=subject_of(after)) if news else None
