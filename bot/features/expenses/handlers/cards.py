"""Expenses' cards and receipts, and the notice to whoever loses by a change."""

from collections.abc import Sequence
from functools import partial

from bot.chat import drafts
from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.headcount import others_in_chat
from bot.chat.incoming import File
from bot.chat.interruptions import DeadButton
from bot.chat.private.access import require_to_see_all
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.mail import Draw
from bot.delivery.outbound.messages import Attachment
from bot.delivery.outbound.screen import Screen, lines
from bot.features.expenses.handlers.digests import KIND as DIGEST
from bot.features.expenses.handlers.digests import list_in_group, redraw_lines
from bot.features.expenses.views import card as view
from bot.features.expenses.views import lists
from bot.features.expenses.views.changes import is_own_tap, latest_taps, losses_of_others, notice
from bot.features.expenses.views.drafts import READING
from bot.language.catalogs import Words
from domain.expenses.model.expenses import (
    Expense,
    ExpensesRecorded,
    ExpensesRevised,
    Receipt,
    losses,
)
from domain.expenses.service import bills, digests, expenses

# The subject kind of a correction's notice. A reply to it corrects the expense again.
CORRECTION = "correction"
# That of an expense's newest notice of Not me or I'm in, which later taps redraw.
TAPS = "not me"
NOTICES = (CORRECTION, TAPS)


def subject_of(expense: Expense) -> Subject:
    return Subject("expense", expense.number)


async def post_cards(ctx: GroupContext, events: list[ExpensesRecorded]) -> None:
    came_with_file = isinstance(ctx, MemberContext) and ctx.incoming.file is not None
    for recorded in (event.expenses for event in events):
        if len(recorded) > 1:
            draw: Draw = partial(_batch_card, ctx, batch=recorded)
            subject = _batch_subject(recorded)
        else:
            is_bill = (recorded[0].origin or "").startswith("bill:")
            [card] = await _cards(ctx, recorded, may_have_receipts=came_with_file or is_bill)
            draw, subject = partial(lists.single_card, card=card), subject_of(card.expense)
        if isinstance(ctx, MemberContext) and ctx.is_private and recorded[0].was_added_in_private:
            await _post_in_private(ctx, recorded, draw, subject)
        elif not await _replaces_draft(ctx, draw, subject):
            ctx.tell(draw(ctx.group_words), subject=subject, joins=True)


async def _post_in_private(
    ctx: MemberContext, recorded: Sequence[Expense], draw: Draw, subject: Subject
) -> None:
    if not await _replaces_draft(ctx, draw, subject):
        ctx.reply(draw(ctx.words), subject=subject, is_aside=True, joins=True)
    # A debt's card calls the other party, who alone can object to it.
    if any(expense.terms.split.debt for expense in recorded):
        ctx.tell(draw(ctx.group_words), subject=subject, joins=True)
    else:
        await list_in_group(ctx, recorded)


async def _replaces_draft(ctx: GroupContext, draw: Draw, subject: Subject) -> bool:
    """A saved draft's message is redrawn as the card."""
    if not (isinstance(ctx, MemberContext) and ctx.tapped_message_id):
        return False
    draft = await drafts.of_origin(ctx.connection, ctx.group.id, ctx.incoming.origin)
    is_saved_draft = draft is not None and draft.question == READING
    tapped = ctx.here.id, ctx.tapped_message_id
    if is_replaced := is_saved_draft and await cards.turn_draft_into(
        ctx.connection, *tapped, subject
    ):
        ctx.redraw(subject, draw)
    return is_replaced


