"""Who may change an expense: its author, its payers, or an admin."""

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.features.expenses.views import card as view
from domain.expenses.model.expenses import Expense
from domain.expenses.service import expenses


async def find_to_change(ctx: MemberContext, number: int, version: int | None = None) -> Expense:
    expense = await expenses.find(ctx.tx, number, version)
    require_may_change(ctx, expense)
    return expense


def may_change(ctx: MemberContext, expense: Expense) -> bool:
    owners = (expense.author_id, *expense.division.paid)
    return ctx.tx.roster.is_among(ctx.me.id, owners) or ctx.is_admin()


def require_may_change(ctx: MemberContext, expense: Expense) -> None:
    if not may_change(ctx, expense):
        raise Rejected(view.not_yours_to_change(ctx.words, expense))
