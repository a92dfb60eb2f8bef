"""The Change menu of an expense's card: who paid, who shares, and the category."""

from collections.abc import Callable
from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton
from bot.delivery.outbound.screen import Screen
from bot.features.expenses.handlers.cards import card_of, redraw, subject_of
from bot.features.expenses.views.menus import ExpenseMenu
from bot.language.values.lookups import CATEGORIES
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.proposals import owed_by, paid_by_one
from domain.expenses.model.refusals import ExpenseIsVoid
from domain.expenses.service import expenses, sharing

Page = Callable[[ExpenseMenu], Screen]


async def open_menu(ctx: MemberContext, number: int, version: int) -> None:
    await _show(ctx, await _find(ctx, number, version), ExpenseMenu.topics)


async def offer_payers(ctx: MemberContext, number: int, version: int, page: int) -> None:
    await _show(ctx, await _find(ctx, number, version), lambda menu: menu.payers(page))


async def set_payer(ctx: MemberContext, number: int, version: int, member_id: int) -> None:
    expense = await _find(ctx, number, version)
    await _save(ctx, expense, paid_by_one(expense.terms, _member(ctx, member_id)))


async def offer_debtors(ctx: MemberContext, number: int, version: int, page: int) -> None:
    await _show(ctx, await _find(ctx, number, version), lambda menu: menu.debtors(page))


async def set_debtor(ctx: MemberContext, number: int, version: int, member_id: int) -> None:
    expense = await _find(ctx, number, version)
    await _save(ctx, expense, owed_by(expense.terms, _member(ctx, member_id)))


async def offer_categories(ctx: MemberContext, number: int, version: int) -> None:
    await _show(ctx, await _find(ctx, number, version), ExpenseMenu.categories)


async def set_category(ctx: MemberContext, number: int, version: int, category: str) -> None:
    expense = await _find(ctx, number, version)
    if category and category not in CATEGORIES:
        raise DeadButton
    await _save(ctx, expense, replace(expense.terms, category=category or None))


async def offer_sharers(ctx: MemberContext, number: int, version: int) -> None:
    expense = await _find(ctx, number, version)
    picked = await sharing.start_picking(ctx.tx, ctx.actor, expense)
    await _show(ctx, expense, lambda menu: menu.sharers(picked, 0))


async def turn_sharers_page(ctx: MemberContext, number: int, version: int, page: int) -> None:
    expense = await _find(ctx, number, version)
    picked = await sharing.picked_sharers(ctx.tx, expense)
    await _show(ctx, expense, lambda menu: menu.sharers(picked, page))


async def tick(
    ctx: MemberContext, number: int, version: int, page: int, member_id: int, on: int
) -> None:
    expense = await _find(ctx, number, version)
    picked = await sharing.pick(ctx.tx, ctx.actor, expense, _member(ctx, member_id), is_on=bool(on))
    await _show(ctx, expense, lambda menu: menu.sharers(picked, page))


async def set_sharers(ctx: MemberContext, number: int, version: int) -> None:
    expense = await _find(ctx, number, version)
    picked = await sharing.picked_sharers(ctx.tx, expense)
    await _save(ctx, expense, await sharing.shared_by(ctx.tx, expense.terms, picked))


async def _find(ctx: MemberContext, number: int, version: int) -> Expense:
    expense = await expenses.find_to_change(ctx.tx, ctx.actor, number, version)
    if expense.void:
        raise ExpenseIsVoid(number)
    return expense


def _member(ctx: MemberContext, member_id: int) -> int:
    member = ctx.tapped_member(member_id)
    if not member.has_joined:
        raise DeadButton
    return member.id


async def _show(ctx: MemberContext, expense: Expense, draw: Page) -> None:
    card = await card_of(ctx, expense)
    ctx.redraw(subject_of(expense), lambda _: draw(ExpenseMenu(replace(card, _=_))))


async def _save(ctx: MemberContext, expense: Expense, terms: Terms) -> None:
    if not (await expenses.correct(ctx.tx, ctx.actor, [(expense, terms)])).value:
        await redraw(ctx, expense)