async def redraw_cards(ctx: GroupContext, events: list[ExpensesRevised]) -> None:
    changes = [change for event in events for change in event.changes]
    changed = [after for _, after in changes]
    await redraw(ctx, *changed)
    holding = await expenses.batches_of(ctx.tx, [expense.number for expense in changed])
    for batch in holding:
        _redraw_batch(ctx, batch)
    await redraw_lines(ctx, changed)

    _, last = changes[-1]
    roster, actor_id = ctx.tx.roster, last.changed_by
    lost = losses(changes, roster)
    author_id = last.author_id and roster.successor(last.author_id).id
    also_told = author_id if len(changes) == 1 and author_id != actor_id else None
    # A typed correction always gets an answer. An edited message already shows what changed.
    typed = ctx.incoming if isinstance(ctx, MemberContext) and ctx.incoming.is_message else None
    keeper_id = _keeper_to_call(changes)
    if (
        lost
        or also_told
        or keeper_id
        or (typed and not ctx.runtime.routes.takes_edits(typed.route))
    ):
        card = _batch_subject(holding[0]) if holding else subject_of(last)
        subject = Subject(CORRECTION, last.number) if len(changes) == 1 else None
        if isinstance(ctx, MemberContext) and ctx.is_private:
            if typed:
                answer = notice(ctx.words, ctx.names, changes, lost, also_told)
                ctx.reply(answer, subject=subject, is_aside=True, joins=True)
            if not (lost or also_told or keeper_id):
                return
        if len(changes) == 1 and not keeper_id and is_own_tap(ctx.names, changes[0]):
            await _tell_of_tap(ctx, changes[0], also_told, card, is_typed=typed is not None)
            return
        text = notice(ctx.group_words, ctx.names, changes, lost, also_told)
        call = view.call_keeper(ctx.group_words, ctx.names, keeper_id) if keeper_id else None
        ctx.tell(lines(text, call), subject=subject, beside=card, joins=True)


async def _tell_of_tap(
    ctx: GroupContext,
    change: tuple[Expense, Expense],
    author_id: int | None,
    card: Subject,
    *,
    is_typed: bool,
) -> None:
    """Taps that follow each other share one notice, which shows their losses together."""
    versions = await expenses.find_versions(ctx.tx, change[1].number)
    changes = latest_taps(ctx.names, versions) or [change]
    text = notice(
        ctx.group_words, ctx.names, changes, losses_of_others(ctx.names, changes), author_id
    )
    connection, subject = ctx.tx.connection, Subject(TAPS, change[1].number)
    if changes[1:] and not is_typed:
        known = await cards.of_subjects(connection, ctx.group.id, [subject])
        if any(each.chat_id == ctx.chat.id for each in known):
            ctx.redraw(subject, lambda _: Screen(text))
            return
    await cards.reassign(connection, ctx.group.id, subject, Subject(CORRECTION, subject.id))
    ctx.tell(text, subject=subject, beside=card, joins=True)


def _keeper_to_call(changes: Sequence[tuple[Expense, Expense]]) -> int | None:
    """A change that takes more from the pot raises the keeper's balance, so it is no loss."""
    keeper_ids = (
        view.keeper_to_call(after, after.changed_by)
        for before, after in changes
        if after.from_pot_minor > before.from_pot_minor
    )
    return next(filter(None, keeper_ids), None)


async def open_card(ctx: MemberContext, number: int) -> None:
    await post_again(ctx, await expenses.find(ctx.tx, number))


async def back_to_card(ctx: MemberContext, number: int) -> None:
    await redraw(ctx, _visible(ctx, await expenses.find(ctx.tx, number)))


async def show_details(ctx: MemberContext, number: int, page: int) -> None:
    versions = await expenses.find_versions(ctx.tx, number)
    expense = _visible(ctx, versions[-1])
    draw = partial(lists.details, group=ctx.group, versions=versions, page=page)
    ctx.redraw(subject_of(expense), draw, expense.party_ids)


async def turn_batch_page(ctx: MemberContext, first_number: int, page: int) -> None:
    if not (batch := await expenses.find_batch(ctx.tx, first_number)):
        raise DeadButton
    _redraw_batch(ctx, batch, page)


