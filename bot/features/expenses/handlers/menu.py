"""Change, on an expense's card: who paid, who shares, and the category."""

from collections.abc import Callable
from dataclasses import replace

from bot.chat.contexts import Turn
from bot.chat.interruptions import DeadButton
from bot.chat.routes import routes
from bot.chat.views.screen import Screen
from bot.features.expenses.handlers.cards import card_of, redraw, subject_of
from bot.features.expenses.handlers.owners import find_to_change
from bot.features.expenses.views.menu import Menu
from bot.language.values.categories import CATEGORIES
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.proposals import owed_by, paid_by_one
from domain.expenses.model.refusals import ExpenseIsVoid
from domain.expenses.service import expenses, sharer_picks


@routes.tap("change")
async def open_menu(turn: Turn, number: int, version: int) -> None:
    await _show(turn, await _mine(turn, number, version), Menu.topics)


@routes.tap("payers")
async def offer_payers(turn: Turn, number: int, version: int, page: int) -> None:
    await _show(turn, await _mine(turn, number, version), lambda menu: menu.payers(page))


@routes.tap("payer")
async def set_payer(turn: Turn, number: int, version: int, member_id: int) -> None:
    expense = await _mine(turn, number, version)
    await _save(turn, expense, paid_by_one(expense.terms, _member(turn, member_id)))


@routes.tap("debtors")
async def offer_debtors(turn: Turn, number: int, version: int, page: int) -> None:
    await _show(turn, await _mine(turn, number, version), lambda menu: menu.debtors(page))


@routes.tap("debtor")
async def set_debtor(turn: Turn, number: int, version: int, member_id: int) -> None:
    expense = await _mine(turn, number, version)
    await _save(turn, expense, owed_by(expense.terms, _member(turn, member_id)))


@routes.tap("categories")
async def offer_categories(turn: Turn, number: int, version: int) -> None:
    await _show(turn, await _mine(turn, number, version), Menu.categories)


@routes.tap("category")
async def set_category(turn: Turn, number: int, version: int, category: str) -> None:
    expense = await _mine(turn, number, version)
    if category and category not in CATEGORIES:
        raise DeadButton
    await _save(turn, expense, replace(expense.terms, category=category or None))


@routes.tap("sharers")
async def offer_sharers(turn: Turn, number: int, version: int) -> None:
    expense = await _mine(turn, number, version)
    picked = await sharer_picks.start(turn.work, expense)
    await _show(turn, expense, lambda menu: menu.sharers(picked, 0))


@routes.tap("sharers_page")
async def turn_sharers_page(turn: Turn, number: int, version: int, page: int) -> None:
    expense = await _mine(turn, number, version)
    picked = await sharer_picks.of(turn.work, expense)
    await _show(turn, expense, lambda menu: menu.sharers(picked, page))


@routes.tap("sharer")
async def tick(turn: Turn, number: int, version: int, page: int, member_id: int, on: int) -> None:
    expense = await _mine(turn, number, version)
    picked = await sharer_picks.tick(turn.work, expense, _member(turn, member_id), is_on=bool(on))
    await _show(turn, expense, lambda menu: menu.sharers(picked, page))


@routes.tap("sharers_save")
async def set_sharers(turn: Turn, number: int, version: int) -> None:
    expense = await _mine(turn, number, version)
    await _save(turn, expense, await sharer_picks.terms_as_picked(turn.work, expense))


async def _mine(turn: Turn, number: int, version: int) -> Expense:
    expense = await find_to_change(turn, number, version)
    if expense.void:
        raise ExpenseIsVoid(number)
    return expense


def _member(turn: Turn, member_id: int) -> int:
    member = turn.tapped_member(member_id)
    if not member.has_joined:
        raise DeadButton
    return member.id


async def _show(turn: Turn, expense: Expense, draw: Callable[[Menu], Screen]) -> None:
    card = await card_of(turn, expense)
    turn.redraw(subject_of(expense), lambda _: draw(Menu(replace(card, _=_))))


async def _save(turn: Turn, expense: Expense, terms: Terms) -> None:
    if not (await expenses.correct(turn.work, turn.act, [(expense, terms)])).value:
        redraw(turn, await card_of(turn, expense))
