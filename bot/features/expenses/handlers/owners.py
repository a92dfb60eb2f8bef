"""Who may change an expense: its author, its payers, or an admin."""

from bot.chat.contexts import MemberContext
from domain.expenses.model.expenses import Expense
from domain.expenses.service import expenses


def require_may_change(ctx: MemberContext, expense: Expense) -> None:
    expenses.require_may_change(ctx.tx, ctx.actor, expense)
