"""Posting and redrawing expenses' cards, and telling whoever loses by a change."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.chat import drafts
from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import DeadButton
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen
from bot.features.expenses.handlers.drafts import READING
from bot.features.expenses.handlers.targets import CORRECTION
from bot.features.expenses.views import changes as expense_changes
from bot.features.expenses.views import lists
from bot.features.expenses.views.card import ExpenseCard
from bot.features.people.handlers.headcount import others_in_chat
from bot.language.catalogs import Words
from domain.expenses.model.expenses import Expense, ExpensesRecorded, ExpensesRevised, losses
from domain.expenses.service.expenses import find, keep_as_batch
from domain.expenses.store import batches, expenses, receipts
from domain.people.store import trips


def subject_of(expense: Expense) -> Subject:
    return Subject("expense", expense.number)


async def post_cards(ctx: GroupContext, events: list[ExpensesRecorded]) -> None:
    recorded = [expense for event in events for expense in event.expenses]
    if len(recorded) > 1:
        await keep_as_batch(ctx.tx, recorded)
        screen = _batch_card(ctx, ctx.group_words, recorded)
        return await _post(ctx, screen, _batch_subject(recorded))

    (expense,) = recorded
    came_with_file = isinstance(ctx, MemberContext) and ctx.incoming.file is not None
    counts = await receipts.counts(ctx.tx, [expense.number]) if came_with_file else {}
    card = await _card(ctx, expense, None, counts)
    return await _post(ctx, card.draw(), subject_of(expense))


async def _post(ctx: GroupContext, screen: Screen, subject: Subject) -> None:
    """A draft that was saved becomes the card, in its place."""
    if isinstance(ctx, MemberContext) and ctx.tapped_message_id:
        connection, group_id = ctx.connection, ctx.group.id
        draft = await drafts.of_origin(connection, group_id, ctx.incoming.origin)
        is_saved_draft = draft is not None and draft.question == READING
        tapped = ctx.here.id, ctx.tapped_message_id
        if is_saved_draft and await cards.turn_draft_into(connection, *tapped, subject):
            return ctx.redraw(subject, lambda _: screen)
    return ctx.tell(screen, subject=subject)


async def redraw_cards(ctx: GroupContext, events: list[ExpensesRevised]) -> None:
    changes = [change for event in events for change in event.changes]
    numbers = [after.number for _, after in changes]
    counts = await receipts.counts(ctx.tx, numbers)
    for before, after in changes:
        redraw(ctx, await _card(ctx, after, before, counts))
    holding = await batches.holding(ctx.tx, numbers)
    for batch in holding:
        _redraw_batch(ctx, batch)

    _, last = changes[-1]
    roster, actor_id = ctx.tx.roster, last.changed_by
    lost = [loss for loss in losses(changes, roster) if loss[0] != actor_id]
    author_id = last.author_id and roster.successor(last.author_id).id
    also_told = author_id if len(changes) == 1 and author_id != actor_id else None
    # An edited message is its own record of what changed, but a typed correction is owed an answer.
    incoming = ctx.incoming if isinstance(ctx, MemberContext) else None
    is_typed = (
        incoming is not None
        and incoming.is_message
        and not ctx.runtime.routes.takes_edits(incoming.route)
    )
    if lost or also_told or is_typed:
        news = expense_changes.news(ctx.group_words, ctx.names, changes, lost, also_told)
        card = _batch_subject(holding[0]) if holding else subject_of(last)
        subject = Subject(CORRECTION, last.number) if len(changes) == 1 else None
        ctx.tell(news, subject=subject, beside=card)


async def open_card(ctx: MemberContext, number: int) -> None:
    await post_again(ctx, await find(ctx.tx, number))


async def back_to_card(ctx: MemberContext, number: int) -> None:
    redraw(ctx, await card_of(ctx, await find(ctx.tx, number)))


async def show_details(ctx: MemberContext, number: int, page: int) -> None:
    expense = await find(ctx.tx, number)
    versions = [*await expenses.earlier_versions(ctx.tx, [number]), expense]
    ctx.redraw(subject_of(expense), lambda _: lists.details(_, ctx.group, versions, page))


async def turn_batch_page(ctx: MemberContext, first_number: int, page: int) -> None:
    await find(ctx.tx, first_number)
    holding = await batches.holding(ctx.tx, [first_number])
    if not holding:
        raise DeadButton
    _redraw_batch(ctx, holding[0], page)


async def post_again(ctx: MemberContext, expense: Expense) -> None:
    card = replace(await card_of(ctx, expense), _=ctx.words)
    ctx.reply(card.draw(), subject=subject_of(expense))


async def card_of(ctx: GroupContext, expense: Expense) -> ExpenseCard:
    previous = await expenses.previous_versions(ctx.tx, [expense])
    counts = await receipts.counts(ctx.tx, [expense.number])
    return await _card(ctx, expense, previous.get(expense.number), counts)


def redraw(ctx: GroupContext, card: ExpenseCard) -> None:
    ctx.redraw(subject_of(card.expense), lambda _: replace(card, _=_).draw())


async def _card(
    ctx: GroupContext, expense: Expense, before: Expense | None, receipts: Mapping[int, int]
) -> ExpenseCard:
    trip, trip_id = ctx.group.trip, expense.terms.trip_id
    if trip_id is None or trip is None or trip.id != trip_id:
        past = await trips.of_group(ctx.tx) if trip_id else []
        trip = next((each for each in past if each.id == trip_id), None)
    return ExpenseCard(
        ctx.group_words,
        ctx.names,
        expense,
        ctx.tx.today,
        before=before,
        trip=trip.name if trip else None,
        has_receipt=bool(receipts.get(expense.number)),
        others_in_chat=others_in_chat(ctx),
    )


def _batch_subject(batch: Sequence[Expense]) -> Subject:
    return Subject("expenses", batch[0].number)


def _redraw_batch(ctx: GroupContext, batch: Sequence[Expense], page: int = 0) -> None:
    ctx.redraw(_batch_subject(batch), lambda _: _batch_card(ctx, _, batch, page))


def _batch_card(ctx: GroupContext, _: Words, batch: Sequence[Expense], page: int = 0) -> Screen:
    today = ctx.tx.today
    return lists.batch_card(_, ctx.names, batch, today, others_in_chat(ctx), page)
