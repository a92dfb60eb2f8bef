"""/add and /void."""

import re
from dataclasses import replace
from datetime import timedelta

from telegram.error import TelegramError

from bot.conversation.interruptions import Prompt, Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.delivery import chats
from bot.handlers.expense_terms import terms_of
from bot.handlers.settings import keep_until_currency
from bot.parsing.expense import read_expenses
from bot.parsing.unreadable import NoCurrency
from bot.views import expenses as view
from domain.model.expenses import Expense
from domain.model.refusals.expenses import ExpenseChanged
from domain.service import expenses, members

HEADCOUNT_LASTS = timedelta(minutes=10)


@routes.command("add")
async def add(turn: Turn) -> None:
    if not turn.said.typed.text:
        raise Prompt(view.ask_expense(turn.words))
    try:
        readings = read_expenses(turn.said.typed, turn.context)
    except NoCurrency:
        return await keep_until_currency(turn)
    await _count_heads(turn)
    if not turn.me.is_active:
        await members.join(turn.work, turn.me)
    stated = [await terms_of(turn, reading) for reading in readings]
    await expenses.record(turn.work, turn.act, stated, turn.said.origin)
    return None


@routes.command("void")
async def void(turn: Turn) -> None:
    text = turn.said.typed.text
    if typed := re.fullmatch(r"[#№]?\s*(\d{1,9})", text):
        number: int | None = int(typed[1])
    else:
        number = None if text else await turn.replied_subject("expense")
    if number is None:
        raise (
            Rejected(view.void_usage(turn.words))
            if text
            else Prompt(view.ask_which_to_void(turn.words))
        )
    expense = await expenses.find(turn.work, number)
    require_may_change(turn, expense)
    await expenses.void(turn.work, turn.act, number)


@routes.tap("void")
async def undo(turn: Turn, number: int, version: int) -> None:
    expense = await expenses.find(turn.work, number)
    require_may_change(turn, expense)
    if expense.version != version:
        raise ExpenseChanged(number)
    await expenses.void(turn.work, turn.act, number)


def require_may_change(turn: Turn, expense: Expense) -> None:
    owners = (expense.author_id, *expense.division.paid)
    is_owner = any(owner and turn.work.roster.successor(owner) == turn.me for owner in owners)
    if not is_owner and not turn.is_admin():
        raise Rejected(view.not_yours_to_change(turn.words, expense))


async def _count_heads(turn: Turn) -> None:
    """A bot cannot list a chat's members, but it can tell that there are more than it knows."""
    chat, now = turn.chat, turn.work.now
    if chat.headcount_at and now - chat.headcount_at < HEADCOUNT_LASTS:
        return

    async def ask_telegram() -> int | None:
        try:
            return await turn.runtime.bot.get_chat_member_count(chat.id, read_timeout=2)
        except TelegramError:
            return chat.headcount

    headcount = turn.outside.get("headcount", ask_telegram)
    await chats.change(turn.connection, chat.id, headcount=headcount, headcount_at=now)
    turn.chat = replace(chat, headcount=headcount, headcount_at=now)
