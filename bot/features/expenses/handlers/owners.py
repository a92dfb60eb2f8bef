"""Who may change an expense: its author, its payers, or an admin."""

from bot.chat.contexts import Turn
from bot.chat.interruptions import Rejected
from bot.features.expenses.views import card as view
from domain.expenses.model.expenses import Expense
from domain.expenses.service import expenses


async def find_to_change(turn: Turn, number: int, version: int | None = None) -> Expense:
    expense = await expenses.find(turn.work, number, version)
    require_may_change(turn, expense)
    return expense


def may_change(turn: Turn, expense: Expense) -> bool:
    owners = (expense.author_id, *expense.division.paid)
    return turn.work.roster.is_among(turn.me.id, owners) or turn.is_admin()


def require_may_change(turn: Turn, expense: Expense) -> None:
    if not may_change(turn, expense):
        raise Rejected(view.not_yours_to_change(turn.words, expense))
