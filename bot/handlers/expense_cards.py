"""Posting and redrawing expenses' cards, and telling whoever loses by a change."""

from bot.conversation.routes import routes
from bot.conversation.turn import Occasion, Turn
from bot.delivery.cards import Subject
from bot.delivery.mail import Draw
from bot.views import expenses as view
from domain.model.events import ExpensesRecorded, ExpensesRevised
from domain.model.expenses import Expense, losses


@routes.announces(ExpensesRecorded)
async def post_cards(occasion: Occasion, events: list[ExpensesRecorded]) -> None:
    for event in events:
        for expense in event.expenses:
            card = _drawing(occasion, expense)(occasion.group_words)
            occasion.tell(card, subject=_subject(expense))


@routes.announces(ExpensesRevised)
async def redraw_cards(occasion: Occasion, events: list[ExpensesRevised]) -> None:
    was_typed = isinstance(occasion, Turn) and occasion.tapped_message_id is None
    for event in events:
        for before, after in event.changes:
            occasion.redraw(_subject(after), _drawing(occasion, after))
            lost = [loss for loss in losses(before, after) if loss[0] != after.changed_by]
            if lost or was_typed:
                news = view.changed(occasion.group_words, occasion.names, after, lost)
                occasion.tell(news, beside=_subject(after))


def _subject(expense: Expense) -> Subject:
    return Subject("expense", expense.number)


def _drawing(occasion: Occasion, expense: Expense) -> Draw:
    joined = sum(1 for member in occasion.work.roster.active if member.user_id or member.username)
    # The bot is one of the heads.
    others_in_chat = (occasion.chat.headcount or 0) - 1 > joined
    return lambda _: view.card(_, occasion.names, expense, occasion.work.today, others_in_chat)
