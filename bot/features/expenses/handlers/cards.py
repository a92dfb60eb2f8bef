"""Posting and redrawing expenses' cards, and telling whoever loses by a change."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.chat import drafts
from bot.chat.contexts import Occasion, Turn
from bot.chat.interruptions import DeadButton
from bot.chat.routes import routes
from bot.chat.views.screen import Screen
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.features.expenses.handlers.drafts import READING
from bot.features.expenses.handlers.targets import CORRECTION
from bot.features.expenses.views import changes as expense_changes
from bot.features.expenses.views import lists
from bot.features.expenses.views.card import ExpenseCard
from bot.features.people.handlers.headcount import others_in_chat
from bot.language.catalogs import Words
from domain.core.model.events import ExpensesRecorded, ExpensesRevised
from domain.expenses.model.expenses import Expense, losses
from domain.expenses.service.expenses import find, keep_as_batch
from domain.expenses.store import batches, expenses, receipts
from domain.people.store import trips


def subject_of(expense: Expense) -> Subject:
    return Subject("expense", expense.number)


@routes.announces(ExpensesRecorded)
async def post_cards(occasion: Occasion, events: list[ExpensesRecorded]) -> None:
    recorded = [expense for event in events for expense in event.expenses]
    if len(recorded) > 1:
        await keep_as_batch(occasion.work, recorded)
        screen = _batch_card(occasion, occasion.group_words, recorded)
        return await _post(occasion, screen, _batch_subject(recorded))

    (expense,) = recorded
    came_with_file = isinstance(occasion, Turn) and occasion.said.file is not None
    counts = await receipts.counts(occasion.work, [expense.number]) if came_with_file else {}
    card = await _card(occasion, expense, None, counts)
    return await _post(occasion, card.draw(), subject_of(expense))


async def _post(occasion: Occasion, screen: Screen, subject: Subject) -> None:
    """A draft that was saved becomes the card, in its place."""
    if isinstance(occasion, Turn) and occasion.tapped_message_id:
        connection, group_id = occasion.connection, occasion.group.id
        draft = await drafts.of_origin(connection, group_id, occasion.said.origin)
        is_saved_draft = draft is not None and draft.question == READING
        tapped = occasion.here.id, occasion.tapped_message_id
        if is_saved_draft and await cards.turn_draft_into(connection, *tapped, subject):
            return occasion.redraw(subject, lambda _: screen)
    return occasion.tell(screen, subject=subject)


@routes.announces(ExpensesRevised)
async def redraw_cards(occasion: Occasion, events: list[ExpensesRevised]) -> None:
    changes = [change for event in events for change in event.changes]
    numbers = [after.number for _, after in changes]
    counts = await receipts.counts(occasion.work, numbers)
    for before, after in changes:
        redraw(occasion, await _card(occasion, after, before, counts))
    holding = await batches.holding(occasion.work, numbers)
    for batch in holding:
        _redraw_batch(occasion, batch)

    _, last = changes[-1]
    roster, actor_id = occasion.work.roster, last.changed_by
    lost = [loss for loss in losses(changes, roster) if loss[0] != actor_id]
    author_id = last.author_id and roster.successor(last.author_id).id
    also_told = author_id if len(changes) == 1 and author_id != actor_id else None
    # An edited message is its own record of what changed, but a typed correction is owed an answer.
    said = occasion.said if isinstance(occasion, Turn) else None
    is_typed = said is not None and said.is_message and not routes.takes_edits(said.route)
    if lost or also_told or is_typed:
        news = expense_changes.news(occasion.group_words, occasion.names, changes, lost, also_told)
        card = _batch_subject(holding[0]) if holding else subject_of(last)
        subject = Subject(CORRECTION, last.number) if len(changes) == 1 else None
        occasion.tell(news, subject=subject, beside=card)


@routes.tap("expense")
async def open_card(turn: Turn, number: int) -> None:
    await post_again(turn, await find(turn.work, number))


@routes.tap("card")
async def back_to_card(turn: Turn, number: int) -> None:
    redraw(turn, await card_of(turn, await find(turn.work, number)))


@routes.tap("details")
async def show_details(turn: Turn, number: int, page: int) -> None:
    expense = await find(turn.work, number)
    versions = [*await expenses.earlier_versions(turn.work, [number]), expense]
    turn.redraw(subject_of(expense), lambda _: lists.details(_, turn.group, versions, page))


@routes.tap("batch")
async def turn_batch_page(turn: Turn, first_number: int, page: int) -> None:
    await find(turn.work, first_number)
    holding = await batches.holding(turn.work, [first_number])
    if not holding:
        raise DeadButton
    _redraw_batch(turn, holding[0], page)


async def post_again(turn: Turn, expense: Expense) -> None:
    card = replace(await card_of(turn, expense), _=turn.words)
    turn.reply(card.draw(), subject=subject_of(expense))


async def card_of(occasion: Occasion, expense: Expense) -> ExpenseCard:
    previous = await expenses.previous_versions(occasion.work, [expense])
    counts = await receipts.counts(occasion.work, [expense.number])
    return await _card(occasion, expense, previous.get(expense.number), counts)


def redraw(occasion: Occasion, card: ExpenseCard) -> None:
    occasion.redraw(subject_of(card.expense), lambda _: replace(card, _=_).draw())


async def _card(
    occasion: Occasion, expense: Expense, before: Expense | None, receipts: Mapping[int, int]
) -> ExpenseCard:
    trip, trip_id = occasion.group.trip, expense.terms.trip_id
    if trip_id is None or trip is None or trip.id != trip_id:
        past = await trips.of_group(occasion.work) if trip_id else []
        trip = next((each for each in past if each.id == trip_id), None)
    return ExpenseCard(
        occasion.group_words,
        occasion.names,
        expense,
        occasion.work.today,
        before=before,
        trip=trip.name if trip else None,
        has_receipt=bool(receipts.get(expense.number)),
        others_in_chat=others_in_chat(occasion),
    )


def _batch_subject(batch: Sequence[Expense]) -> Subject:
    return Subject("expenses", batch[0].number)


def _redraw_batch(occasion: Occasion, batch: Sequence[Expense], page: int = 0) -> None:
    occasion.redraw(_batch_subject(batch), lambda _: _batch_card(occasion, _, batch, page))


def _batch_card(occasion: Occasion, _: Words, batch: Sequence[Expense], page: int = 0) -> Screen:
    today = occasion.work.today
    return lists.batch_card(_, occasion.names, batch, today, others_in_chat(occasion), page)