async def post_again(ctx: MemberContext, expense: Expense) -> None:
    card = await card_of(ctx, _visible(ctx, expense))
    ctx.reply(card.draw_in(ctx.words), subject=subject_of(expense), is_aside=True)


def _visible(ctx: MemberContext, expense: Expense) -> Expense:
    if not ctx.tx.roster.is_among(ctx.me.id, expense.party_ids):
        require_to_see_all(ctx)
    return expense


async def card_of(ctx: GroupContext, expense: Expense) -> view.ExpenseCard:
    return (await _cards(ctx, [expense]))[0]


async def redraw(ctx: GroupContext, *listed: Expense) -> None:
    for card in await _cards(ctx, listed):
        draw = partial(lists.single_card, card=card)
        ctx.redraw(subject_of(card.expense), draw, card.expense.party_ids)


async def _cards(
    ctx: GroupContext, listed: Sequence[Expense], *, may_have_receipts: bool = True
) -> list[view.ExpenseCard]:
    found = await expenses.details(ctx.tx, listed, may_have_receipts=may_have_receipts)
    words, today = ctx.group_words, ctx.tx.today
    return [view.ExpenseCard(words, ctx.names, today, others_in_chat(ctx), *each) for each in found]


def _batch_subject(batch: Sequence[Expense]) -> Subject:
    return Subject("expenses", batch[0].number)


def _redraw_batch(ctx: GroupContext, batch: Sequence[Expense], page: int = 0) -> None:
    ctx.redraw(_batch_subject(batch), lambda _: _batch_card(ctx, _, batch, page))


def _batch_card(ctx: GroupContext, _: Words, batch: Sequence[Expense], page: int = 0) -> Screen:
    return lists.batch_card(_, ctx.names, batch, ctx.tx.today, others_in_chat(ctx), page)


async def keep_receipt(ctx: MemberContext, listed: Sequence[Expense], file: File) -> None:
    numbers = [expense.number for expense in listed]
    await expenses.attach_receipt(ctx.tx, ctx.actor, numbers, Receipt(file.id, file.kind))
    if len(listed) == 1:
        await redraw(ctx, *listed)
    ctx.reply(view.receipt_kept(ctx.words, numbers), is_aside=True)


async def show_receipt(ctx: MemberContext, number: int, place: int) -> None:
    expense, kept = await expenses.find_receipts(ctx.tx, number)
    _visible(ctx, expense)
    if not 0 <= place < len(kept):
        raise DeadButton
    caption = view.receipt_caption(ctx.words, ctx.names, expense, place, len(kept))
    ctx.reply(caption, attachment=Attachment(kept[place].kind, kept[place].file_id))


async def replied_expenses(ctx: MemberContext) -> list[Expense]:
    """Those of the card that is replied to, or of the message that added them."""
    incoming, tx = ctx.incoming, ctx.tx
    if incoming.replied is None:
        return []
    if incoming.replied.author:
        found = await expenses.of_message(tx, ctx.origin_of(incoming.replied.message_id))
        return found[1] if found else []
    shown = await cards.all_at_message(
        ctx.connection, incoming.chat_id, incoming.replied.message_id
    )
    by_number = {
        expense.number: expense
        for group_id, subject in shown
        if group_id == ctx.group.id
        for expense in await _expenses_of(ctx, subject)
    }
    return [*by_number.values()]


async def _expenses_of(ctx: MemberContext, subject: Subject) -> list[Expense]:
    tx = ctx.tx
    if subject.kind == "expenses":
        return await expenses.find_batch(tx, subject.id)
    if subject.kind == DIGEST:
        return await digests.find(tx, subject.id)
    if subject.kind == "bill":
        bill = await bills.find(tx, subject.id)
        return [await expenses.find(tx, bill.number)] if bill and bill.number else []
    return [await expenses.find(tx, subject.id)] if subject.kind in ("expense", *NOTICES) else []
