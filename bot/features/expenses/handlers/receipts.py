"""A photo or a document in reply to a card is kept as its receipt."""

from collections.abc import Sequence

from bot.chat.contexts import MemberContext
from bot.chat.incoming import File
from bot.chat.interruptions import DeadButton
from bot.delivery.outbound.messages import Attachment
from bot.features.expenses.handlers.cards import redraw
from bot.features.expenses.views import card as view
from domain.expenses.model.expenses import Expense, Receipt
from domain.expenses.service import expenses


async def keep_receipt(ctx: MemberContext, listed: Sequence[Expense], file: File) -> None:
    numbers = [expense.number for expense in listed]
    await keep_with(ctx, numbers, file)
    if len(listed) == 1:
        await redraw(ctx, *listed)
    ctx.reply(view.receipt_kept(ctx.words, numbers))


async def show_receipt(ctx: MemberContext, number: int, place: int) -> None:
    expense, kept = await expenses.find_receipts(ctx.tx, number)
    if not 0 <= place < len(kept):
        raise DeadButton
    caption = view.receipt_caption(ctx.words, ctx.names, expense, place, len(kept))
    ctx.reply(caption, attachment=Attachment(kept[place].kind, kept[place].file_id))


async def keep_with(ctx: MemberContext, numbers: Sequence[int], file: File) -> None:
    await expenses.attach_receipt(ctx.tx, ctx.actor, numbers, Receipt(file.id, file.kind))
