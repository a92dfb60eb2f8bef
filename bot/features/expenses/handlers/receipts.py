"""A photo or a document in reply to a card is kept as its receipt."""

from collections.abc import Sequence

from bot.chat.contexts import Turn
from bot.chat.incoming import File
from bot.chat.interruptions import DeadButton
from bot.chat.routes import routes
from bot.delivery.outbound.messages import Attachment
from bot.features.expenses.handlers.cards import card_of, redraw
from bot.features.expenses.views import receipts as view
from domain.expenses.model.expenses import Expense
from domain.expenses.service import expenses
from domain.expenses.store import receipts
from domain.expenses.store.receipts import Receipt


async def keep_receipt(turn: Turn, listed: Sequence[Expense], file: File) -> None:
    numbers = [expense.number for expense in listed]
    await keep_with(turn, numbers, file)
    if len(listed) == 1:
        redraw(turn, await card_of(turn, listed[0]))
    turn.reply(view.kept(turn.words, numbers))


@routes.tap("receipt")
async def show_receipt(turn: Turn, number: int, place: int) -> None:
    expense = await expenses.find(turn.work, number)
    kept = await receipts.of_expense(turn.work, number)
    if not 0 <= place < len(kept):
        raise DeadButton
    caption = view.caption(turn.words, turn.names, expense, place, len(kept))
    turn.reply(caption, attachment=Attachment(kept[place].kind, kept[place].file_id))


async def keep_with(turn: Turn, numbers: Sequence[int], file: File) -> None:
    await expenses.keep_receipt(turn.work, numbers, Receipt(file.id, file.kind))
