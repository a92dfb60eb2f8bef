"""Handlers for merging two members, or the two ids of a chat."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

from telegram.error import TelegramError

from bot.chat import drafts, questions
from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.drafts import Draft
from bot.chat.groups import announce
from bot.chat.incoming import Incoming, Speaker
from bot.chat.membership import WELCOME, redraw_welcome
from bot.chat.running import run_again
from bot.chat.upgrading import ChatUpgraded, YoungGroupFound
from bot.delivery.inbound.workers import Fetcher
from bot.delivery.outbound import cards, outbox
from bot.delivery.outbound.cards import SEVERAL, Subject
from bot.delivery.outbound.mail import Mail
from bot.delivery.outbound.messages import OutboxMessage
from bot.delivery.outbound.screen import Screen
from bot.features.expenses.handlers.objections import ask_payer
from bot.features.expenses.views.drafts import READING
from bot.features.merges import views as view
from bot.features.payments.handlers.cards import post_again, subject_of, tell_as_list
from bot.features.people.handlers.settings import CURRENCY_QUESTION, run_waiting_drafts
from bot.features.people.views.absences import with_offer
from bot.features.people.views.trips import card as trip_card
from domain.core.model.actors import Actor
from domain.core.model.events import Event
from domain.core.model.members import Member
from domain.erasure.service import erasure
from domain.expenses.model.expenses import ExpensesRecorded
from domain.expenses.service import sharing
from domain.merges.model import MergeProposal, MergeProposed
from domain.merges.service import adoption
from domain.merges.service import members as merges
from domain.payments.model.settlements import SettlementChanged, State
from domain.payments.service import balances

# Nobody is waiting for an older question, so it is not asked again.
_RECENT = timedelta(days=2)
# Their numbers would mean other expenses in the older books.
_BY_NUMBER = ("/edit", "/void")


async def announce_proposed(ctx: GroupContext, events: list[MergeProposed]) -> None:
    proposals = [event.proposal for event in events]
    are_of_one_member = len({each.member_id for each in proposals}) == 1
    for proposal in proposals:
        label = ctx.names(proposal.guest_id if are_of_one_member else proposal.member_id)
        ctx.tell(await _card(ctx, proposal), is_remark=True, label=label)


async def agree(ctx: MemberContext, proposal_id: int) -> None:
    proposal = await merges.find(ctx.tx, proposal_id)
    if not (await merges.agree(ctx.tx, ctx.actor, proposal_id)).value:
        return ctx.show(await _card(ctx, await merges.find(ctx.tx, proposal_id)))
    nets = (await balances.current(ctx.tx)).own(proposal.member_id)
    merged = Screen(view.merged(ctx.words, ctx.names, proposal, nets))
    outdated = await sharing.outdated(ctx.tx, proposal.member_id)
    return ctx.show(with_offer(ctx.words, merged, proposal.member_id, outdated))


async def decline(ctx: MemberContext, proposal_id: int) -> None:
    proposal = await merges.decline(ctx.tx, ctx.actor, proposal_id)
    ctx.show(view.declined(ctx.words, ctx.names, proposal, ctx.me.id))


async def _card(ctx: GroupContext, proposal: MergeProposal) -> Screen:
    nets = (await balances.current(ctx.tx)).own(proposal.guest_id)
    doubled = await merges.counted_twice(ctx.tx, proposal)
    return view.card(ctx.group_words, ctx.names, proposal, nets, len(doubled))


async def post_open_cards_again(ctx: GroupContext, events: list[ChatUpgraded]) -> None:
    [upgrade], tx, chat_id = events, ctx.tx, ctx.chat.id
    connection, group_id = tx.connection, ctx.group.id
    unfinished = {subject_of(each): each for each in (await balances.current(tx)).unfinished}
    since = tx.now - _RECENT
    asked = await drafts.sent_questions(connection, group_id, upgrade.old_id, since)
    # Unsent cards have been readdressed to the new chat already.
    known = await cards.of_subjects(connection, group_id, [*unfinished, *asked])
    already_here = {card.subject for card in known if card.chat_id == chat_id}

    missing = [each for subject, each in unfinished.items() if subject not in already_here]
    if not tell_as_list(ctx, missing):
        for settlement in missing:
            await post_again(ctx, settlement)
    for subject, stored in asked.items():
        if subject not in already_here:
            message = replace(OutboxMessage.from_json(stored), reply_to=None)
            await outbox.queue(connection, chat_id, message, card_of=(group_id, subject))


async def adopt_young_group(ctx: GroupContext, events: list[YoungGroupFound]) -> None:
    [found], connection = events, ctx.tx.connection
    young = await ctx.runtime.runner.open(connection, found.group_id, exclusive=True)
    is_admin = partial(_is_admin, ctx, found.fetcher)
    requester_id = await erasure.withdraw(young, Actor.system())
    adopted = await adoption.adopt(ctx.tx, Actor.system(), young, is_admin)

    kept = [d for d in await drafts.waiting(connection, found.group_id) if _can_move(d)]
    await drafts.hand_over(connection, kept, ctx.group.id)
    open_bills = [Subject("bill", bill_id) for bill_id in adopted.open_bill_ids]
    still_good = [WELCOME, *open_bills, *(draft.subject for draft in kept)]
    await _retire_cards(ctx, found.group_id, still_good)
    await _tell_of_moving(ctx)
    if adopted.refused:
        ctx.tell(view.settings_stay(ctx.group_words), is_remark=True)
    if adopted.has_trip:
        ctx.tell(trip_card(ctx.group_words, ctx.group, 0), is_remark=True)
    redraw_welcome(ctx)
    for expense in {each.number: each for each, _member_id in adopted.objections}.values():
        await ask_payer(ctx, expense)

    # A draft's readings name members by their ids in the younger books, so it is read again.
    for draft in (draft for draft in kept if draft.question == READING):
        if member_ctx := _context_for(ctx, found.fetcher, draft.incoming):
            await run_again(member_ctx, draft.incoming.answering(READING, ""))
            await questions.close(
                member_ctx, draft, Screen(view.moved_to_old_books(member_ctx.words))
            )

    waiting = await drafts.asking(connection, ctx.group.id, CURRENCY_QUESTION)
    currency = ctx.group.currency
    if (
        currency
        and waiting
        and (member_ctx := _context_for(ctx, found.fetcher, waiting[0].incoming))
    ):
        await run_waiting_drafts(member_ctx, currency)

    # It comes last, since anything recorded after it would stop it.
    if requester_id:
        await _erase_again(ctx, found, ctx.tx.roster[adopted.member_ids[requester_id]])


async def _tell_of_moving(ctx: GroupContext) -> None:
    """One list stands for the cards of the expenses and of the finished payments."""
    tx = ctx.tx
    await tx.react()
    moved = [each for e in tx.events if isinstance(e, ExpensesRecorded) for each in e.expenses]
    changed = (event.after for event in tx.events if isinstance(event, SettlementChanged))
    paid = {each.id: each for each in changed if each.state is State.CONFIRMED}

    def is_listed(event: Event) -> bool:
        is_paid = isinstance(event, SettlementChanged) and event.after.id in paid
        return is_paid or isinstance(event, ExpensesRecorded)

    tx.events = [event for event in tx.events if not is_listed(event)]
    listed = view.books_are_joined(ctx.group_words, ctx.names, moved, [*paid.values()])
    ctx.tell(listed, subject=SEVERAL)
    await announce(ctx)


async def _erase_again(ctx: GroupContext, found: YoungGroupFound, admin: Member) -> None:
    """More is at stake now, so it starts anew: the export, the notices and the seven days."""
    if admin.user_id is None:
        return
    # Cache the admins here, where an error is ignored. /erase itself would fail on one.
    _is_admin(ctx, found.fetcher, admin.user_id)
    chat, key = ctx.chat, f"erasure of group {found.group_id}"
    speaker = Speaker(admin.user_id, admin.name, admin.username)
    incoming = Incoming("/erase", speaker, chat.id, chat.thread_id, 0, ctx.tx.now, key, key)
    if member_ctx := _context_for(ctx, found.fetcher, incoming):
        await run_again(member_ctx, incoming.answering("erase", "erase"))


def _context_for(ctx: GroupContext, fetcher: Fetcher, incoming: Incoming) -> MemberContext | None:
    return MemberContext.resuming(ctx, fetcher, incoming, ctx.chat) if incoming.speaker else None


def _is_admin(ctx: GroupContext, fetcher: Fetcher, user_id: int) -> bool:
    """The books must be joined even while Telegram cannot say."""

    async def admin_ids() -> set[int]:
        with suppress(TelegramError):
            return await ctx.runtime.bot.get_admin_ids(ctx.chat.id)
        return set()

    return user_id == ctx.chat.added_by or user_id in fetcher.get("admins", admin_ids)


async def _retire_cards(ctx: GroupContext, young_id: int, still_good: list[Subject]) -> None:
    connection = ctx.tx.connection
    await cards.hand_over(connection, young_id, ctx.group.id, still_good)
    await outbox.withdraw_unsent_cards(connection, young_id)
    subjects = await cards.subjects_of(connection, young_id)
    moved = Screen(view.moved_to_old_books(ctx.group_words), drops_remarks=True)
    mail = Mail(young_id, redraws=dict.fromkeys(subjects, lambda _: moved))
    await mail.flush(connection, ctx.group_words)


def _can_move(draft: Draft) -> bool:
    route = draft.incoming.route
    return route.startswith("/") and route not in _BY_NUMBER
